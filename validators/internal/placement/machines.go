package placement

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// machines are the instance types of a pool.
type machines struct {
	table *instance.Table
	room  *instance.Room
	// allowed and unlisted meet the pool's requirements, in the table and outside it.
	allowed  instance.Set
	unlisted []instance.Unlisted
	// cannotBoot are those that the class's image does not run on.
	cannotBoot instance.Set
	// overLimits holds, for each resource that the pool limits, the types that have more than is left.
	overLimits []overLimit
	// varied are the labels of instance types for which the pool has minValues.
	varied []string
	// clash says why the pool and its class allow no node at all, if so.
	clash string
	// daemons splits the allowed types by the DaemonSets that run on them.
	daemons []daemonGroup
	// leastSpare is what any of them has left for a pod. It is below 0 if reserves and DaemonSets overfill one.
	leastSpare amounts
}

type overLimit struct {
	resource instance.Resource
	types    instance.Set
}

func (c *Cluster) typesMeeting(m *meter, conditions requirement.Conditions) instance.Set {
	for _, condition := range conditions {
		if instance.Decides(condition.Key) && !m.spend(stepsPerSelection+stepsPerCheck*condition.Size()) {
			return instance.Set{}
		}
	}
	types, _ := c.table.MeetingAll(conditions)
	return types
}

func (c *Cluster) roomUnder(settings instance.Settings) *instance.Room {
	if settings == (instance.Settings{}) {
		return c.table.DefaultRoom()
	}
	if c.rooms[settings] == nil {
		// If this passes the limit, the next steps that a meter reports are refused too.
		kept := func(sets int) { _ = c.spend(stepsPerResource + stepsPerKeptSet*sets) }
		put(&c.rooms, settings, c.table.NewRoom(settings, kept))
	}
	return c.rooms[settings]
}

// addInstanceTypes gives a pool its class, and works out all that does not depend on a pod.
func (c *Cluster) addInstanceTypes(m *meter, place *Place) {
	p := place.pool
	p.class = cmp.Or(c.classes[p.ClassName], p.DefaultClass)
	ms := &machines{
		table: c.table, room: c.roomUnder(p.class.Settings),
		allowed: c.typesMeeting(m, p.offers), unlisted: c.table.UnlistedIn(p.offers),
	}
	p.machines = ms
	ofClass := c.typesMeeting(m, p.class.Offers)
	ms.allowed.Keep(&ofClass)
	if p.class.CannotBoot.Key != "" {
		ms.cannotBoot = c.typesMeeting(m, requirement.Conditions{p.class.CannotBoot})
	}
	for _, given := range p.class.Offers {
		offered, _ := p.offers.Get(given.Key)
		if m.spend(stepsPerCondition+given.Size()) && requirement.Intersect(offered.Set, given.Set).Empty() {
			ms.clash = display.Sprintf("%s requires %s, and its node class gives %s", place, offered, given)
		}
	}
	for _, left := range place.room {
		if resource, known := instance.ResourceNamed(left.Name); known && m.spend(stepsPerKeptObject/2) {
			over := ms.room.Capacity(resource).Over(resource.AmountOf(left.Quantity))
			ms.overLimits = append(ms.overLimits, overLimit{resource, over})
		}
	}
	ms.varied = slices.DeleteFunc(slices.Sorted(maps.Keys(p.MinValues)), func(key string) bool {
		return !instance.Decides(key)
	})
}

// checkMachines looks for instance types that can hold the pod, and says what rules out the last of them.
func (d *demand) checkMachines(v *verdict, place *Place, t *poolTerm) {
	ms := place.pool.machines
	if ms.clash != "" && v.fail(hopeless) {
		v.because("%s, so it launches no node for %s", ms.clash, d.name)
	}
	unlisted := d.findUnlisted(v, place, t)
	if unlisted == "" {
		d.checkListed(v, place, t)
		return
	}
	trial := verdict{meter: v.meter}
	d.checkListed(&trial, place, t)
	if trial.fits() {
		v.types = trial.types
		return
	}
	v.unlisted = unlisted
	d.checkBounds(v, place, t)
	d.checkLimits(v, place)
}

// findUnlisted returns a type or a family that pool and pod allow, and that is not in the table, or "".
func (d *demand) findUnlisted(v *verdict, place *Place, t *poolTerm) string {
	const stepsPerName = 10
	for _, named := range [...][]instance.Unlisted{place.pool.machines.unlisted, t.unlisted} {
		for _, u := range named {
			if v.spend(stepsPerName) && u.MayMeet(place.pool.offers) && u.MayMeet(t.conditions) {
				return u.Name
			}
		}
	}
	return ""
}

