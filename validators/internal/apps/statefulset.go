package apps

import (
	"cmp"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	nameRule = report.Declare(report.Rule{
		ID: "statefulset.name", Stage: report.Launch,
		Summary: "A StatefulSet's name and serviceName have no dots, and the name leaves room for a hash in a label.",
		Remedy:  "Use at most 52 lower-case letters, digits and '-'.",
		Example: "# StatefulSet\nmetadata: {name: store.v2}",
	})
	policyRule = report.Declare(report.Rule{
		ID: "statefulset.policy", Stage: report.Admission,
		Summary: "A StatefulSet's policies for managing pods and for keeping claims have known values.",
		Remedy:  "Write one of the values that the message lists.",
		Example: "# StatefulSet\nspec: {podManagementPolicy: Ordered}",
	})
)

const (
	// Each pod is labelled with NAME-HASH. The hash has 10 characters for most templates, and next to never under 7.
	maxSafeName  = 52
	maxLuckyName = 55
)

// StatefulSet is a StatefulSet as it is sent to the API server.
type StatefulSet struct {
	Name string
	// NameAt is the field that the name is made from.
	NameAt report.Field
	Spec   *kubev1.StatefulSetSpec
}

// ValidateStatefulSet checks a StatefulSet that the API server sees at the given stage, with its pods and claims.
// at is the field of its spec. The caller gives the role its name and its field.
func ValidateStatefulSet(at report.Field, stage report.Stage, set StatefulSet) pod.Role {
	at = at.In(stage)
	spec := pod.OrEmpty(set.Spec)
	validateName(set.NameAt.In(stage), set.Name)
	if name := spec.GetServiceName(); name != "" {
		label.DNSLabel.Validate(at.Child("serviceName"), nameRule, name)
	}
	NotNegative(at, "replicas", spec.GetReplicas())
	NotNegative(at, "minReadySeconds", spec.GetMinReadySeconds())
	NotNegative(at.Child("ordinals"), "start", spec.GetOrdinals().GetStart())
	validatePolicies(at, spec)
	validateUpdateStrategy(at.Child("updateStrategy"), spec.GetUpdateStrategy())
	validateClaimTemplates(at.Child("volumeClaimTemplates"), spec)

	first := derivePod(at, set.Name, spec)
	ValidateSelector(at, spec.GetSelector(), spec.GetTemplate().GetMetadata().GetLabels())
	ValidateLongRunning(at, stage, first)
	return pod.Role{Count: Replicas(spec.Replicas), Pod: first}
}

func validateName(at report.Field, name string) {
	const advice = "the StatefulSet's name %q has %d characters, and a label of its pods adds a hash; use at most %d"
	switch fault := label.DNSLabel.Fault(name); {
	case fault != "":
		at.Suggest(nameRule, label.DNSLabel.Mend(name), "the StatefulSet's name %q %s", name, fault)
	case len(name) > maxLuckyName:
		at.In(report.Launch).Report(nameRule, advice, name, len(name), maxSafeName)
	case len(name) > maxSafeName:
		at.Lenient().Report(nameRule, advice, name, len(name), maxSafeName)
	}
}

func validatePolicies(at report.Field, spec *kubev1.StatefulSetSpec) {
	if policy := spec.GetPodManagementPolicy(); policy != "" {
		at.Child("podManagementPolicy").OneOf(policyRule, policy, "OrderedReady", "Parallel")
	}
	if retention := spec.GetPersistentVolumeClaimRetentionPolicy(); retention != nil {
		at := at.Child("persistentVolumeClaimRetentionPolicy")
		at.Child("whenDeleted").OneOf(policyRule, cmp.Or(retention.GetWhenDeleted(), "Retain"), "Retain", "Delete")
		at.Child("whenScaled").OneOf(policyRule, cmp.Or(retention.GetWhenScaled(), "Retain"), "Retain", "Delete")
	}
}

func validateUpdateStrategy(at report.Field, strategy *kubev1.StatefulSetUpdateStrategy) {
	kind, rolling := cmp.Or(strategy.GetType(), RollingUpdate), strategy.GetRollingUpdate()
	known := at.Child("type").OneOf(RolloutRule, kind, RollingUpdate, "OnDelete")
	if !known || rolling == nil {
		return
	}
	at = at.Child("rollingUpdate")
	if kind != RollingUpdate {
		at.Report(RolloutRule, "type %s has no rolling update; remove one of the two", kind)
		return
	}
	NotNegative(at, "partition", rolling.GetPartition())
	if rolling.MaxUnavailable == nil {
		return
	}
	at = at.Child("maxUnavailable").OnlyIn(kubeversion.StatefulSetMaxUnavailable)
	if isZero, _ := ValidateShare(at, rolling.GetMaxUnavailable()); isZero {
		at.Report(RolloutRule, "with 0, no pod could ever be replaced; write 1 or more")
	}
}
