package placement

import (
	"cmp"
	"maps"
	"slices"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/quantity"
)

// Place is a NodePool, a Provisioner or a Node.
type Place struct {
	kind, name string
	weight     *int32
	taints     []Taint
	// room is what is left of a pool's limits, or what a node can allocate.
	room quantity.List
	// One of pool and node is set.
	pool *pool
	node *node
}

func (p *Place) String() string { return p.kind + " " + display.Clip(p.name, 100) }

// Cluster holds places, in the order that Karpenter would try them. Many goroutines may use it.
type Cluster struct {
	Inventory
	// table is nil if no pool has AWS's instance types.
	table *instance.Table
	rooms map[instance.Settings]*instance.Room
	// anyFlavors are those that a job may get if its queue is not given.
	anyFlavors ResourceGroup
	spend      Spend
}

// NewCluster takes over an inventory. With no table of instance types it uses the built-in one.
func NewCluster(inventory Inventory, table *instance.Table, spend Spend) (*Cluster, error) {
	c := &Cluster{Inventory: inventory, spend: spend}
	slices.SortStableFunc(c.places, func(a, b *Place) int { return cmp.Compare(b.rank(), a.rank()) })
	if slices.ContainsFunc(c.places, func(p *Place) bool { return p.pool != nil && p.pool.DefaultClass != nil }) {
		c.table = table.OrBuiltIn()
	}
	for _, name := range slices.Sorted(maps.Keys(c.flavors)) {
		c.anyFlavors.Flavors = append(c.anyFlavors.Flavors, FlavorQuota{Name: name})
	}

	m := &meter{report: spend}
	var daemons []*demand
	for _, daemon := range c.daemons {
		if m.spend(stepsPerKeptValue * daemon.size()) {
			daemons = append(daemons, c.newDemand(m, daemon, nil))
		}
	}
	for _, place := range c.places {
		switch {
		case !m.spend(stepsPerKeptObject):
		case place.node != nil:
			place.addDaemonsToNode(m, daemons)
		case place.pool.DefaultClass != nil:
			c.addInstanceTypes(m, place)
			place.addDaemonsToPool(m, daemons)
		}
	}
	return c, m.flush()
}

// rank puts pools by weight, and then nodes.
func (p *Place) rank() int32 {
	switch {
	case p.node != nil:
		return -1
	case p.weight == nil:
		return 0
	}
	return *p.weight
}

// without returns what is left of some amounts once others are taken, which may be less than nothing.
func without(amounts, taken quantity.List) quantity.List {
	left := slices.Clone(amounts)
	for i := range left {
		used, _ := taken.Get(left[i].Name)
		left[i].Quantity = quantity.Sum(left[i].Quantity, quantity.Times(used, -1))
	}
	return left
}