func (d *demand) checkListed(v *verdict, place *Place, t *poolTerm) {
	ms := place.pool.machines
	v.spend(2 * stepsPerCheck)
	v.types = ms.allowed
	v.types.Keep(&t.types)
	if v.types.Empty() {
		// A label that the pool does not offer has been reported.
		if v.fits() && v.fail(mislabeled) {
			d.explainNoType(v, place, t)
		}
		return
	}
	if !d.checkRoom(v, place) || d.perNode {
		return
	}
	if ms.checkLimits(v, place, d.name) {
		ms.checkMinValues(v, place, d.name)
	}
}

// explainNoType names the condition that rules out the last of a pool's types.
func (d *demand) explainNoType(v *verdict, place *Place, t *poolTerm) {
	ms := place.pool.machines
	left := ms.allowed
	if left.Empty() {
		v.because("no known instance type meets the requirements of %s, so it launches no node for %s", place, d.name)
		return
	}
	var selected []string
	for _, wanted := range t.conditions {
		if !instance.Decides(wanted.Key) || !v.spend(stepsPerSelection) {
			continue
		}
		meeting := ms.table.Meeting(wanted)
		if !meeting.Overlaps(&ms.allowed) {
			selected = nil
		}
		selected = append(selected, wanted.String())
		left.Keep(&meeting)
		if left.Empty() {
			break
		}
	}
	v.because("%s selects %s; no instance type that %s allows has that", d.name, selected, place)
}

// checkLimits leaves the types that are within the pool's limits, and reports whether there are any.
func (ms *machines) checkLimits(v *verdict, place *Place, role string) bool {
	v.spend(len(ms.overLimits))
	for i := range ms.overLimits {
		over := &ms.overLimits[i]
		within := v.types
		within.Remove(&over.types)
		if !within.Empty() {
			v.types = within
			continue
		}
		if v.fail(tooSmall) {
			name, capacity := instance.ResourceNames[over.resource], ms.room.Capacity(over.resource)
			row := capacity.Least(&v.types)
			v.because("%s needs %s or larger, which counts as %s of %s; %s",
				role, ms.table.Name(row), over.resource.Text(capacity.Of(row)), name, place.limit(name))
		}
		return false
	}
	bootable := v.types
	bootable.Remove(&ms.cannotBoot)
	if bootable.Empty() && v.fail(tooSmall) {
		v.because("%s can get only types such as %s from %s, and the image of its node class does not run on those",
			role, ms.table.Name(v.types.First()), place)
	}
	return !bootable.Empty()
}

func (ms *machines) checkMinValues(v *verdict, place *Place, role string) {
	for _, key := range ms.varied {
		least := place.pool.MinValues[key]
		count, looked := ms.table.CountValues(&v.types, key, least)
		v.spend(1 + looked/16)
		if count < least && v.fail(tooSmall) {
			v.because("the types that can hold %s have %d of the values of %s; %s has minValues %d",
				role, count, key, place, least)
		}
	}
}

// checkBounds is for a type outside the table. It compares the requests with the labels that bound its size.
func (d *demand) checkBounds(v *verdict, place *Place, t *poolTerm) {
	for _, request := range d.requests {
		key, amount := "", quantity.Count
		switch {
		case request.Name == pod.CPU:
			key = instance.CPUKey
		case request.Name == pod.Memory:
			key, amount = instance.MemoryKey, quantity.Mebibytes
		case strings.HasSuffix(request.Name, "/gpu"):
			key = instance.GPUCountKey
		default:
			continue
		}
		offered, _ := place.pool.offers.Get(key)
		wanted, _ := t.conditions.Get(key)
		if !v.spend(stepsPerCondition + offered.Size() + wanted.Size()) {
			return
		}
		both := requirement.Condition{Key: key, Set: requirement.Intersect(offered.Set, wanted.Set)}
		most, bounded := both.Most()
		hasNone := both.Count() == 0 && !both.Empty()
		if (hasNone || bounded && quantity.Less(amount(most), request.Quantity)) && v.fail(tooSmall) {
			v.because("%s requests %s of %s; on %s it can get only instances with %s",
				d.name, quantity.Text(request.Quantity), request.Name, place, both)
		}
	}
}
