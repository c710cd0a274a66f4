// Package apps holds what Kubernetes refuses in a StatefulSet, and the rules that it shares with the other kinds
// that keep pods running.
package apps

import (
	"cmp"
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

var (
	// SelectorRule is broken by a selector that misses the pods of its own object.
	SelectorRule = report.Declare(report.Rule{
		ID: "workload.selector", Stage: report.Admission,
		Summary: "A workload has a selector that matches the labels of its own pod template. Only a Job's may be " +
			"empty.",
		Remedy:  "Write the same labels under selector.matchLabels and template.metadata.labels.",
		Example: "# Deployment\nspec: {selector: {matchLabels: {app: other}}}",
	})
	longRunningRule = report.Declare(report.Rule{
		ID: "workload.long-running", Stage: report.Admission,
		Summary: "The pods of a Deployment, StatefulSet or DaemonSet always restart, and have no deadline.",
		Remedy:  "Remove restartPolicy and activeDeadlineSeconds. For work that ends, use a Job.",
		Example: "# Deployment\nspec: {template: {spec: {restartPolicy: Never}}}",
	})
)

// ValidateSelector checks the selector under a spec, which must select the template's labels and not every pod.
func ValidateSelector(specAt report.Field, selector *kubev1.LabelSelector, labels map[string]string) {
	if len(selector.GetMatchLabels())+len(selector.GetMatchExpressions()) == 0 {
		specAt.Child("selector").Report(SelectorRule, "a selector is needed; add matchLabels with the pods' labels")
		return
	}
	ValidateMatch(specAt, selector, labels)
}

// ValidateMatch is ValidateSelector for a selector that may be empty.
func ValidateMatch(specAt report.Field, selector *kubev1.LabelSelector, labels map[string]string) {
	at := specAt.Child("selector")
	requirement.ValidateSelector(at, selector)
	unmet := FirstUnmet(selector, labels)
	if unmet == nil || !at.Intact() {
		return
	}
	labelAt := specAt.Child("template").Child("metadata").Child("labels").Key(unmet.Key)
	labelAt.Report(SelectorRule, "the selector asks for %s, and the template has %s; make them agree",
		unmet, requirement.Has(labels, unmet.Key))
}

// FirstUnmet returns a condition of the selector that the labels do not meet, or nil. It passes over a condition
// that is malformed, or whose label is: that is another rule's mistake.
func FirstUnmet(selector *kubev1.LabelSelector, labels map[string]string) *requirement.Condition {
	if len(selector.GetMatchExpressions()) == 0 && includes(labels, selector.GetMatchLabels()) {
		return nil
	}
	requirements := slices.DeleteFunc(requirement.FromSelector(selector), func(r requirement.Requirement) bool {
		value := labels[r.Key]
		// Length comes first, or many requirements would each read one huge value.
		return isMalformed(r) || len(value) > label.Name.Max || label.ValueFault(value) != ""
	})
	return requirement.Combine(requirements).FirstUnmet(labels)
}

func includes(labels, wanted map[string]string) bool {
	for key, value := range wanted {
		if own, present := labels[key]; !present || own != value {
			return false
		}
	}
	return true
}

func isMalformed(r requirement.Requirement) bool {
	isBadValue := func(value string) bool { return label.ValueFault(value) != "" }
	if label.KeyFault(r.Key) != "" || slices.ContainsFunc(r.Values, isBadValue) {
		return true
	}
	switch r.Operator {
	case requirement.In, requirement.NotIn:
		return len(r.Values) == 0
	case requirement.Exists, requirement.DoesNotExist:
		return len(r.Values) > 0
	}
	return true
}

// ValidateLongRunning checks the template under a spec whose pods are meant never to end.
func ValidateLongRunning(specAt report.Field, stage report.Stage, template pod.Pod) {
	root := specAt.In(stage).Child("template")
	at := root.Child("spec")
	if policy := cmp.Or(template.Spec.GetRestartPolicy(), "Always"); policy != "Always" {
		policyAt := at.Child("restartPolicy").CertainIfCase(policy, "Always")
		policyAt.Refuse(longRunningRule, "Always", "%q is not allowed for pods that keep running; write Always", policy)
	}
	if template.Spec.ActiveDeadlineSeconds != nil {
		at.Child("activeDeadlineSeconds").Refuse(longRunningRule, "",
			"pods that keep running have no deadline; remove it")
	}
	pod.ValidateTemplate(root, stage, template)
}
