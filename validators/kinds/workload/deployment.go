package workload

import (
	"cmp"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/apps"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

const (
	defaultProgressSeconds = 600
	templateHashLabel      = "pod-template-hash"
	rollbackAnnotation     = "deprecated.deployment.rollback.to"
)

func validateDeployment(in kind.Input[*kubev1.Deployment]) kind.Facts {
	at, spec := in.Root.Child("spec"), pod.OrEmpty(in.Object.GetSpec())
	if in.Object.GetMetadata().GetAnnotations()[rollbackAnnotation] != "" {
		validateCounter(in.Root, in.Object, rollbackAnnotation, 0)
	}
	apps.NotNegative(at, "replicas", spec.GetReplicas())
	apps.NotNegative(at, "minReadySeconds", spec.GetMinReadySeconds())
	apps.NotNegative(at, "revisionHistoryLimit", spec.GetRevisionHistoryLimit())
	validateProgressDeadline(at, spec)
	validateDeploymentStrategy(at.Child("strategy"), spec.GetStrategy())

	template := pod.FromTemplate(spec.GetTemplate())
	apps.ValidateSelector(at, spec.GetSelector(), template.Labels)
	validateHashSelector(at.Child("selector"), spec.GetSelector())
	template = template.WithDefaultLabels(map[string]string{templateHashLabel: "hash"})
	apps.ValidateLongRunning(at, report.Admission, template)
	role := pod.Role{Count: apps.Replicas(spec.Replicas), Pod: template}
	return factsOf(at.Child("template"), role)
}

func validateDeploymentUpdate(in kind.Input[*kubev1.Deployment]) {
	at := in.Root.Child("spec").Child("selector")
	apps.ValidateUnchanged(at, in.Previous.GetSpec().GetSelector(), in.Object.GetSpec().GetSelector())
}

// validateHashSelector checks that the selector still matches when a ReplicaSet's hash is added to the labels.
func validateHashSelector(at report.Field, selector *kubev1.LabelSelector) {
	for i, expression := range selector.GetMatchExpressions() {
		operator := expression.GetOperator()
		excludesHash := operator == requirement.In || operator == requirement.DoesNotExist
		if expression.GetKey() == templateHashLabel && excludesHash {
			at.In(report.Launch).Child("matchExpressions").Index(i).Report(apps.SelectorRule,
				"Kubernetes sets %s on each pod, so this would match none; remove it", templateHashLabel)
		}
	}
}

func validateProgressDeadline(at report.Field, spec *kubev1.DeploymentSpec) {
	ready, deadlineAt := max(spec.GetMinReadySeconds(), 0), at.Child("progressDeadlineSeconds")
	switch deadline := spec.GetProgressDeadlineSeconds(); {
	case spec.ProgressDeadlineSeconds != nil && deadline <= ready && at.Child("minReadySeconds").Intact():
		deadlineAt.Report(apps.RolloutRule, "%d is too low; write more than minReadySeconds, %d", deadline, ready)
	case spec.ProgressDeadlineSeconds == nil && ready >= defaultProgressSeconds && deadlineAt.Intact():
		at.Child("minReadySeconds").Report(apps.RolloutRule,
			"%d is not below progressDeadlineSeconds, which is %d by default; raise that",
			ready, defaultProgressSeconds)
	}
}

func validateDeploymentStrategy(at report.Field, strategy *kubev1.DeploymentStrategy) {
	kind, rolling := cmp.Or(strategy.GetType(), apps.RollingUpdate), strategy.GetRollingUpdate()
	known := at.Child("type").OneOf(apps.RolloutRule, kind, apps.RollingUpdate, "Recreate")
	if !known || rolling == nil {
		return
	}
	at = at.Child("rollingUpdate")
	if kind != apps.RollingUpdate {
		at.Report(apps.RolloutRule, "type %s has no rolling update; remove one of the two", kind)
		return
	}
	surge, _, surgeIsValid := apps.ValidateAmount(at.Child("maxSurge"), apps.RolloutRule, rolling.GetMaxSurge())
	noneUnavailable, _ := apps.ValidateShare(at.Child("maxUnavailable"), rolling.GetMaxUnavailable())
	// Each is 25% if it is left out.
	bothGiven := rolling.MaxSurge != nil && rolling.MaxUnavailable != nil
	if bothGiven && noneUnavailable && surgeIsValid && surge == 0 {
		reportNoProgress(at)
	}
}

func reportNoProgress(rollingAt report.Field) {
	rollingAt.Child("maxUnavailable").Report(apps.RolloutRule,
		"with maxSurge and maxUnavailable both 0, no pod could ever be replaced; raise one")
}
