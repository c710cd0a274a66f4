package schema

import (
	"slices"
	"strings"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/report"
)

const (
	ignoreUnknown = validatordv1.UnknownFields_UNKNOWN_FIELDS_IGNORE
	warnOfUnknown = validatordv1.UnknownFields_UNKNOWN_FIELDS_WARN
)

// maxMove is how many levels, up and down, a field is looked for away from where it was written.
const maxMove = 3

// unknown reports a field that the innermost parent does not have, and guesses what was meant.
func (b *binder) unknown(at report.Field, key, value *manifest.Node, how mode) {
	name := key.Key()
	isStatus := name == "status" && len(b.parents) == 1
	if isStatus || b.UnknownFields == ignoreUnknown || how == freeForm && value.Kind == manifest.Null {
		return
	}
	fate := ""
	if how == freeForm || b.UnknownFields == warnOfUnknown {
		at, fate = at.Lenient(), ", so it has no effect"
	}
	if value.Kind == manifest.Null && at.IsVariable() && report.Nearest(name, []string{"name", "value"}) == "" {
		// The name may be the rest of the value, so it is not repeated.
		at.Report(unknownRule,
			"the variable has an unknown field with no value; between braces, quote a value with a comma")
		return
	}
	at = at.Child(name).OnKey()
	meant := guess{advice: "remove it, or check its indentation"}
	if at.MayGuess() {
		meant = b.guess(at, name)
	}
	if meant.moves {
		at = at.Moving()
	} else {
		at = at.CertainIfCase(name, meant.suggestion)
	}
	if at.Refuse(unknownRule, meant.suggestion, "there is no field %q here%s; %s", name, fate, meant.advice) {
		meant.under.silenceMissing(meant.path)
	}
}

// guess is what an unknown field was probably meant to be.
type guess struct {
	advice, suggestion string
	moves              bool
	// path leads from an object that is being read to the field that was meant.
	under parent
	path  []string
}

func (b *binder) guess(at report.Field, name string) guess {
	own := b.parents[len(b.parents)-1]
	if f := own.plan.byName[name]; f != nil {
		return guess{advice: "it is only in Kubernetes " + f.releases.String()}
	}
	if advice := b.Moved[at.String()]; advice != "" {
		return guess{advice: advice}
	}
	if sibling := report.Nearest(name, own.plan.names); sibling != "" {
		return guess{advice: "did you mean " + sibling + "?", suggestion: sibling, under: own, path: []string{sibling}}
	}
	if home, path := b.home(name); path != nil {
		place := strings.TrimPrefix(home.at.String()+"."+strings.Join(path, "."), ".")
		return guess{advice: "it belongs at " + place, suggestion: place, moves: true, under: home, path: path}
	}
	return guess{advice: "remove it, or check its indentation"}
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
			path := ancestor.plan.find(name, distance-up)
			// An absent object beside this one is often its alternative, as another source of a volume is.
			isInAbsentSibling := up > 0 && len(path) > 1 && ancestor.node.Get(path[0]) == nil
			if path != nil && !isInAbsentSibling {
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
