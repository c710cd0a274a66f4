package placement

import (
	"cmp"
	"math"
	"slices"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/quantity"
)

// Explainer places jobs on a cluster, each as if it were the only one. One goroutine uses it.
type Explainer struct {
	cluster *Cluster
	meter   meter
	// running holds, by node, the requests of the pods that are there.
	running map[string][]quantity.Amount
	// free holds what those leave of each node's room.
	free map[*Place]quantity.List
}

// NewExplainer starts to place jobs on the cluster.
func (c *Cluster) NewExplainer(spend Spend) *Explainer {
	return &Explainer{cluster: c, meter: meter{report: spend}}
}

// Occupy notes the room that a settled pod takes. Call it before Explain.
func (e *Explainer) Occupy(settled Job) {
	for _, r := range settled.roles {
		put(&e.running, r.nodeName, append(append(e.running[r.nodeName], r.requests...), onePod()))
	}
}

// outcome is how near a role comes to fitting a place, with the demand that comes nearest.
type outcome struct {
	place    *Place
	demand   *demand
	distance float64
}

// Lister is shown a role's candidates in order, and says whether to list each. The first that it refuses ends the list.
type Lister func(*validatordv1.Candidate) bool

// Explain places each role of a job. It calls newLister once for each, when all else is known of the placement.
func (e *Explainer) Explain(
	job Job, newLister func(*validatordv1.Placement) Lister,
) ([]*validatordv1.Placement, error) {
	placements := make([]*validatordv1.Placement, len(job.roles))
	fits := make([]fit, len(job.roles))
	for i, r := range job.roles {
		demands := e.cluster.demandsOf(&e.meter, r, job.namespace)
		outcomes := e.try(demands)
		if e.meter.err != nil {
			return nil, e.meter.err
		}
		fits[i] = newFit(r, outcomes)
		placements[i] = e.sumUp(fits[i], demands, outcomes)
		if !job.mayBeRunning {
			placements[i].Shortfall = e.shortfall(fits[i], outcomes)
		}
		e.list(placements[i], outcomes, newLister(placements[i]))
	}
	hasShortfall := func(p *validatordv1.Placement) bool { return p.Shortfall != nil }
	if len(fits) > 1 && !job.mayBeRunning && !slices.ContainsFunc(placements, hasShortfall) {
		placements[len(fits)-1].Shortfall = e.jointShortfall(fits)
	}
	return placements, e.meter.flush()
}

// try returns the outcome on each place, the nearest first. The order of those that are further is rough.
func (e *Explainer) try(demands []*demand) []outcome {
	outcomes := make([]outcome, len(e.cluster.places))
	nearest := math.Inf(1)
	for i, place := range e.cluster.places {
		for j, d := range demands {
			if e.meter.err != nil {
				return nil
			}
			v := verdict{meter: &e.meter, toBeat: nearest}
			d.check(&v, place)
			nearest = min(nearest, v.distance)
			if j == 0 || v.distance < outcomes[i].distance {
				outcomes[i] = outcome{place, d, v.distance}
			}
			if v.fits() {
				break
			}
		}
	}
	e.meter.spend(len(outcomes))
	slices.SortStableFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.distance, b.distance) })
	return outcomes
}

func (e *Explainer) sumUp(f fit, demands []*demand, outcomes []outcome) *validatordv1.Placement {
	placement := &validatordv1.Placement{
		Role: f.name, Pods: f.count, Feasible: len(f.places) > 0, Fitting: int32(len(f.places)), Notes: f.notes,
	}
	if f.perNode {
		placement.PerNode = new(true)
	}
	if len(f.places) == 0 {
		placement.Cause = new(e.cause(demands, outcomes))
	}
	return placement
}

func (e *Explainer) list(placement *validatordv1.Placement, outcomes []outcome, wants Lister) {
	for _, o := range outcomes {
		candidate := e.candidate(o)
		if e.meter.err != nil || !wants(candidate) {
			placement.Omitted = new(int32(len(outcomes) - len(placement.Candidates)))
			return
		}
		placement.Candidates = append(placement.Candidates, candidate)
	}
}

// inWords checks a place again, this time with reasons.
func (e *Explainer) inWords(o outcome) *verdict {
	v := &verdict{meter: &e.meter, explains: true}
	o.demand.check(v, o.place)
	return v
}

func (e *Explainer) candidate(o outcome) *validatordv1.Candidate {
	v, place := e.inWords(o), o.place
	candidate := &validatordv1.Candidate{
		Kind: place.kind, Name: display.Escape(display.Clip(place.name, maxRoleName)), Weight: place.weight,
		Fits: v.fits(), Reasons: v.reasons,
	}
	if len(o.demand.flavors) > 0 {
		flavors := slices.Compact(slices.Sorted(slices.Values(o.demand.flavors)))
		candidate.Note = new(display.Sprintf("with Kueue's flavor %q", flavors))
	}
	switch {
	case place.pool == nil || place.pool.machines == nil:
	case !v.fits():
		candidate.InstanceTypeCount = new(int32(0))
	case v.types.Empty():
		const note = "only if %q has room, which is not a known instance type or family"
		candidate.Note = new(display.Sprintf(note, v.unlisted))
	default:
		candidate.InstanceTypeCount = new(int32(v.types.Len()))
		candidate.SmallestInstanceTypes = place.pool.machines.smallest(v.types)
	}
	return candidate
}

func (ms *machines) smallest(types instance.Set) []string {
	const listed = 3
	var names []string
	types.Remove(&ms.cannotBoot)
	for row := range types.Rows {
		names = append(names, ms.table.Name(row))
		if len(names) == listed {
			break
		}
	}
	return names
}
