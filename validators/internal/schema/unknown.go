package schema

import (
	"slices"
	"strings"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/report"
)

// maxMove is how many levels, up and down, a field is looked for away from where it was written.
const maxMove = 3

// unknown reports a field that the innermost parent does not have, and guesses what was meant.
func (b *binder) unknown(at report.Field, key, value *manifest.Node, how mode) {
	name := key.Key()
	isStatus := name == "status" && len(b.parents) == 1
	if isStatus || b.UnknownFields == validatordv1.UnknownFields_UNKNOWN_FIELDS_IGNORE || how == freeForm && value.Kind == manifest.Null {
		return
	}
	at = at.Child(name).OnKey()
	fate := ""
	if how == freeForm || b.UnknownFields == validatordv1.UnknownFields_UNKNOWN_FIELDS_WARN {
		at, fate = at.Lenient(), ", so it has no effect"
	}
	missing := display.Sprintf("there is no field %q here%s", name, fate)
	if !at.MayGuess() {
		at.Refuse(unknownRule, "", "%s", missing)
		return
	}
	b.guess(at, name, missing)
}

// guess reports an unknown field with what was probably meant.
func (b *binder) guess(at report.Field, name, missing string) {
	own := b.parents[len(b.parents)-1]
	if f := own.plan.byName[name]; f != nil {
		at.Refuse(unknownRule, "", "%s; only Kubernetes %s has it", missing, f.releases)
		return
	}
	if advice := b.Moved[at.String()]; advice != "" {
		at.Refuse(unknownRule, "", "%s; %s", missing, advice)
		return
	}
	if sibling := report.Nearest(name, own.plan.names); sibling != "" {
		if at.CertainIfCase(name, sibling).Refuse(unknownRule, sibling, "%s; did you mean %s?", missing, sibling) {
			own.silenceMissing([]string{sibling})
		}
		return
	}
	if home, path := b.home(name); path != nil {
		place := strings.TrimPrefix(home.at.String()+"."+strings.Join(path, "."), ".")
		if at.Moving().Refuse(unknownRule, place, "%s; it belongs at %s", missing, place) {
			home.silenceMissing(path)
		}
		return
	}
	at.Refuse(unknownRule, "", "%s; remove it, or check its indentation", missing)
}

// silenceMissing keeps the field that was meant from being reported as missing too.
func (p parent) silenceMissing(path []string) {
	at, node := p.at, p.node
	for _, name := range path {
		at, node = at.Child(name), node.Get(name)
		if node == nil {
			at.Silence()
			return
		}
	}
}

// home finds the nearest place that has a field of this name: a parent, and the way down from it.
func (b *binder) home(name string) (parent, []string) {
	for distance := 1; distance <= maxMove; distance++ {
		for up := min(distance, len(b.parents)-1); up >= 0; up-- {
			ancestor := b.parents[len(b.parents)-1-up]
			if path := ancestor.plan.find(name, distance-up); path != nil {
				return ancestor, path
			}
		}
	}
	return parent{}, nil
}

// find returns the way to a field that is exactly depth objects down.
func (p *plan) find(name string, depth int) []string {
	if depth == 0 {
		if p.byName[name] == nil {
			return nil
		}
		return []string{name}
	}
	for _, f := range p.walked {
		if f.plan != nil && !f.isList && !f.isMap {
			if path := f.plan().find(name, depth-1); path != nil {
				return slices.Insert(path, 0, f.name)
			}
		}
	}
	return nil
}
