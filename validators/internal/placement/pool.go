package placement

import (
	"cmp"
	"math"
	"slices"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

type pool struct {
	Pool
	offers requirement.Conditions
	// class is the pool's node class, or what stands in for it. It offers nothing if there is neither.
	class *NodeClass
	// machines is nil if the pool's instance types are not known.
	machines *machines
}

// PoolPlace returns the place that a NodePool or a Provisioner is.
func PoolPlace(kind, name string, offer Pool) *Place {
	p := &pool{Pool: offer, offers: requirement.Combine(offer.Requirements), class: new(NodeClass)}
	p.Requirements = nil
	return &Place{
		kind: kind, name: name, weight: offer.Weight, taints: offer.Taints,
		room: without(offer.Limits, offer.Used), pool: p,
	}
}

// checkPool decides as Karpenter's scheduler does.
func (d *demand) checkPool(v *verdict, place *Place) {
	// Karpenter launches no node for a DaemonSet, whose pods go to those that are launched for others.
	if !d.perNode {
		d.checkLaunch(v, place)
	}
	d.checkTaints(v, place)
	if v.isBeaten() {
		return
	}
	// One term must pass. If none does, each gives its reasons, and the nearest counts.
	nearest, before := math.Inf(1), len(v.reasons)
	for i := 0; i < len(d.poolTerms) && (i == 0 || v.err == nil); i++ {
		trial := verdict{meter: v.meter, explains: v.explains, toBeat: v.toBeat - v.distance, reasons: v.reasons}
		d.checkTerm(&trial, place, &d.poolTerms[i])
		nearest, v.reasons = min(nearest, trial.distance), trial.reasons
		if trial.fits() && v.explains {
			v.types.Join(&trial.types)
			v.unlisted = cmp.Or(v.unlisted, trial.unlisted)
		}
	}
	if nearest == 0 {
		v.reasons = v.reasons[:before]
	}
	v.distance += nearest
}

// checkLaunch checks that Karpenter would launch a node for the pod at all.
func (d *demand) checkLaunch(v *verdict, place *Place) {
	p := place.pool
	if p.Static && v.fail(hopeless) {
		v.because("%s is static and never grows for a pod; only its present nodes can serve %s", place, d.name)
	}
	if p.class.Unready != "" && v.fail(unready) {
		v.because("EC2NodeClass %q %s, so %s launches no node for %s", p.ClassName, p.class.Unready, place, d.name)
	}
	if p.Unready != "" && p.class.Unready == "" && v.fail(unready) {
		v.because("%s %s, so it launches no node for %s", place, p.Unready, d.name)
	}
	if nodes, capped := place.room.Get("nodes"); capped && nodes.Sign() <= 0 && v.fail(unready) {
		v.because("%s needs a node; %s", d.name, place.limit("nodes"))
	}
	v.spend(len(d.ownKeys) + len(d.nodeTerms))
	const noLaunch = "; Karpenter launches no node from %s for such a pod"
	restricted := slices.IndexFunc(d.ownKeys, p.Restricts)
	byField := slices.ContainsFunc(d.nodeTerms, func(t requirement.Term) bool { return len(t.Fields) > 0 })
	switch {
	case d.nodeName == "" && restricted < 0 && !byField, !v.fail(hopeless):
	case d.nodeName != "":
		v.because("%s names its node"+noLaunch, d.name, place)
	case byField:
		v.because("%s selects with matchFields"+noLaunch, d.name, place)
	default:
		v.because("%s selects on the restricted label %q"+noLaunch, d.name, d.ownKeys[restricted], place)
	}
}

func (d *demand) checkTerm(v *verdict, place *Place, t *poolTerm) {
	d.checkLabels(v, place, t)
	switch {
	case v.isBeaten():
	case place.pool.machines != nil:
		d.checkMachines(v, place, t)
	default:
		d.checkLimits(v, place)
	}
}

func (d *demand) checkLabels(v *verdict, place *Place, t *poolTerm) {
	v.spend(2)
	if t.isEmpty && v.fail(mislabeled) {
		v.because("%s has an empty affinity term, which no node of %s matches", d.name, place)
	}
	for i := 0; i < len(t.conditions) && !v.isBeaten(); i++ {
		d.checkCondition(v, place, t.conditions[i])
	}
}

// declares reports whether the pool's nodes can have a label.
func (p *pool) declares(key string) bool {
	_, declared := p.offers.Get(key)
	return declared || p.LeavesOpen(key)
}

func (d *demand) checkCondition(v *verdict, place *Place, wanted requirement.Condition) {
	offered, declared := place.pool.offers.Get(wanted.Key)
	ofClass, classDecides := place.pool.class.Offers.Get(wanted.Key)
	if !v.spend(stepsPerCondition + wanted.Size() + offered.Size()/4 + ofClass.Size()/4) {
		return
	}
	if !declared && !wanted.Negative() && !place.pool.LeavesOpen(wanted.Key) {
		if v.fail(mislabeled) {
			hint := place.nearKey(v.meter, wanted.Key, "it")
			v.because("%s selects %s; %s declares no label %q%s", d.name, wanted, place, wanted.Key, hint)
		}
		return
	}
	both := requirement.Intersect(wanted.Set, offered.Set)
	if declared && both.Count() == 0 && (!wanted.Negative() || !offered.Negative()) {
		if v.fail(mislabeled) {
			v.because("%s selects %s; %s offers %s", d.name, wanted, place, offered)
		}
		return
	}
	if classDecides {
		both = requirement.Intersect(both, ofClass.Set)
	}
	switch least := place.pool.MinValues[wanted.Key]; {
	case wanted.Key == CapacityTypeKey && !slices.ContainsFunc(CapacityTypes, wanted.Has):
		if v.fail(mislabeled) {
			v.because("%s selects %s; the nodes of %s are %s", d.name, wanted, place, display.Or(CapacityTypes))
		}
	case classDecides && both.Empty():
		if v.fail(mislabeled) {
			v.because("%s selects %s; the node class of %s gives %s", d.name, wanted, place, ofClass)
		}
	case both.Count() < least && !d.perNode:
		if v.fail(tooSmall) {
			v.because("%s selects %s, which leaves %d of the values; %s has minValues %d",
				d.name, wanted, both.Count(), place, least)
		}
	}
}

// nearKey says, in brackets, which key of a pool the given one may be a misspelling of.
func (p *Place) nearKey(m *meter, key, owner string) string {
	// No NodePool has more, and the guess must not grow with a Provisioner that does.
	const mostKeys = 256
	offers := p.pool.offers
	if len(offers) > mostKeys || !m.spend(len(offers)*(1+len(key)*len(key)/32)) {
		return ""
	}
	keys := make([]string, len(offers))
	for i, offered := range offers {
		keys[i] = offered.Key
	}
	if near := report.Nearest(key, keys); near != "" {
		return display.Sprintf(" (%s has %q)", owner, near)
	}
	return ""
}

// checkLimits is for a node of unknown size, which has at least what the pod requests.
func (d *demand) checkLimits(v *verdict, place *Place) {
	if d.perNode {
		return
	}
	v.spend(stepsPerCondition * len(d.requests))
	for _, request := range d.requests {
		left, capped := place.room.Get(request.Name)
		if capped && quantity.Less(left, request.Quantity) && v.fail(tooSmall) {
			v.because("%s requests %s of %s; %s",
				d.name, quantity.Text(request.Quantity), request.Name, place.limit(request.Name))
		}
	}
}

// limit says what a pool's limit on a resource leaves.
func (p *Place) limit(name string) string {
	limit, _ := p.pool.Limits.Get(name)
	used, _ := p.pool.Used.Get(name)
	if used.IsZero() {
		return display.Sprintf("%s is limited to %s", p, quantity.Text(limit))
	}
	return display.Sprintf("%s has used %s of its limit of %s", p, quantity.Text(used), quantity.Text(limit))
}
