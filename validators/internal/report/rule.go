// Package report collects violations. Rules walk an object with a Field in hand and report at it;
// no path or message is built until something is wrong.
package report

import (
	"cmp"
	"slices"
	"strings"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
)

// Stage is a place that can refuse an object.
type Stage = validatordv1.Stage

// The stages, in the order that they see an object.
const (
	Admission  = validatordv1.Stage_STAGE_ADMISSION
	Controller = validatordv1.Stage_STAGE_CONTROLLER
	Launch     = validatordv1.Stage_STAGE_LAUNCH

	noStage = validatordv1.Stage_STAGE_UNSPECIFIED
)

// Rule is one entry of the catalogue.
type Rule struct {
	// ID is stable API.
	ID string
	// Stage is where the mistake is usually refused. A rule with none gives warnings.
	Stage Stage
	// InCRD says that the rule restates a CEL rule of the CRD, which the API server applies before any webhook.
	InCRD   bool
	Summary string
	Remedy  string
	// Example is YAML that breaks the rule, under a comment that says what it is part of:
	// a kind, "KIND update", "PodSpec", "file" or a REST route. Tests run it.
	Example string
}

var catalogue []*Rule

// Declare adds a rule to the catalogue. Call it only to initialise a package variable.
func Declare(rule Rule) *Rule {
	catalogue = append(catalogue, &rule)
	return &rule
}

// Rules returns the rules under a dotted prefix, sorted by id. An empty prefix returns all.
func Rules(prefix string) []*Rule {
	var rules []*Rule
	for _, rule := range catalogue {
		if prefix == "" || rule.Under(prefix) {
			rules = append(rules, rule)
		}
	}
	slices.SortFunc(rules, func(a, b *Rule) int { return cmp.Compare(a.ID, b.ID) })
	return rules
}

// Under reports whether prefix is the rule's id, or its first dotted parts.
func (r *Rule) Under(prefix string) bool {
	rest, ok := strings.CutPrefix(r.ID, prefix)
	return ok && (rest == "" || rest[0] == '.')
}

// Proto returns the rule as the API lists it.
func (r *Rule) Proto() *validatordv1.Rule {
	rule := &validatordv1.Rule{Id: r.ID, Summary: r.Summary, Remedy: r.Remedy, Example: r.Example}
	rule.Severity, rule.Stage = severityAt(r.Stage)
	return rule
}

func severityAt(stage Stage) (validatordv1.Severity, *Stage) {
	if stage == noStage {
		return validatordv1.Severity_SEVERITY_WARNING, nil
	}
	return validatordv1.Severity_SEVERITY_ERROR, &stage
}

// Known reports whether some rule is under a dotted prefix.
func Known(prefix string) bool {
	return slices.ContainsFunc(catalogue, func(rule *Rule) bool { return rule.Under(prefix) })
}
