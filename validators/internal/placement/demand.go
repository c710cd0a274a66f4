package placement

import (
	"slices"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// demand is what a role's pods ask of a node, once Kueue has added its part. It is worked out once for all places.
type demand struct {
	*role
	// flavors names those of Kueue's that were applied.
	flavors []string
	// refusal says why Kueue never admits the role, if so.
	refusal   string
	tolerated tolerations

	// nodeSelector and nodeTerms are for nodes.
	nodeSelector requirement.Conditions
	nodeTerms    []requirement.Term

	// poolTerms are alternatives, of which there is at least one. Each includes the node selector.
	poolTerms []poolTerm
	// ownKeys are the labels that the role selects on, and that Karpenter may keep to itself.
	ownKeys []string
	// wants holds the requests that instance types can meet, and exotic the others.
	wants  amounts
	exotic quantity.List
}

type amounts [instance.ResourceCount]int64

type poolTerm struct {
	// conditions have normalised keys.
	conditions requirement.Conditions
	// isEmpty marks a term that no node matches.
	isEmpty bool
	// types and unlisted are the instance types that meet the conditions, in the table and outside it.
	types    instance.Set
	unlisted []instance.Unlisted
}

// newDemand applies flavors to a role. The result is incomplete if the meter has run out.
func (c *Cluster) newDemand(m *meter, r *role, flavors []namedFlavor) *demand {
	d := &demand{role: r, tolerated: tolerations{}}
	d.tolerated.add(r.tolerations)
	selector := requirement.FromLabels(r.selector)
	for _, flavor := range flavors {
		m.spend(stepsPerKeptValue * flavor.size())
		d.flavors = append(d.flavors, flavor.name)
		d.tolerated.add(flavor.Tolerations)
		selector = append(selector, requirement.FromLabels(flavor.NodeLabels)...)
	}
	d.nodeSelector = requirement.Combine(selector)
	for _, written := range r.affinity {
		d.nodeTerms = append(d.nodeTerms, requirement.NewTerm(written))
		c.addPoolTerm(m, d, selector, written)
	}
	if len(r.affinity) == 0 {
		c.addPoolTerm(m, d, selector, nil)
	}
	d.ownKeys = slices.Compact(slices.Sorted(slices.Values(d.ownKeys)))
	c.sortRequests(d)
	return d
}

func (c *Cluster) addPoolTerm(m *meter, d *demand, selector []requirement.Requirement, term *kubev1.NodeSelectorTerm) {
	if !m.spend(stepsPerKeptObject + stepsPerKeptValue*len(selector)) {
		return
	}
	expressions := requirement.FromExpressions(term.GetMatchExpressions())
	t := poolTerm{
		conditions: requirement.Combine(Normalize(slices.Concat(selector, expressions))),
		isEmpty:    term != nil && len(expressions)+len(term.GetMatchFields()) == 0,
	}
	for _, condition := range t.conditions {
		if condition.Key == HostnameKey || strings.Contains(condition.Key, "karpenter.") {
			d.ownKeys = append(d.ownKeys, condition.Key)
		}
	}
	c.findTypes(m, &t)
	d.poolTerms = append(d.poolTerms, t)
}

func (c *Cluster) findTypes(m *meter, t *poolTerm) {
	if c.table != nil {
		t.types, t.unlisted = c.typesMeeting(m, t.conditions), c.table.UnlistedIn(t.conditions)
	}
}

// sortRequests leaves out what a NodeOverlay may supply, since that rules nothing out.
func (c *Cluster) sortRequests(d *demand) {
	d.wants[instance.Pods] = 1
	for _, request := range d.requests {
		resource, known := instance.ResourceNamed(request.Name)
		switch {
		case known && resource <= instance.Pods:
			d.wants[resource] = resource.AmountOf(request.Quantity)
		case c.extraResources[request.Name], request.Name == windowsAddress:
		case known:
			d.wants[resource] = resource.AmountOf(request.Quantity)
		default:
			d.exotic = append(d.exotic, request)
		}
	}
}

// windowsAddress is a resource that EKS adds to each Windows pod, and that each Windows node has.
const windowsAddress = "vpc.amazonaws.com/PrivateIPv4Address"

// tolerations is a set, in which "" stands for any key or effect.
type tolerations map[toleration]bool

type toleration struct {
	key, value, effect string
	anyValue           bool
}

func (all tolerations) add(written []*kubev1.Toleration) {
	for _, t := range written {
		// A comparison, which newer releases allow, may hold for any value that we are shown.
		if operator := t.GetOperator(); operator == "" || operator == "Equal" {
			all[toleration{key: t.GetKey(), value: t.GetValue(), effect: t.GetEffect()}] = true
		} else {
			all[toleration{key: t.GetKey(), effect: t.GetEffect(), anyValue: true}] = true
		}
	}
}

func (all tolerations) cover(key, value, effect string) bool {
	for _, effect := range [...]string{effect, ""} {
		if all[toleration{key, value, effect, false}] ||
			all[toleration{key, "", effect, true}] ||
			all[toleration{"", "", effect, true}] {
			return true
		}
	}
	return false
}

// keptOffBy reports whether a taint keeps pods with these tolerations off a node.
func (all tolerations) keptOffBy(taint Taint) bool {
	effect := taint.GetEffect()
	return (effect == "NoSchedule" || effect == "NoExecute") && !all.cover(taint.GetKey(), taint.GetValue(), effect)
}

func taintText(taint Taint) string {
	text := display.Clip(taint.GetKey(), 100)
	if taint.GetValue() != "" {
		text += "=" + display.Clip(taint.GetValue(), 100)
	}
	return text + ":" + taint.GetEffect()
}
