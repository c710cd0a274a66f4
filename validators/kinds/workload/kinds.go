// Package workload holds the rules of Kubernetes' own kinds that run pods.
package workload

import (
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

// Kinds describes the kinds.
var Kinds = []*kind.Kind{
	builtIn("", "Pod", "pods", kind.RulesOf(validatePod)),
	builtIn("batch", "Job", "jobs", kind.RulesOf(validateJob), "extensions/v1beta1"),
	builtIn("batch", "CronJob", "cronjobs", kind.RulesOf(validateCronJob)),
	builtIn("apps", "Deployment", "deployments", kind.RulesOf(validateDeployment), "extensions/v1beta1"),
	builtIn("apps", "StatefulSet", "statefulsets", kind.RulesOf(validateStatefulSet)),
	builtIn("apps", "DaemonSet", "daemonsets", kind.RulesOf(validateDaemonSet), "extensions/v1beta1"),
}

func builtIn(group, name, resource string, rules kind.Rules, retired ...string) *kind.Kind {
	return &kind.Kind{
		Group: group, Version: "v1", Name: name, Resource: resource, Namespaced: true,
		Purpose:   kind.RunsPods,
		BuiltIn:   true,
		DecodedAt: report.Admission,
		Upstream:  "Kubernetes " + kubeversion.All.String(),
		Retired:   retired,
		Rules:     rules,
	}
}

// factsOf returns the facts of an object whose pods are all alike. at is where it describes them.
func factsOf(at report.Field, role pod.Role, deferred bool) kind.Facts {
	role.Name, role.At = "pod", at
	return kind.Facts{Roles: []pod.Role{role}, Deferred: deferred}
}

// validateFinalizers adds what the API server asks only of its own kinds.
func validateFinalizers(root report.Field, object meta.Object) {
	meta.ValidateCoreFinalizers(root.Child("metadata").Child("finalizers"), object.GetMetadata().GetFinalizers())
}
