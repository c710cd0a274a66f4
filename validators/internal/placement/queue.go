package placement

import (
	"cmp"
	"slices"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/requirement"
)

const (
	queueLabel = "kueue.x-k8s.io/queue-name"
	// defaultQueue is where Kueue puts a job that names no queue, if the namespace has it and Kueue manages the kind.
	defaultQueue = "default"
)

type namedFlavor struct {
	name string
	*Flavor
}

func (f *Flavor) size() int { return 1 + len(f.NodeLabels) + len(f.Tolerations) + len(f.Taints) }

// demandsOf returns what a role may come to ask, with each choice of flavors that Kueue could make. There is at
// least one.
func (c *Cluster) demandsOf(m *meter, r *role, namespace string) []*demand {
	own := c.newDemand(m, r, nil)
	queueName, listed := c.localQueues[objectName{namespace, cmp.Or(r.queue, defaultQueue)}]
	if len(c.flavors) == 0 || r.perNode || r.queue == "" && !listed {
		return []*demand{own}
	}
	groups, queue := []ResourceGroup{c.anyFlavors}, c.clusterQueues[queueName]
	if queue != nil {
		groups = own.groupsIn(m, queue)
	}
	choices, refusal := c.chooseFlavors(m, own, groups)
	var demands []*demand
	for _, flavors := range choices {
		if m.spend(stepsPerKeptValue * r.size()) {
			demands = append(demands, c.newDemand(m, r, flavors))
		}
	}
	if refusal != "" && queue != nil && r.queue != "" {
		own.refusal = display.Sprintf("ClusterQueue %q has no flavor for %s: %s", queueName, r.name, refusal)
	}
	if len(demands) == 0 || r.queue == "" {
		demands = append(demands, own)
	}
	return demands
}

// groupsIn returns the groups of a queue that cover something that the role requests.
func (d *demand) groupsIn(m *meter, queue *ClusterQueue) []ResourceGroup {
	isRequested := func(name string) bool {
		_, requested := d.requests.Get(name)
		return requested || name == podsResource
	}
	var groups []ResourceGroup
	for _, group := range queue.Groups {
		if m.spend(1+len(group.Resources)) && slices.ContainsFunc(group.Resources, isRequested) {
			groups = append(groups, group)
		}
	}
	return groups
}

// chooseFlavors returns each way to take a flavor from every group, or why a group has none for the role.
func (c *Cluster) chooseFlavors(m *meter, d *demand, groups []ResourceGroup) (choices [][]namedFlavor, refusal string) {
	choices = [][]namedFlavor{nil}
	for _, group := range groups {
		var longer [][]namedFlavor
		for _, quota := range group.Flavors {
			// Of a flavor that is not given, nothing is known.
			flavor := namedFlavor{quota.Name, cmp.Or(c.flavors[quota.Name], new(Flavor))}
			if fault := d.flavorFault(m, flavor, quota.Most); fault != "" {
				refusal = fault
				continue
			}
			for _, choice := range choices {
				if !m.spend(stepsPerKeptValue * (1 + len(choice))) {
					return nil, ""
				}
				longer = append(longer, append(slices.Clip(choice), flavor))
			}
		}
		if len(longer) == 0 {
			return nil, refusal
		}
		choices = longer
	}
	return choices, ""
}

// flavorFault says why Kueue would not give the role a flavor, or "".
func (d *demand) flavorFault(m *meter, flavor namedFlavor, most quantity.List) string {
	if !m.spend(stepsPerReason + stepsPerCheck*(flavor.size()+d.size())) {
		return ""
	}
	supplied := tolerations{}
	supplied.add(flavor.Tolerations)
	for _, taint := range flavor.Taints {
		if d.tolerated.keptOffBy(taint) && supplied.keptOffBy(taint) {
			return display.Sprintf("%q has the taint %s, which it does not tolerate", flavor.name, taintText(taint))
		}
	}
	if unmet := d.firstAgainst(flavor.NodeLabels); unmet != nil {
		has := requirement.Has(flavor.NodeLabels, unmet.Key)
		return display.Sprintf("it selects %s, and %q has %s", unmet, flavor.name, has)
	}
	for _, request := range d.requests {
		if quota, capped := most.Get(request.Name); capped && quantity.Less(quota, request.Quantity) {
			return display.Sprintf("it requests %s of %s, and the quota in %q is %s",
				quantity.Text(request.Quantity), request.Name, flavor.name, quantity.Text(quota))
		}
	}
	return ""
}

// firstAgainst returns a condition of the role's that some labels contradict, or nil. Other labels may be anything.
func (d *demand) firstAgainst(labels map[string]string) *requirement.Condition {
	contradicted := func(conditions requirement.Conditions) *requirement.Condition {
		for i, condition := range conditions {
			if value, given := labels[condition.Key]; given && !condition.Has(value) {
				return &conditions[i]
			}
		}
		return nil
	}
	if unmet := contradicted(d.nodeSelector); unmet != nil {
		return unmet
	}
	var unmet *requirement.Condition
	for _, term := range d.nodeTerms {
		unmet = contradicted(term.Labels)
		if unmet == nil {
			break
		}
	}
	return unmet
}
