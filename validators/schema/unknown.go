package schema

import (
	"slices"
	"strings"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/manifest"
	"github.com/validatord/validatord/validators/report"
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
	own := b.parents[len(b.parents)-1]
	if !at.MayGuess() {
		at.Refuse(unknownRule, "", "there is no field %q here%s", name, fate)
	} else if sibling := report.Nearest(name, own.plan.names); sibling != "" {
		if at.Refuse(unknownRule, sibling, "there is no field %q here%s; did you mean %s?", name, fate, sibling) {
			own.excuse([]string{sibling})
		}
	} else if home, path := b.home(name); path != nil {
		place := strings.TrimPrefix(home.at.String()+"."+strings.Join(path, "."), ".")
		if at.Refuse(unknownRule, place, "there is no field %q here%s; it belongs at %s", name, fate, place) {
			home.excuse(path)
		}
	} else {
		at.Refuse(unknownRule, "", "there is no field %q here%s; remove it, or check its indentation", name, fate)
	}
}

// excuse keeps the field that was meant from being reported as missing too.
func (p parent) excuse(path []string) {
	at, node := p.at, p.node
	for _, name := range path {
		at, node = at.Child(name), node.Get(name)
		if node == nil {
			at.Spoil()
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
