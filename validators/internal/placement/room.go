package placement

import (
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/quantity"
)

// checkRoom leaves the instance types that have room for the pod, and reports whether there are any.
func (d *demand) checkRoom(v *verdict, place *Place) bool {
	v.spend(len(d.exotic))
	for _, request := range d.exotic {
		if v.fail(absent) {
			v.because("%s requests %s of %s; Karpenter expects that of no instance type, so %s launches no node for it",
				d.name, quantity.Text(request.Quantity), request.Name, place)
		}
	}
	allowed := v.types
	// Devices come first, since they rule out the most.
	for i := range instance.ResourceCount {
		resource := (i + instance.Pods + 1) % instance.ResourceCount
		if d.wants[resource] <= place.pool.machines.leastSpare[resource] {
			continue
		}
		switch roomy := d.typesWithRoom(v, place.pool.machines, resource); {
		case roomy.Overlaps(&v.types):
			v.types.Keep(&roomy)
		case roomy.Overlaps(&allowed):
			d.failForRoom(v, place, resource, &v.types, " and that has enough of the rest")
			return false
		default:
			d.failForRoom(v, place, resource, &allowed, "")
			return false
		}
	}
	return len(d.exotic) == 0
}

// typesWithRoom returns the types that have enough of a resource for the pod, beside their DaemonSets.
func (d *demand) typesWithRoom(v *verdict, ms *machines, resource instance.Resource) (types instance.Set) {
	v.spend(1 + len(ms.daemons))
	allocatable := ms.room.Allocatable(resource)
	if d.isDaemon {
		return *allocatable.AtLeast(d.wants[resource])
	}
	for i := range ms.daemons {
		group := &ms.daemons[i]
		types.JoinShared(&group.types, allocatable.AtLeast(d.wants[resource]+group.overhead[resource]))
	}
	return types
}

// failForRoom names the one of some types that has the most of a resource.
func (d *demand) failForRoom(v *verdict, place *Place, resource instance.Resource, types *instance.Set, also string) {
	ms := place.pool.machines
	allocatable := ms.room.Allocatable(resource)
	row := allocatable.Most(types)
	has, taken, wants := allocatable.Of(row), int64(0), d.wants[resource]
	if !d.isDaemon {
		taken = ms.overheadOn(row)[resource]
	}
	v.spend(4 * stepsPerCheck)
	if !v.fail(shortOf(float64(has-taken), float64(wants))) {
		return
	}
	name := instance.ResourceNames[resource]
	needs := display.Sprintf("%s needs %s of %s", d.name, resource.Text(wants), name)
	if request, requested := d.requests.Get(name); requested {
		needs = display.Sprintf("%s needs %s of %s", d.name, quantity.Text(request), name)
	}
	if has <= 0 {
		v.because("%s; no instance type that %s allows%s has any for pods", needs, place, also)
		return
	}
	left := resource.Text(has)
	if resource < instance.Pods {
		left += " for pods"
	}
	if taken > 0 {
		left += ", of which DaemonSets take " + resource.Text(taken)
	}
	v.because("%s; the largest type that %s allows%s, %s, has %s", needs, place, also, ms.table.Name(row), left)
}
