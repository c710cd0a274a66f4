package demand

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// pool is the nodes that a search cannot tell apart, which may be of several groups.
type pool struct {
	// example is one of the groups.
	example *Group
	// left counts the nodes that the search has not used.
	left int64
	// room is the units on one node of each of the search's resources. What no bundle there could use is left out.
	room []int64
	// takes says, for each shape, whether a bundle fits an empty node.
	takes []bool
}

// stepsPerCell counts for the memory of a pool's room.
const stepsPerCell = 8

// newPacker sets up a search: it orders the shapes, numbers their resources, and pools like nodes.
func newPacker(p placing) *packer {
	search := &packer{view: p.view, effort: p.effort, shapes: hardestFirst(p), deadEnds: map[string]bool{}}
	numbers := map[string]int{}
	for _, shape := range search.shapes {
		needs := make([]need, len(shape.amounts))
		for i, wanted := range shape.amounts {
			number, known := numbers[wanted.resource]
			if !known {
				number = len(search.resources)
				numbers[wanted.resource] = number
				search.resources = append(search.resources, wanted.resource)
			}
			needs[i] = need{number, wanted.units}
			search.hasShares = search.hasShares || wanted.isShare()
		}
		search.needs = append(search.needs, needs)
		search.left = append(search.left, shape.Count)
	}
	search.poolGroups(p.groups)
	return search
}

// hardestFirst orders shapes by how few bundles of each the nodes hold: the large, and those with little choice.
// It drops a shape that fits a group with a node for every bundle, since that one can never be in the way.
func hardestFirst(p placing) []Shape {
	var bundles int64
	for _, shape := range p.shapes {
		bundles = plus(bundles, shape.Count)
	}
	type ranked struct {
		Shape
		capacity int64
	}
	var ranking []ranked
	for _, shape := range p.shapes {
		if !slices.ContainsFunc(p.groups, func(g Group) bool { return g.Count >= bundles && shape.fits(&g, p.view) }) {
			ranking = append(ranking, ranked{shape, shape.capacity(p.groups, p.view)})
		}
	}
	slices.SortStableFunc(ranking, func(a, b ranked) int { return cmp.Compare(a.capacity, b.capacity) })
	shapes := make([]Shape, len(ranking))
	for i, entry := range ranking {
		shapes[i] = entry.Shape
	}
	return shapes
}

func (p *packer) poolGroups(groups []Group) {
	known := map[string]*pool{}
	for i := range groups {
		if groups[i].Count <= 0 || !p.effort.spend(stepsPerCell*len(p.resources)) {
			continue
		}
		fresh := p.newPool(&groups[i])
		key := fresh.key()
		if like := known[key]; like != nil {
			like.left = plus(like.left, fresh.left)
		} else if slices.Contains(fresh.takes, true) {
			known[key] = fresh
			p.pools = append(p.pools, fresh)
		}
	}
}

func (p *packer) newPool(g *Group) *pool {
	fresh := &pool{example: g, left: g.Count, room: make([]int64, len(p.resources)), takes: make([]bool, len(p.shapes))}
	for s, shape := range p.shapes {
		if !shape.fits(g, p.view) {
			continue
		}
		fresh.takes[s] = true
		for _, need := range p.needs[s] {
			fresh.room[need.resource] = g.offers(p.resources[need.resource], p.view)
		}
	}
	return fresh
}

// key is the same for pools whose nodes hold the same bundles.
func (p *pool) key() string {
	key := appendNumbers(nil, p.room...)
	for s, takes := range p.takes {
		if takes {
			key = appendNumbers(key, int64(s))
		}
	}
	return string(key)
}

func appendNumbers(key []byte, numbers ...int64) []byte {
	for _, number := range numbers {
		key = binary.AppendVarint(key, number)
	}
	return key
}
