// Package workload holds the rules of Kubernetes' own kinds that run pods.
package workload

import (
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/report"
)

// Kinds describes the kinds.
var Kinds = []*kind.Kind{
	builtIn(&kind.Kind{Name: "Pod", Resource: "pods", Rules: rulesOf(validatePod, validatePodUpdate)}),
	builtIn(&kind.Kind{Group: "batch", Name: "Job", Resource: "jobs", Rules: rulesOf(validateJob, validateJobUpdate)}),
	builtIn(&kind.Kind{Group: "batch", Name: "CronJob", Resource: "cronjobs", Rules: rulesOf(validateCronJob, nil)}),
	builtIn(&kind.Kind{
		Group: "apps", Name: "Deployment", Resource: "deployments",
		Retired: []string{"extensions/v1beta1"},
		Rules:   rulesOf(validateDeployment, validateDeploymentUpdate),
	}),
	builtIn(&kind.Kind{
		Group: "apps", Name: "StatefulSet", Resource: "statefulsets",
		Rules: rulesOf(validateStatefulSet, validateStatefulSetUpdate),
	}),
	builtIn(&kind.Kind{
		Group: "apps", Name: "DaemonSet", Resource: "daemonsets",
		Informs: kind.Placement,
		Retired: []string{"extensions/v1beta1"},
		Rules:   rulesOf(validateDaemonSet, validateDaemonSetUpdate),
	}),
}

// builtIn fills in what the kinds have in common.
func builtIn(k *kind.Kind) *kind.Kind {
	k.Version, k.Namespaced, k.Purpose = "v1", true, kind.RunsPods
	k.BuiltIn, k.DecodedAt = true, report.Admission
	k.Upstream = "Kubernetes " + kubeversion.All.String()
	return k
}
