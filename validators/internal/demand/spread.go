package demand

import "github.com/validatord/validatord/internal/display"

// spreader gives each bundle a node of its own. It is a maximum flow from shapes to groups,
// so it needs no guess, and its work does not grow with the number of nodes in a group.
type spreader struct {
	effort *Effort
	// choices holds, for each shape, the groups that it fits.
	choices [][]int32
	// free and tenants hold, for each group, the nodes left and those taken.
	free    []int64
	tenants [][]tenancy
	// seenShapes and seenGroups mark what the present round has reached.
	seenShapes, seenGroups []int
	round                  int
}

// tenancy is the nodes of one group that a shape has taken.
type tenancy struct {
	shape int
	nodes int64
}

func (p placing) onSeparateNodes() string {
	s := newSpreader(p)
	for i, shape := range p.shapes {
		for left := shape.Count; left > 0; {
			s.round++
			found := s.findNodes(i, left)
			if found == 0 {
				return s.describeCrowd(p)
			}
			left -= found
		}
	}
	return ""
}

func newSpreader(p placing) *spreader {
	s := &spreader{
		effort: p.effort, choices: make([][]int32, len(p.shapes)),
		free: make([]int64, len(p.groups)), tenants: make([][]tenancy, len(p.groups)),
		seenShapes: make([]int, len(p.shapes)), seenGroups: make([]int, len(p.groups)),
	}
	for g := range p.groups {
		s.free[g] = max(p.groups[g].Count, 0)
		for i, shape := range p.shapes {
			if s.free[g] > 0 && shape.fits(&p.groups[g], p.view) {
				s.choices[i] = append(s.choices[i], int32(g))
			}
		}
	}
	return s
}

// findNodes gives a shape up to the wanted number of nodes, by moving other shapes if it must. It returns how many.
func (s *spreader) findNodes(shape int, wanted int64) int64 {
	if s.seenShapes[shape] == s.round || !s.effort.spend(1+len(s.choices[shape])/2) {
		return 0
	}
	s.seenShapes[shape] = s.round
	left := wanted
	for _, g := range s.choices[shape] {
		taken := min(left, s.free[g])
		s.free[g] -= taken
		left -= s.settle(shape, g, taken)
	}
	for _, g := range s.choices[shape] {
		if left < wanted {
			break
		}
		left -= s.settle(shape, g, s.vacate(g, left))
	}
	return wanted - left
}

func (s *spreader) settle(shape int, group int32, nodes int64) int64 {
	// A tenancy takes memory too.
	const stepsPerTenancy = 16
	if nodes > 0 {
		s.effort.spend(stepsPerTenancy)
		s.tenants[group] = append(s.tenants[group], tenancy{shape, nodes})
	}
	return nodes
}

// vacate moves a tenant of a full group elsewhere, and returns the nodes that this frees.
func (s *spreader) vacate(group int32, wanted int64) int64 {
	if s.seenGroups[group] == s.round || !s.effort.spend(len(s.tenants[group])) {
		return 0
	}
	s.seenGroups[group] = s.round
	for i, tenant := range s.tenants[group] {
		if tenant.nodes == 0 {
			continue
		}
		if moved := s.findNodes(tenant.shape, min(wanted, tenant.nodes)); moved > 0 {
			s.tenants[group][i].nodes -= moved
			return moved
		}
	}
	return 0
}

// describeCrowd explains a round that found no node: the shapes that it reached outnumber the nodes that they fit.
func (s *spreader) describeCrowd(p placing) string {
	var bundles, nodes int64
	var example Shape
	for i, shape := range p.shapes {
		if s.seenShapes[i] == s.round {
			bundles, example = plus(bundles, shape.Count), shape
		}
	}
	var names []string
	for g, group := range p.groups {
		if s.seenGroups[g] == s.round {
			nodes = plus(nodes, group.Count)
			names = append(names, group.Name)
		}
	}
	return display.Sprintf("with STRICT_SPREAD each bundle has a node of its own: %d bundles, such as %s, "+
		"which needs %s, fit only in %q, where the nodes number %d",
		bundles, example.name(), example.describeAmounts(), names, nodes)
}
