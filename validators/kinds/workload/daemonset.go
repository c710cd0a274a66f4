package workload

import (
	"cmp"
	"math"
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/apps"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

func validateDaemonSet(in kind.Input[*kubev1.DaemonSet]) kind.Facts {
	at, spec := in.Root.Child("spec"), in.Object.GetSpec()
	validateCounter(in.Root, in.Object, "deprecated.daemonset.template.generation", math.MinInt64)
	apps.NotNegative(at, "minReadySeconds", spec.GetMinReadySeconds())
	apps.NotNegative(at, "revisionHistoryLimit", spec.GetRevisionHistoryLimit())
	validateDaemonSetStrategy(at.Child("updateStrategy"), spec.GetUpdateStrategy())

	template := pod.FromTemplate(spec.GetTemplate())
	apps.ValidateSelector(at, spec.GetSelector(), template.Labels)
	template = template.WithDefaultLabels(map[string]string{
		"controller-revision-hash": "", "pod-template-generation": "",
	})
	apps.ValidateLongRunning(at, report.Admission, template)
	template.Spec = withDaemonTolerations(template.Spec)
	return factsOf(at.Child("template"), pod.Role{Count: 1, PerNode: true, Pod: template})
}

func validateDaemonSetUpdate(in kind.Input[*kubev1.DaemonSet]) {
	at := in.Root.Child("spec").Child("selector")
	apps.ValidateUnchanged(at, in.Previous.GetSpec().GetSelector(), in.Object.GetSpec().GetSelector())
}

// withDaemonTolerations adds what the controller does, so that a daemon runs on nodes that take no other pod.
func withDaemonTolerations(spec *kubev1.PodSpec) *kubev1.PodSpec {
	spec = pod.ShallowCopy(spec)
	spec.Tolerations = slices.Clip(spec.GetTolerations())
	tolerate := func(effect string, keys ...string) {
		for _, key := range keys {
			toleration := &kubev1.Toleration{Key: &key, Operator: new("Exists"), Effect: &effect}
			spec.Tolerations = append(spec.GetTolerations(), toleration)
		}
	}
	const prefix = "node.kubernetes.io/"
	tolerate("NoExecute", notReadyTaint, unreachableTaint)
	tolerate("NoSchedule", prefix+"disk-pressure", prefix+"memory-pressure", prefix+"pid-pressure")
	tolerate("NoSchedule", prefix+"unschedulable")
	if spec.GetHostNetwork() {
		tolerate("NoSchedule", prefix+"network-unavailable")
	}
	return spec
}

func validateDaemonSetStrategy(at report.Field, strategy *kubev1.DaemonSetUpdateStrategy) {
	kind, rolling := cmp.Or(strategy.GetType(), apps.RollingUpdate), strategy.GetRollingUpdate()
	at.Child("type").OneOf(apps.RolloutRule, kind, apps.RollingUpdate, "OnDelete")
	if kind != apps.RollingUpdate || rolling == nil {
		return
	}
	at = at.Child("rollingUpdate")
	noSurge, surgeIsValid := apps.ValidateShare(at.Child("maxSurge"), rolling.GetMaxSurge())
	noneUnavailable, unavailableIsValid := apps.ValidateShare(at.Child("maxUnavailable"), rolling.GetMaxUnavailable())
	noneUnavailable = noneUnavailable && rolling.MaxUnavailable != nil
	switch {
	case !surgeIsValid || !unavailableIsValid || !at.Intact():
	case noSurge && noneUnavailable:
		reportNoProgress(at)
	case !noSurge && !noneUnavailable:
		at.Child("maxSurge").Report(apps.RolloutRule,
			"a DaemonSet can surge only with maxUnavailable: 0, and the default is 1; set one of the two to 0")
	}
}
