package quota

import (
	"slices"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

// class is the pods of a job that no scope tells apart. They are summed once, however many quotas there are.
type class struct {
	traits   traits
	needs    needs
	unstated []unstated
}

// needs holds what some roles take, by a quota's name for the resource.
type needs map[string]need

// need is what some roles take of one resource.
type need struct {
	total quantity.Quantity
	// largest is the share of the role that takes most, and at is that role.
	largest quantity.Quantity
	at      report.Field
}

func (all needs) add(resource string, n need) {
	earlier, found := all[resource]
	if found {
		n.total = quantity.Sum(earlier.total, n.total)
	}
	if found && !quantity.Less(earlier.largest, n.largest) {
		n.largest, n.at = earlier.largest, earlier.at
	}
	all[resource] = n
}

// unstated is a container that gives no amount for a resource which a quota may count.
type unstated struct {
	at                  report.Field
	resource, container string
}

// classesOf passes over a role with no live pod. One that runs on each node counts once, which is the least.
func classesOf(roles []pod.Role) []*class {
	var classes []*class
	byTraits := map[traits]*class{}
	for _, role := range roles {
		if role.Count <= 0 || role.Finished || role.Pod.Spec == nil {
			continue
		}
		usage := usageOf(role.Pod.Spec)
		own := traitsOf(role.Pod.Spec, usage)
		c := byTraits[own]
		if c == nil {
			c = &class{traits: own, needs: make(needs, len(usage))}
			byTraits[own] = c
			classes = append(classes, c)
		}
		for _, amount := range usage.Times(int64(role.Count)) {
			c.needs.add(amount.Name, need{total: amount.Quantity, largest: amount.Quantity, at: role.At})
		}
		c.unstated = append(c.unstated, unstatedIn(role)...)
	}
	return classes
}

// usageOf returns what one pod takes, under each name that a quota may have for it.
func usageOf(spec *kubev1.PodSpec) quantity.List {
	one := quantity.Count(1)
	usage := []quantity.Amount{{Name: "pods", Quantity: one}, {Name: "count/pods", Quantity: one}}
	for _, request := range pod.Requests(spec) {
		usage = append(usage, quantity.Amount{Name: "requests." + request.Name, Quantity: request.Quantity})
		if !pod.IsExtended(request.Name) {
			usage = append(usage, request)
		}
	}
	for _, limit := range pod.Limits(spec) {
		if limit.Name == pod.CPU || limit.Name == pod.Memory || limit.Name == pod.EphemeralStorage {
			usage = append(usage, quantity.Amount{Name: "limits." + limit.Name, Quantity: limit.Quantity})
		}
	}
	return quantity.Merge(usage, quantity.Max)
}

// mustBeStated are the resources that every container has to state once a quota counts them.
var mustBeStated = [...]string{"cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"}

func unstatedIn(role pod.Role) []unstated {
	spec := role.Pod.Spec
	if len(spec.GetResources().GetRequests())+len(spec.GetResources().GetLimits()) > 0 {
		return nil
	}
	var found []unstated
	containers := slices.Concat(spec.GetInitContainers(), spec.GetContainers())
	for _, resource := range mustBeStated {
		i := slices.IndexFunc(containers, func(c *kubev1.Container) bool { return !states(c, resource) })
		if i >= 0 {
			found = append(found, unstated{role.At, resource, containers[i].GetName()})
		}
	}
	return found
}

func states(container *kubev1.Container, resource string) bool {
	name, isLimit := strings.CutPrefix(strings.TrimPrefix(resource, "requests."), "limits.")
	_, limited := container.GetResources().GetLimits()[name]
	_, requested := container.GetResources().GetRequests()[name]
	return limited || requested && !isLimit
}
