// Package placement says where the pods of a job can run.
package placement

import (
	"cmp"
	"slices"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

const examplePool = "---\n{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: batch}, spec: {limits: {cpu: 4}, template: {spec: {\n" +
	"  nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}, requirements: []}}}}"

var (
	nowhereRule = report.Declare(report.Rule{
		ID:      "placement.nowhere",
		Summary: "Each role fits one of the NodePools, Provisioners and Nodes given. Checked only on request.",
		Remedy:  "Run `validatord place` to see why each of them refuses it.",
		Example: "# SparkApplication\nspec: {executor: {nodeSelector: {team: data}}}\n" + examplePool,
	})
	shortfallRule = report.Declare(report.Rule{
		ID:      "placement.shortfall",
		Summary: "All of a job's pods fit under the limits of the pools that admit them. Checked only on request.",
		Remedy:  "Raise the limits, or ask for fewer pods.",
		Example: "# SparkApplication\n{}\n" + examplePool,
	})
)

// Supply is what one object adds to a cluster.
type Supply struct {
	Place *Place
}

// Place is a NodePool, a Provisioner or a Node.
type Place struct {
	kind, name string
	weight     *int32
	taints     []Taint
	// room is a pool's limits, or what a node can allocate.
	room quantity.List
	// size is about how many steps it adds to the check of one term.
	size int64

	// pool is nil for a node.
	pool   *Pool
	offers requirement.Conditions

	labels, fields map[string]string
	cordoned       bool
}

func (p *Place) String() string { return p.kind + " " + display.Clip(p.name, 100) }

func (p *Place) check(d *demand, explains bool) verdict {
	v := verdict{explains: explains}
	if p.pool != nil {
		d.checkPool(&v, p)
	} else {
		d.checkNode(&v, p)
	}
	return v
}

// Cluster holds places, heaviest first. Many goroutines may use it.
type Cluster struct {
	places []*Place
	size   int64
}

// NewCluster takes over the places.
func NewCluster(places []*Place) *Cluster {
	weight := func(p *Place) int32 { return *cmp.Or(p.weight, new(int32)) }
	slices.SortStableFunc(places, func(a, b *Place) int { return cmp.Compare(weight(b), weight(a)) })
	c := &Cluster{places: places}
	for _, place := range places {
		c.size += place.size + 1
	}
	return c
}

// preparation is what working out a role's terms counts for. It takes memory, as well as time.
const preparation = 100

// Steps estimates the work of placing a job's roles.
func (c *Cluster) Steps(roles []pod.Role) int64 {
	var total int64
	for _, role := range roles {
		terms, steps := sizeOf(role)
		total += terms*c.size + steps*int64(len(c.places)+preparation)
	}
	return total
}

// Explain places each role of one job that has pods, and lists at most listed candidates for it.
func (c *Cluster) Explain(roles []pod.Role, listed int) []*validatordv1.Placement {
	var placements []*validatordv1.Placement
	var fits []fit
	for _, role := range roles {
		if role.Count <= 0 {
			continue
		}
		f := fit{demand: newDemand(role)}
		var others []*Place
		for _, place := range c.places {
			if !place.check(f.demand, false).failed {
				f.places = append(f.places, place)
			} else if len(others) < listed {
				others = append(others, place)
			}
		}
		placement := &validatordv1.Placement{Role: role.Name, Pods: role.Count, Feasible: len(f.places) > 0}
		for i, place := range slices.Concat(f.places[:min(len(f.places), listed)], others[:max(min(len(others), listed-len(f.places)), 0)]) {
			candidate := &validatordv1.Candidate{Kind: place.kind, Name: place.name, Weight: place.weight, Fits: i < len(f.places)}
			if !candidate.GetFits() {
				candidate.Reasons = place.check(f.demand, true).reasons
			}
			placement.Candidates = append(placement.Candidates, candidate)
		}
		if omitted := len(c.places) - len(placement.GetCandidates()); omitted > 0 {
			placement.Omitted = new(int32(omitted))
		}
		placements, fits = append(placements, placement), append(fits, f)
	}
	for i, text := range shortfalls(fits) {
		if text != "" {
			placements[i].Shortfall = &text
		}
	}
	return placements
}

// Warn reports each role that fits nowhere, or not in full.
func (c *Cluster) Warn(roles []pod.Role) {
	for _, placement := range c.Explain(roles, 1) {
		at := roles[slices.IndexFunc(roles, func(role pod.Role) bool { return role.Name == placement.GetRole() })].At.OnKey()
		switch {
		case len(c.places) == 0:
			at.Report(nowhereRule, "the input holds no valid NodePool, Provisioner or Node for %s to run on", placement.GetRole())
		case !placement.GetFeasible():
			at.Report(nowhereRule, "%s fits nowhere in the input; for one: %s", placement.GetRole(), placement.GetCandidates()[0].GetReasons()[0])
		case placement.Shortfall != nil:
			at.Report(shortfallRule, "%s", placement.GetShortfall())
		}
	}
}
