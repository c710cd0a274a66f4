package placement

import (
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// daemonGroup holds instance types on which the same DaemonSets run, and what those request together.
type daemonGroup struct {
	types    instance.Set
	overhead amounts
}

func (p *Place) addDaemonsToNode(m *meter, daemons []*demand) {
	var taken []quantity.Amount
	for _, daemon := range daemons {
		v := verdict{meter: m}
		if !m.spend(stepsPerDaemon * (1 + len(daemon.requests))) {
			return
		}
		daemon.checkNodeAdmits(&v, p)
		if v.fits() {
			taken = append(append(taken, daemon.requests...), onePod())
		}
	}
	p.node.spare = without(p.room, quantity.Merge(taken, quantity.Sum))
}

func onePod() quantity.Amount {
	return quantity.Amount{Name: podsResource, Quantity: quantity.Count(1)}
}

// addDaemonsToPool counts each DaemonSet on every type that it may run on, as Karpenter does.
func (p *Place) addDaemonsToPool(m *meter, daemons []*demand) {
	ms := p.pool.machines
	ms.daemons = []daemonGroup{{types: ms.allowed}}
	for _, daemon := range daemons {
		hosts := daemon.hostsIn(m, p)
		if !m.spend(2 * len(ms.daemons)) {
			return
		}
		for i := range len(ms.daemons) {
			if !ms.daemons[i].types.Overlaps(&hosts) {
				continue
			}
			others := ms.daemons[i]
			others.types.Remove(&hosts)
			if !others.types.Empty() && m.spend(stepsPerKeptObject) {
				ms.daemons = append(ms.daemons, others)
			}
			ms.daemons[i].types.Keep(&hosts)
			ms.daemons[i].overhead.add(&daemon.wants)
		}
	}
	ms.findLeastSpare(m)
}

// findLeastSpare leaves 0 for devices, which most types lack.
func (ms *machines) findLeastSpare(m *meter) {
	for resource := range instance.Pods + 1 {
		least := int64(instance.Unknown)
		for i := 0; i < len(ms.daemons) && !ms.allowed.Empty() && m.spend(stepsPerDaemon); i++ {
			allocatable, group := ms.room.Allocatable(resource), &ms.daemons[i]
			least = min(least, allocatable.Of(allocatable.Least(&group.types))-group.overhead[resource])
		}
		ms.leastSpare[resource] = least
	}
}

func (a *amounts) add(more *amounts) {
	for resource := range a {
		a[resource] = min(a[resource]+more[resource], instance.Largest)
	}
}

// hostsIn returns the instance types on which a DaemonSet runs, if a pool launches them.
func (d *demand) hostsIn(m *meter, place *Place) (hosts instance.Set) {
	taints := verdict{meter: m}
	if m.spend(stepsPerDaemon) {
		d.checkTaints(&taints, place)
	}
	for i := 0; i < len(d.poolTerms) && taints.fits() && m.err == nil; i++ {
		term, v := &d.poolTerms[i], verdict{meter: m}
		d.checkLabels(&v, place, term)
		if v.fits() && !isForOtherSystem(term.conditions, place.pool) {
			hosts.Join(&term.types)
		}
	}
	return hosts
}

// isForOtherSystem takes a pool that leaves its operating system open to run Linux, so that the DaemonSets of Linux and
// of Windows are not added up.
func isForOtherSystem(conditions requirement.Conditions, p *pool) bool {
	const linux = "linux"
	wanted, _ := conditions.Get(OSKey)
	offered, _ := p.offers.Get(OSKey)
	given, _ := p.class.Offers.Get(OSKey)
	return offered.Has(linux) && given.Has(linux) && !wanted.Has(linux)
}

func (ms *machines) overheadOn(row int) *amounts {
	for i := range ms.daemons {
		if ms.daemons[i].types.Has(row) {
			return &ms.daemons[i].overhead
		}
	}
	return new(amounts)
}
