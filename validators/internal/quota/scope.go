package quota

import (
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// scope says which pods count against a quota.
type scope struct {
	// names are the scopes that a pod must be in, but for PriorityClass.
	names    map[string]bool
	priority requirement.Set
}

const priorityClass = "PriorityClass"

func scopeOf(spec *kubev1.ResourceQuotaSpec) scope {
	names, priorities := map[string]bool{}, []requirement.Set{requirement.Any}
	add := func(name, operator string, values []string) {
		if name == priorityClass {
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

func (s scope) filter(loads []load) []load {
	return slices.DeleteFunc(slices.Clone(loads), func(l load) bool {
		for name := range s.names {
			if !l.isIn(name) {
				return true
			}
		}
		if class := l.Pod.Spec.GetPriorityClassName(); class != "" {
			return !s.priority.Has(class)
		}
		return !s.priority.Allows(nil, "")
	})
}

func (l load) isIn(scope string) bool {
	spec := l.Pod.Spec
	switch scope {
	case "Terminating", "NotTerminating":
		return (spec.ActiveDeadlineSeconds != nil) == (scope == "Terminating")
	case "BestEffort", "NotBestEffort":
		return l.isBestEffort() == (scope == "BestEffort")
	case "CrossNamespacePodAffinity":
		return crossesNamespaces(spec.GetAffinity().GetPodAffinity()) || crossesNamespaces(spec.GetAffinity().GetPodAntiAffinity())
	}
	return false
}

func (l load) isBestEffort() bool {
	for _, name := range [...]string{"cpu", "memory", "limits.cpu", "limits.memory"} {
		if amount := l.takes(name); amount.Sign() > 0 {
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
