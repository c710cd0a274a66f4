package placement

import (
	"slices"
	"strconv"
	"strings"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// cause says why a role fits nowhere: what rules out every place, or else what rules out the nearest.
func (e *Explainer) cause(demands []*demand, outcomes []outcome) string {
	if len(outcomes) == 0 {
		return "the input holds no valid NodePool, Provisioner or Node"
	}
	if len(outcomes) == 1 {
		return e.mainReasons(outcomes[0])
	}
	shared := e.sharedCause(demands[0], outcomes)
	differs := func(d *demand) bool { return e.sharedCause(d, outcomes) != shared }
	if shared != "" && !slices.ContainsFunc(demands[1:], differs) {
		return shared
	}
	return e.mainReasons(outcomes[0]) + " (it is the nearest of " + strconv.Itoa(len(outcomes)) + ")"
}

// mainReasons gives the first obstacles of a place, since mending one alone would leave the pod Pending.
func (e *Explainer) mainReasons(o outcome) string {
	most := 2
	if o.distance >= hopeless {
		most = 1
	}
	reasons := e.inWords(o).reasons
	if len(reasons) == 0 {
		// The meter has run out.
		return ""
	}
	words := strings.Join(reasons[:min(len(reasons), most)], ". Also, ")
	if len(o.demand.flavors) > 0 {
		return display.Sprintf("with Kueue's flavor %q, ", o.demand.flavors) + words
	}
	return words
}

// sharedCause returns one obstacle that every place has, or "".
func (e *Explainer) sharedCause(d *demand, outcomes []outcome) string {
	if d.refusal != "" {
		return d.refusal
	}
	// Only the node selector holds for all of several terms.
	conditions := d.nodeSelector
	if len(d.nodeTerms) == 1 {
		conditions = slices.Concat(conditions, d.nodeTerms[0].Labels)
	}
	for _, wanted := range conditions {
		if !e.isOffered(d, wanted, outcomes) {
			return e.unoffered(d, wanted, outcomes)
		}
	}
	for _, taint := range outcomes[0].place.taints {
		lacksTaint := func(o outcome) bool { return !e.hasTaint(o.place, taint) }
		if d.tolerated.keptOffBy(taint) && !slices.ContainsFunc(outcomes, lacksTaint) {
			return display.Sprintf("every %s has the taint %s; %s does not tolerate it",
				placesNoun(outcomes, "and"), taintText(taint), d.name)
		}
	}
	return ""
}

// isOffered reports whether some place can meet a condition. It is also true once the meter has run out.
func (e *Explainer) isOffered(d *demand, wanted requirement.Condition, outcomes []outcome) bool {
	alone := poolTerm{conditions: requirement.Conditions{{Key: NormalKey(wanted.Key), Set: wanted.Set}}}
	e.cluster.findTypes(&e.meter, &alone)
	return slices.ContainsFunc(outcomes, func(o outcome) bool {
		if !e.meter.spend(1) {
			return true
		}
		if o.place.node != nil {
			return wanted.Allows(o.place.node.labels, wanted.Key)
		}
		v := verdict{meter: &e.meter}
		d.checkLabels(&v, o.place, &alone)
		ms := o.place.pool.machines
		hasType := ms == nil || !instance.Decides(alone.conditions[0].Key) ||
			ms.allowed.Overlaps(&alone.types) || d.findUnlisted(&v, o.place, &alone) != ""
		return v.distance < mislabeled && hasType
	})
}

func (e *Explainer) hasTaint(place *Place, taint Taint) bool {
	return e.meter.spend(1+len(place.taints)) && slices.ContainsFunc(place.taints, func(own Taint) bool {
		return own.GetKey() == taint.GetKey() && own.GetValue() == taint.GetValue() &&
			own.GetEffect() == taint.GetEffect()
	})
}

// unoffered words a condition that no place meets.
func (e *Explainer) unoffered(d *demand, wanted requirement.Condition, outcomes []outcome) string {
	selects, noun := display.Sprintf("%s selects %s", d.name, wanted), placesNoun(outcomes, "or")
	hasLabel := func(o outcome) bool {
		if o.place.pool != nil {
			return o.place.pool.declares(NormalKey(wanted.Key))
		}
		_, has := o.place.node.labels[wanted.Key]
		return has
	}
	if slices.ContainsFunc(outcomes, hasLabel) {
		return display.Sprintf("%s; no %s offers that", selects, noun)
	}
	hint := ""
	// A pool with a misspelt key is among the nearest.
	for _, o := range outcomes[:min(len(outcomes), 8)] {
		if hint == "" && o.place.pool != nil {
			hint = o.place.nearKey(&e.meter, wanted.Key, o.place.String())
		}
	}
	return display.Sprintf("%s; no %s declares %q%s", selects, noun, wanted.Key, hint)
}

// placesNoun says what the places are: "pool", "node", or both with a conjunction.
func placesNoun(outcomes []outcome, conjunction string) string {
	switch {
	case !slices.ContainsFunc(outcomes, outcome.isOnPool):
		return "node"
	case !slices.ContainsFunc(outcomes, func(o outcome) bool { return !o.isOnPool() }):
		return "pool"
	}
	return "pool " + conjunction + " node"
}

func (o outcome) isOnPool() bool { return o.place.pool != nil }
