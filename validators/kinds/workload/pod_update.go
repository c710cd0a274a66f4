package workload

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/proto"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/apps"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

// The taints that an admission plugin makes every pod tolerate for a while.
const (
	notReadyTaint    = "node.kubernetes.io/not-ready"
	unreachableTaint = "node.kubernetes.io/unreachable"
)

// validatePodUpdate checks each part that may change and makes the two alike there. Then no difference may be left.
func validatePodUpdate(in kind.Input[*kubev1.Pod]) {
	validatePrefixAgain(in.Root, in.Object)
	validateFixedAnnotations(in.Root.Child("metadata").Child("annotations"),
		in.Previous.GetMetadata().GetAnnotations(), in.Object.GetMetadata().GetAnnotations())

	at := in.Root.Child("spec")
	before, after := pod.Defaulted(in.Previous.GetSpec()), pod.Defaulted(in.Object.GetSpec())
	validateDeadlineUpdate(at.Child("activeDeadlineSeconds"), before, after)
	validateTolerationsKept(at.Child("tolerations"), before.GetTolerations(), after.GetTolerations())
	validateNoNewGates(at.Child("schedulingGates"), before.GetSchedulingGates(), after.GetSchedulingGates())
	if len(before.GetSchedulingGates()) > 0 {
		validateNarrowed(at, before, after)
		forgetNodeChoice(before)
		forgetNodeChoice(after)
	}
	for _, spec := range [...]*kubev1.PodSpec{before, after} {
		spec.ActiveDeadlineSeconds, spec.Tolerations, spec.SchedulingGates = nil, nil, nil
		for _, container := range slices.Concat(spec.GetContainers(), spec.GetInitContainers()) {
			container.Image = nil
		}
	}
	// Admission plugins fill these in again where an update leaves them out.
	after.Priority = cmp.Or(after.Priority, before.Priority)
	after.PreemptionPolicy = cmp.Or(after.PreemptionPolicy, before.PreemptionPolicy)
	if after.Resources == nil && before.Resources != nil {
		apps.ReportChange(at.Child("resources").OnlyIn(kubeversion.PodResourcesKeptOnUpdate.Not()))
		before.Resources = nil
	}
	apps.SetAsideImageVolumes(at, before, after)
	apps.ValidateUnchanged(at, before, after)
}

func validateFixedAnnotations(at report.Field, before, after map[string]string) {
	for _, annotations := range [...]map[string]string{before, after} {
		for key := range annotations {
			old, wasThere := before[key]
			value, isThere := after[key]
			if pod.IsFixedAnnotation(key) && (wasThere != isThere || old != value) {
				apps.ReportChange(at.Key(key))
			}
		}
	}
}

func validateDeadlineUpdate(at report.Field, before, after *kubev1.PodSpec) {
	if before.ActiveDeadlineSeconds == nil {
		return
	}
	stored := before.GetActiveDeadlineSeconds()
	if after.ActiveDeadlineSeconds == nil || after.GetActiveDeadlineSeconds() > stored {
		at.Report(apps.ImmutableRule, "a pod's deadline can only get shorter; write at most %d", stored)
	}
}

func validateTolerationsKept(at report.Field, before, after []*kubev1.Toleration) {
	// Only tolerationSeconds may change.
	fixedPart := func(t *kubev1.Toleration) [4]string {
		return [4]string{t.GetKey(), t.GetOperator(), t.GetValue(), t.GetEffect()}
	}
	kept := setOf(after, fixedPart)
	for _, taint := range [...]string{notReadyTaint, unreachableTaint} {
		isTolerated := slices.ContainsFunc(after, func(t *kubev1.Toleration) bool {
			return cmp.Or(t.GetKey(), taint) == taint && cmp.Or(t.GetEffect(), "NoExecute") == "NoExecute"
		})
		if !isTolerated {
			// The plugin adds its own again.
			kept[[4]string{taint, "Exists", "", "NoExecute"}] = true
		}
	}
	for _, toleration := range before {
		if !kept[fixedPart(toleration)] {
			at.Report(apps.ImmutableRule,
				"the stored pod's toleration of %q is changed or gone; tolerations can only be added",
				toleration.GetKey())
		}
	}
}

func validateNoNewGates(at report.Field, before, after []*kubev1.PodSchedulingGate) {
	stored := setOf(before, (*kubev1.PodSchedulingGate).GetName)
	for i, gate := range after {
		if !stored[gate.GetName()] {
			at.Index(i).Report(apps.ImmutableRule,
				"%q is new, and gates can only be removed from a pod", gate.GetName())
		}
	}
}

// validateNarrowed checks a pod that still waits at a gate, which may rule out more nodes but not fewer.
func validateNarrowed(at report.Field, before, after *kubev1.PodSpec) {
	const advice = "a pod that waits at a gate can only add to this; keep what the stored pod has"
	for key, stored := range before.GetNodeSelector() {
		if value, kept := after.GetNodeSelector()[key]; !kept || value != stored {
			at.Child("nodeSelector").Key(key).Report(apps.ImmutableRule, advice)
		}
	}
	stored, terms := pod.RequiredTerms(before), pod.RequiredTerms(after)
	if len(stored) > 0 && !slices.EqualFunc(stored, terms, isExtendedBy) {
		at = at.Child("affinity").Child("nodeAffinity").Child("requiredDuringSchedulingIgnoredDuringExecution")
		at.Child("nodeSelectorTerms").Report(apps.ImmutableRule, advice)
	}
}

// isExtendedBy reports whether a term keeps the requirements of the stored one. An empty one must stay empty.
func isExtendedBy(stored, term *kubev1.NodeSelectorTerm) bool {
	if proto.Size(stored) == 0 {
		return proto.Size(term) == 0
	}
	return startsWith(term.GetMatchExpressions(), stored.GetMatchExpressions()) &&
		startsWith(term.GetMatchFields(), stored.GetMatchFields())
}

func startsWith(list, start []*kubev1.NodeSelectorRequirement) bool {
	return len(list) >= len(start) && slices.EqualFunc(list[:len(start)], start, meta.Same)
}

func forgetNodeChoice(spec *kubev1.PodSpec) {
	spec.NodeSelector = nil
	spec.Affinity = pod.OrEmpty(spec.GetAffinity())
	spec.Affinity.NodeAffinity = nil
}
