package requirement

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/internal/display"
)

// Requirement is a condition on one label, as it was written.
type Requirement struct {
	Key      string
	Operator string
	Values   []string
}

// Selector is a set of requirements that must all hold.
type Selector struct {
	// Source names the part of the request that holds it.
	Source       string
	Requirements []Requirement
}

// Written is a requirement in any of the protos.
type Written interface {
	GetKey() string
	GetOperator() string
	GetValues() []string
}

// FromExpressions converts a list of requirements.
func FromExpressions[W Written](expressions []W) []Requirement {
	requirements := make([]Requirement, len(expressions))
	for i, e := range expressions {
		requirements[i] = Requirement{e.GetKey(), e.GetOperator(), e.GetValues()}
	}
	return requirements
}

// FromLabels returns the requirements of having each label, by key.
func FromLabels(labels map[string]string) []Requirement {
	if len(labels) == 0 {
		return nil
	}
	requirements := make([]Requirement, 0, len(labels))
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		requirements = append(requirements, Requirement{key, In, []string{labels[key]}})
	}
	return requirements
}

// FromSelector returns the requirements of a label selector.
func FromSelector(selector *kubev1.LabelSelector) []Requirement {
	return append(FromLabels(selector.GetMatchLabels()), FromExpressions(selector.GetMatchExpressions())...)
}

// Condition is all that is required of one label.
type Condition struct {
	Key string
	Set
	// Sources are the indices of the requirements that it combines.
	Sources []int
}

// Conditions is sorted by key, with no key twice.
type Conditions []Condition

// Combine intersects the requirements that share a key.
func Combine(requirements []Requirement) Conditions {
	order := make([]int, len(requirements))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(requirements[a].Key, requirements[b].Key), a-b)
	})
	conditions := make(Conditions, 0, len(requirements))
	var sets []Set
	for len(order) > 0 {
		key := requirements[order[0]].Key
		sets = sets[:0]
		for len(sets) < len(order) && requirements[order[len(sets)]].Key == key {
			r := requirements[order[len(sets)]]
			sets = append(sets, NewSet(r.Operator, r.Values))
		}
		conditions = append(conditions, Condition{key, Intersect(sets...), order[:len(sets)]})
		order = order[len(sets):]
	}
	return conditions
}

// Get returns the condition on a key, if there is one.
func (c Conditions) Get(key string) (Condition, bool) {
	byKey := func(condition Condition, key string) int { return cmp.Compare(condition.Key, key) }
	i, ok := slices.BinarySearchFunc(c, key, byKey)
	if !ok {
		return Condition{Key: key, Set: Any}, false
	}
	return c[i], true
}

// FirstUnmet returns the first condition that a label set does not meet, or nil.
func (c Conditions) FirstUnmet(labels map[string]string) *Condition {
	for i := range c {
		if !c[i].Allows(labels, c[i].Key) {
			return &c[i]
		}
	}
	return nil
}

const maxShownValues = 6

// String writes the condition for a message: "team=data", "zone in (a, b)".
func (c Condition) String() string {
	key := display.Clip(c.Key, 100)
	var parts []string
	switch {
	case c.Empty():
		return "contradictory terms for " + key
	case !c.open && len(c.values) == 0:
		return "no " + key
	case !c.open && len(c.values) == 1:
		return key + "=" + shown(c.values)
	case !c.open:
		return key + " in (" + shown(c.values) + ")"
	case len(c.values) == 1:
		parts = append(parts, "!= "+shown(c.values))
	case len(c.values) > 1:
		parts = append(parts, "not in ("+shown(c.values)+")")
	}
	if c.bounded && c.least > math.MinInt64 {
		parts = append(parts, ">= "+strconv.FormatInt(c.least, 10))
	}
	if c.bounded && c.most < math.MaxInt64 {
		parts = append(parts, "<= "+strconv.FormatInt(c.most, 10))
	}
	if len(parts) == 0 {
		return "any " + key
	}
	return key + " " + strings.Join(parts, " and ")
}

func shown(values []string) string {
	texts := make([]string, 0, maxShownValues+1)
	for _, value := range values[:min(len(values), maxShownValues)] {
		value = display.Clip(value, 70)
		if value == "" || strings.ContainsAny(value, " ,()") {
			value = strconv.Quote(value)
		}
		texts = append(texts, value)
	}
	if len(values) > maxShownValues {
		texts = append(texts, "…")
	}
	return strings.Join(texts, ", ")
}

// Has writes what a label set has at a key, for a message: "team=ml" or "no label team".
func Has(labels map[string]string, key string) string {
	if value, ok := labels[key]; ok {
		return display.Clip(key, 100) + "=" + shown([]string{value})
	}
	return "no label " + display.Clip(key, 100)
}

// Steps returns the work of comparing the conditions with one label set.
func (c Conditions) Steps() int {
	// A long key takes longer to look up, and a comparison must parse a number.
	const bytesPerStep, stepsPerNumber = 64, 6
	steps := len(c)
	for i := range c {
		steps += len(c[i].Key) / bytesPerStep
		if c[i].bounded {
			steps += stepsPerNumber
		}
	}
	return steps
}

// Against writes why a node with the given labels fails the condition.
func (c Condition) Against(labels map[string]string) string {
	return display.Escape("wants " + c.String() + "; the node has " + Has(labels, c.Key))
}
