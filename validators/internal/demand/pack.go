package demand

import "slices"

const (
	// maxDepth bounds the stack of a search, which is as deep as the nodes that it has filled.
	maxDepth = 40_000
	// stepsPerDeadEnd counts for the memory of remembering one.
	stepsPerDeadEnd = 100
)

// packer searches for a way to share nodes among bundles. It fills one node at a time, with as much as fits, and goes
// back when the rest cannot be placed. Like bundles and like nodes are counted, never listed.
type packer struct {
	view   outlook
	effort *Effort
	// resources names those that the bundles need. A need and a pool's room refer to them by number.
	resources []string
	shapes    []Shape
	// needs and left hold, for each shape, what one bundle needs and how many bundles have no node yet.
	needs     [][]need
	left      []int64
	hasShares bool
	pools     []*pool
	// deadEnds holds the states from which the search has failed.
	deadEnds map[string]bool
	depth    int
}

type need struct {
	resource int
	units    int64
}

// node is the one that is being filled.
type node struct {
	*pool
	free []int64
	load []Shape
}

// packRest reports whether the unused nodes hold the bundles that are left.
func (p *packer) packRest() bool {
	first := slices.IndexFunc(p.left, func(left int64) bool { return left > 0 })
	if first < 0 {
		return true
	}
	// The first guess is nearly always right, so nothing is spent on pruning until one has failed.
	if !p.effort.spend(1+len(p.pools)/8) || len(p.deadEnds) > 0 && p.isHopeless() {
		return false
	}
	// The first bundle has to go on some node.
	for _, pool := range p.pools {
		if pool.left == 0 || !pool.takes[first] || !p.effort.spend(stepsPerCell*len(pool.room)) {
			continue
		}
		pool.left--
		packed := p.fillWith(&node{pool: pool, free: slices.Clone(pool.room)}, first)
		pool.left++
		if packed {
			return true
		}
	}
	if p.effort.spend(stepsPerDeadEnd + len(p.left) + len(p.pools)) {
		p.deadEnds[p.state()] = true
	}
	return false
}

// fillWith puts one or more bundles of a shape on the node, the most first, and goes on from there.
func (p *packer) fillWith(n *node, shape int) bool {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > maxDepth {
		p.effort.giveUp()
	}
	for count := p.roomFor(n, shape); count > 0 && p.effort.spend(1+len(p.needs[shape])); count-- {
		p.put(n, shape, count)
		packed := p.devicesSuffice(n) && p.fillAfter(n, shape)
		p.takeBack(n, shape, count)
		if packed {
			return true
		}
	}
	return false
}

// fillAfter fills the node with later shapes, and then packs the rest.
func (p *packer) fillAfter(n *node, shape int) bool {
	for next := shape + 1; next < len(p.shapes) && !p.effort.exhausted(); next++ {
		if p.fillWith(n, next) {
			return true
		}
	}
	// One more bundle on this node could only help, and that has been tried.
	return p.isFull(n) && p.packRest()
}

func (p *packer) isFull(n *node) bool {
	for shape := range p.shapes {
		if p.roomFor(n, shape) == 0 {
			continue
		}
		p.put(n, shape, 1)
		fits := p.devicesSuffice(n)
		p.takeBack(n, shape, 1)
		if fits {
			return false
		}
	}
	return true
}

// roomFor returns how many more bundles of a shape the node's totals allow.
func (p *packer) roomFor(n *node, shape int) int64 {
	if !p.effort.spend(1+len(p.needs[shape])/4) || !n.takes[shape] {
		return 0
	}
	count := p.left[shape]
	for _, need := range p.needs[shape] {
		if n.room[need.resource] != unlimited {
			count = min(count, n.free[need.resource]/need.units)
		}
	}
	return count
}

func (p *packer) put(n *node, shape int, count int64) {
	p.move(n, shape, count)
	n.load = append(n.load, Shape{Request: p.shapes[shape].Request, Count: count})
}

func (p *packer) takeBack(n *node, shape int, count int64) {
	p.move(n, shape, -count)
	n.load = n.load[:len(n.load)-1]
}

func (p *packer) move(n *node, shape int, count int64) {
	p.left[shape] -= count
	for _, need := range p.needs[shape] {
		if n.room[need.resource] != unlimited {
			n.free[need.resource] -= count * need.units
		}
	}
}

func (p *packer) devicesSuffice(n *node) bool {
	return !p.hasShares || devicesSuffice(n.example, n.load, p.view, p.effort)
}

func (p *packer) isHopeless() bool {
	if !p.effort.spend((len(p.shapes) + len(p.pools)) * (1 + len(p.resources))) {
		return true
	}
	_, _, short := p.shortTotal()
	return short || p.deadEnds[p.state()]
}

// shortTotal finds a resource of which the bundles that are left need more than the unused nodes have in all.
func (p *packer) shortTotal() (needed, offered amount, short bool) {
	totals := make([]int64, len(p.resources))
	for shape, needs := range p.needs {
		for _, need := range needs {
			totals[need.resource] = plus(totals[need.resource], times(need.units, p.left[shape]))
		}
	}
	for number, resource := range p.resources {
		var units int64
		for _, pool := range p.pools {
			units = plus(units, times(pool.room[number], pool.left))
		}
		if totals[number] > units {
			return amount{resource, totals[number]}, amount{resource, units}, true
		}
	}
	return needed, offered, false
}

func (p *packer) state() string {
	key := appendNumbers(nil, p.left...)
	for _, pool := range p.pools {
		key = appendNumbers(key, pool.left)
	}
	return string(key)
}
