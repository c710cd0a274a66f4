package quota

import (
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/pod"
	"github.com/validatord/validatord/validators/requirement"
)

// inScope returns the loads that count against a quota.
func inScope(quota *kubev1.ResourceQuota, loads []load) []load {
	return slices.DeleteFunc(slices.Clone(loads), func(l load) bool {
		for _, scope := range quota.GetSpec().GetScopes() {
			if !l.meets(scope, requirement.Exists, nil) {
				return true
			}
		}
		for _, e := range quota.GetSpec().GetScopeSelector().GetMatchExpressions() {
			if !l.meets(e.GetScopeName(), e.GetOperator(), e.GetValues()) {
				return true
			}
		}
		return false
	})
}

func (l load) meets(scope, operator string, values []string) bool {
	spec := l.Pod.Spec
	switch scope {
	case "Terminating", "NotTerminating":
		return (spec.ActiveDeadlineSeconds != nil) == (scope == "Terminating")
	case "BestEffort", "NotBestEffort":
		return l.isBestEffort() == (scope == "BestEffort")
	case "PriorityClass":
		labels := map[string]string{}
		if class := spec.GetPriorityClassName(); class != "" {
			labels[scope] = class
		}
		return requirement.NewSet(operator, values).Allows(labels, scope)
	case "CrossNamespacePodAffinity":
		return crossesNamespaces(spec.GetAffinity().GetPodAffinity()) || crossesNamespaces(spec.GetAffinity().GetPodAntiAffinity())
	}
	return false
}

func (l load) isBestEffort() bool {
	for _, name := range [...]string{pod.CPU, pod.Memory} {
		if request, limit := l.requests[name], l.limits[name]; request.Sign() > 0 || limit.Sign() > 0 {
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
