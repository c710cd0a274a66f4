package karpenter

import (
	"strings"

	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	limitUnitRule = report.Declare(report.Rule{
		ID:      "karpenter.limits.unit",
		Summary: "A memory limit has a unit. A bare number is bytes.",
		Remedy:  "Write 1000Gi for 1000.",
		Example: "# NodePool\nspec: {limits: {memory: 1000}}",
	})
	limitNameRule = report.Declare(report.Rule{
		ID:      "karpenter.limits.name",
		Summary: "A limit is on a resource that nodes have. Any other caps nothing.",
		Remedy:  "Write the name that pods request, such as nvidia.com/gpu.",
		Example: "# NodePool\nspec: {limits: {gpu: 8}}",
	})
	smallLimitRule = report.Declare(report.Rule{
		ID: "karpenter.limits.too-low",
		Summary: "Some instance type that the pool allows is within its limits. " +
			"A limit of 0 on CPU or memory is taken as a way to switch the pool off.",
		Remedy:  "Raise the limit: it counts the whole of each node, not what pods request.",
		Example: "# NodePool\nspec: {limits: {cpu: 500m}}",
	})
)

// warnOfLimitNames reports the limits that can be told to be wrong without knowing the instance types.
func (n *nodes) warnOfLimitNames() {
	for name, text := range n.limits {
		if name == pod.Memory && lacksUnit(text) {
			n.limitsAt.Key(name).Suggest(limitUnitRule, withUnit(text),
				"%q is counted in bytes, so no node fits under it; add a unit such as Gi", text)
		}
		if _, known := instance.ResourceNamed(name); !known && name != "nodes" && !pod.IsHugePages(name) {
			n.warnOfLimitName(n.limitsAt.Key(name).OnKey(), name)
		}
	}
}

func (n *nodes) warnOfLimitName(at report.Field, name string) {
	// A ResourceQuota has these prefixes.
	plain := strings.TrimPrefix(strings.TrimPrefix(name, "requests."), "limits.")
	meant := at.Nearest(plain, append([]string{"nodes"}, instance.ResourceNames[:]...))
	switch strings.ToLower(plain) {
	case "gpu", "gpus", "nvidia/gpu", "nvidia.com/gpus":
		meant = "nvidia.com/gpu"
	default:
		// A device plugin may have any name under a domain, however like another's.
		if pod.IsExtended(name) && plain == name && !strings.EqualFold(name, meant) {
			return
		}
	}
	if _, taken := n.limits[meant]; taken {
		meant = ""
	}
	at.Suggest(limitNameRule, meant, "no node has a resource named %q, so this limit caps nothing", name)
}

// lacksUnit reports whether a limit on memory is a bare number, or has m for Mi, and is too low for any node.
func lacksUnit(text string) bool {
	const smallestNode = 128 << 20
	number := strings.TrimSuffix(text, "m")
	if number == "" || strings.Trim(number, "0123456789.") != "" {
		return false
	}
	amount := quantity.Of(text)
	return amount.Sign() > 0 && quantity.Less(amount, quantity.Count(smallestNode))
}

func withUnit(text string) string {
	if number, isMilli := strings.CutSuffix(text, "m"); isMilli {
		return number + "Mi"
	}
	return text + "Gi"
}

// warnOfSmallLimits reports the limit that rules out the last of the allowed instance types.
func (n *nodes) warnOfSmallLimits(types instance.Set) {
	table := n.table.OrBuiltIn()
	for resource := range instance.ResourceCount {
		name := instance.ResourceNames[resource]
		text, limited := n.limits[name]
		// The node class decides how many pods a node counts as, and it is not at hand.
		if !limited || resource == instance.Pods || resource == instance.Memory && lacksUnit(text) {
			continue
		}
		limit := resource.AmountOf(quantity.Of(text))
		if limit == 0 && resource <= instance.Memory {
			return
		}
		capacity := table.DefaultRoom().Capacity(resource)
		within, over := types, capacity.Over(limit)
		within.Remove(&over)
		if within.Empty() {
			row := capacity.Least(&types)
			n.limitsAt.Key(name).Report(smallLimitRule,
				"the smallest instance type that the pool allows, %s, counts as %s, so no node fits under %q",
				table.Name(row), resource.Text(capacity.Of(row)), text)
			return
		}
		types = within
	}
}
