package placement

import (
	"slices"
	"strings"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// Pool is what a NodePool or a Provisioner offers to pods.
type Pool struct {
	Weight *int32
	// Requirements include the labels, and those that Karpenter adds. Their keys are normalised.
	Requirements []requirement.Requirement
	// MinValues holds, by key, how many values must stay possible.
	MinValues map[string]int
	Taints    []Taint
	Limits    quantity.List
	// Static pools keep a fixed number of nodes.
	Static bool
	// LeavesOpen reports whether the pool's nodes get a label that the pool need not declare.
	LeavesOpen func(key string) bool
}

// Taint is a taint in any of the protos.
type Taint interface {
	GetKey() string
	GetValue() string
	GetEffect() string
}

// PoolPlace returns the place that a NodePool or a Provisioner is.
func PoolPlace(kind, name string, pool Pool) *Place {
	place := &Place{
		kind: kind, name: name, weight: pool.Weight, taints: pool.Taints, room: pool.Limits,
		pool: &pool, offers: requirement.Combine(pool.Requirements),
	}
	for _, r := range pool.Requirements {
		place.size += int64(len(r.Values))
	}
	place.size += int64(len(pool.Taints))
	return place
}

// checkPool decides as Karpenter's scheduler does.
func (d *demand) checkPool(v *verdict, place *Place) {
	if place.pool.Static && v.fail() {
		v.because("%s is static and never grows for a pod; only its present nodes can serve %s", place, d.Name)
	}
	if d.unprovisionable != "" && v.fail() {
		v.because("%s %s; Karpenter launches no node from %s for such a pod", d.Name, d.unprovisionable, place)
	}
	d.checkTaints(v, place)
	if v.failed && !v.explains {
		return
	}
	d.checkTerms(v, func(v *verdict, t *term) {
		for _, wanted := range t.normalized {
			d.checkCondition(v, place, wanted)
		}
		d.checkInstance(v, place, t)
	})
	for _, request := range d.requests {
		name, wants := request.Name, request.Quantity
		if limit, capped := place.room.Get(name); capped && quantity.Less(limit, wants) && v.fail() {
			v.because("%s requests %s of %s; %s is limited to %s", d.Name, quantity.Text(wants), name, place, quantity.Text(limit))
		}
	}
	if nodes, capped := place.room.Get("nodes"); capped && nodes.Sign() <= 0 && v.fail() {
		v.because("%s needs a node; %s is limited to none", d.Name, place)
	}
}

func (d *demand) checkCondition(v *verdict, place *Place, wanted requirement.Condition) {
	offered, declared := place.offers.Get(wanted.Key)
	if !declared && !wanted.Negative() && !place.pool.LeavesOpen(wanted.Key) {
		if v.fail() {
			v.because("%s selects %s; %s declares no label %q%s", d.Name, wanted, place, wanted.Key, place.nearKey(wanted.Key))
		}
		return
	}
	both := requirement.Intersect(wanted.Set, offered.Set)
	switch least := place.pool.MinValues[wanted.Key]; {
	case declared && both.Count() == 0 && (!wanted.Negative() || !offered.Negative()):
		if v.fail() {
			v.because("%s selects %s; %s offers %s", d.Name, wanted, place, offered)
		}
	case both.Count() < least:
		if v.fail() {
			v.because("%s selects %s, which leaves %d of the values; %s has minValues %d", d.Name, wanted, both.Count(), place, least)
		}
	case wanted.Key == CapacityTypeKey && !slices.ContainsFunc(CapacityTypes, both.Has):
		if v.fail() {
			v.because("%s selects %s; the nodes of %s are %s", d.Name, wanted, place, display.Or(CapacityTypes))
		}
	}
}

// nearKey names a key of the pool that the given one may be a slip of.
func (p *Place) nearKey(key string) string {
	// No NodePool has more, and the guess must not grow with a Provisioner that does.
	const mostKeys = 256
	if len(p.offers) > mostKeys {
		return ""
	}
	keys := make([]string, len(p.offers))
	for i, offered := range p.offers {
		keys[i] = offered.Key
	}
	if near := report.Nearest(key, keys); near != "" {
		return display.Sprintf(" (it has %q)", near)
	}
	return ""
}

// checkInstance holds the requests against the bounds that pool and pod set on the size of an instance.
func (d *demand) checkInstance(v *verdict, place *Place, t *term) {
	for _, request := range d.requests {
		name, wants := request.Name, request.Quantity
		key, amount := "", quantity.Count
		switch {
		case name == pod.CPU:
			key = AWSGroup + "/instance-cpu"
		case name == pod.Memory:
			key, amount = AWSGroup+"/instance-memory", quantity.Mebibytes
		case strings.HasSuffix(name, "/gpu"):
			key = AWSGroup + "/instance-gpu-count"
		default:
			continue
		}
		offered, declared := place.offers.Get(key)
		wanted, selected := t.normalized.Get(key)
		if !declared && !selected {
			continue
		}
		both := requirement.Condition{Key: key, Set: requirement.Intersect(offered.Set, wanted.Set)}
		most, bounded := both.Most()
		if none := both.Count() == 0 && !both.Empty(); (none || bounded && quantity.Less(amount(most), wants)) && v.fail() {
			v.because("%s requests %s of %s; on %s it can get only instances with %s", d.Name, quantity.Text(wants), name, place, both)
		}
	}
}
