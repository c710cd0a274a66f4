package quota

import (
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// scope says which pods count against a quota.
type scope struct {
	// names are the scopes that a pod must be in, but for PriorityClass.
	names    map[string]bool
	priority requirement.Set
}

func scopeOf(spec *kubev1.ResourceQuotaSpec) scope {
	names := map[string]bool{}
	priorities := []requirement.Set{requirement.Any}
	add := func(name, operator string, values []string) {
		if name == "PriorityClass" {
			priorities = append(priorities, requirement.NewSet(operator, values))
		} else {
			names[name] = true
		}
	}
	for _, name := range spec.GetScopes() {
		add(name, requirement.Exists, nil)
	}
	for _, e := range spec.GetScopeSelector().GetMatchExpressions() {
		add(e.GetScopeName(), e.GetOperator(), e.GetValues())
	}
	return scope{names, requirement.Intersect(priorities...)}
}

func (s scope) covers(t traits) bool {
	for name := range s.names {
		if !t.isIn(name) {
			return false
		}
	}
	if t.priorityClass == "" {
		return s.priority.Allows(nil, "")
	}
	return s.priority.Has(t.priorityClass)
}

// traits are all that a scope can ask about a pod.
type traits struct {
	terminating, bestEffort, crossesNamespaces bool
	priorityClass                              string
}

func traitsOf(spec *kubev1.PodSpec, usage quantity.List) traits {
	affinity := spec.GetAffinity()
	return traits{
		terminating: spec.ActiveDeadlineSeconds != nil,
		bestEffort:  isBestEffort(usage),
		crossesNamespaces: crossesNamespaces(affinity.GetPodAffinity()) ||
			crossesNamespaces(affinity.GetPodAntiAffinity()),
		priorityClass: spec.GetPriorityClassName(),
	}
}

func (t traits) isIn(scope string) bool {
	switch scope {
	case "Terminating":
		return t.terminating
	case "NotTerminating":
		return !t.terminating
	case "BestEffort":
		return t.bestEffort
	case "NotBestEffort":
		return !t.bestEffort
	case "CrossNamespacePodAffinity":
		return t.crossesNamespaces
	}
	return false
}

func isBestEffort(usage quantity.List) bool {
	for _, name := range [...]string{"cpu", "memory", "limits.cpu", "limits.memory"} {
		amount, _ := usage.Get(name)
		if amount.Sign() > 0 {
			return false
		}
	}
	return true
}

func crossesNamespaces(affinity pod.Terms) bool {
	crosses := func(term *kubev1.PodAffinityTerm) bool {
		return len(term.GetNamespaces()) > 0 || term.GetNamespaceSelector() != nil
	}
	return slices.ContainsFunc(affinity.GetRequiredDuringSchedulingIgnoredDuringExecution(), crosses) ||
		slices.ContainsFunc(affinity.GetPreferredDuringSchedulingIgnoredDuringExecution(),
			func(term *kubev1.WeightedPodAffinityTerm) bool { return crosses(term.GetPodAffinityTerm()) })
}
