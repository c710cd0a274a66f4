package pod

import (
	"cmp"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

var (
	tolerationRule = report.Declare(report.Rule{
		ID: "pod.toleration", Stage: report.Launch,
		Summary: "A toleration is Equal with a key, or Exists with no value. Its effect is known, and only NoExecute " +
			"has tolerationSeconds.",
		Remedy:  "Write operator: Equal to match a value, or remove the value.",
		Example: "# PodSpec\ntolerations: [{key: gpu, operator: Exists, value: 'true'}]",
	})
	affinityRule = report.Declare(report.Rule{
		ID: "pod.affinity", Stage: report.Launch,
		Summary: "Required node affinity has a term, weights are from 1 to 100, and a pod affinity term has a " +
			"topology key and consistent label keys.",
		Remedy: "Fill in what the message names.",
		Example: "# PodSpec\n" +
			"affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: []}}}",
	})
	contradictionRule = report.Declare(report.Rule{
		ID:      "pod.node-selector.contradiction",
		Summary: "Some node can meet both the node selector and a term of the required affinity.",
		Remedy:  "Both must hold: remove one, or make them agree.",
		Example: "# PodSpec\nnodeSelector: {zone: a}\n" +
			"affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {\n" +
			"  nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [b]}]}]}}}",
	})
)

const (
	required  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferred = "preferredDuringSchedulingIgnoredDuringExecution"
	maxWeight = 100
)

// Effects are those that a taint can have.
var Effects = []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}

// RequiredTerms returns the node affinity terms of which one must hold. With none, any node will do.
func RequiredTerms(spec *kubev1.PodSpec) []*kubev1.NodeSelectorTerm {
	affinity := spec.GetAffinity().GetNodeAffinity()
	return affinity.GetRequiredDuringSchedulingIgnoredDuringExecution().GetNodeSelectorTerms()
}

func (c *checker) validateScheduling() {
	label.Validate(c.at.Child("nodeSelector"), c.Spec.GetNodeSelector())
	for i, toleration := range c.Spec.GetTolerations() {
		validateToleration(c.at.Child("tolerations").Index(i), toleration)
	}
	if affinity := c.Spec.GetAffinity(); affinity != nil {
		at := c.at.Child("affinity")
		c.validateNodeAffinity(at.Child("nodeAffinity"), affinity.GetNodeAffinity())
		c.validatePodAffinity(at.Child("podAffinity"), affinity.GetPodAffinity())
		c.validatePodAffinity(at.Child("podAntiAffinity"), affinity.GetPodAntiAffinity())
	}
	seen := taken{}
	for i, constraint := range c.Spec.GetTopologySpreadConstraints() {
		at := c.at.Child("topologySpreadConstraints").Index(i)
		c.validateSpread(at, constraint)
		pair := constraint.GetTopologyKey() + " with " + constraint.GetWhenUnsatisfiable()
		seen.add(at.Child("topologyKey"), spreadRule, pair)
	}
}

func validateToleration(at report.Field, toleration *kubev1.Toleration) {
	key, value, effect := toleration.GetKey(), toleration.GetValue(), toleration.GetEffect()
	if key != "" {
		label.ValidateKey(at.Child("key"), key)
	}
	switch operator := cmp.Or(toleration.GetOperator(), "Equal"); {
	case operator != "Equal" && operator != "Exists":
		at.Child("operator").OneOf(tolerationRule, operator, "Equal", "Exists")
	case operator == "Exists" && value != "":
		at.Child("value").Report(tolerationRule, "Exists takes no value; remove %q, or write operator: Equal", value)
	case operator == "Equal" && key == "" && at.Intact():
		at.Child("key").Report(tolerationRule,
			"there is no key; add one, or write operator: Exists to tolerate every taint")
	default:
		label.ValidateValue(at.Child("value"), value)
	}
	known := effect == "" || at.Child("effect").OneOf(tolerationRule, effect, Effects...)
	if known && toleration.TolerationSeconds != nil && effect != "NoExecute" {
		at.Child("effect").Suggest(tolerationRule, "NoExecute",
			"tolerationSeconds needs effect NoExecute; write that, or remove the seconds")
	}
}

func (c *checker) validateNodeAffinity(at report.Field, affinity *kubev1.NodeAffinity) {
	for i, term := range affinity.GetPreferredDuringSchedulingIgnoredDuringExecution() {
		at := at.Child(preferred).Index(i)
		at.Child("weight").Within(affinityRule, int64(term.GetWeight()), 1, maxWeight)
		requirement.ValidateTerm(at.Child("preference"), term.GetPreference(), false)
	}
	if affinity.GetRequiredDuringSchedulingIgnoredDuringExecution() == nil {
		return
	}
	at = at.Child(required).Child("nodeSelectorTerms")
	terms := RequiredTerms(c.Spec)
	if len(terms) == 0 {
		at.Report(affinityRule, "there is no term; add one, or remove %s", required)
	}
	clashes, key := 0, ""
	for i, term := range terms {
		requirement.ValidateTerm(at.Index(i), term, true)
		conditions := requirement.Combine(requirement.FromExpressions(term.GetMatchExpressions()))
		requirement.WarnOfContradiction(at.Index(i), conditions)
		for _, condition := range conditions {
			value, selected := c.Spec.GetNodeSelector()[condition.Key]
			if selected && !condition.Has(value) {
				clashes, key = clashes+1, condition.Key
				break
			}
		}
	}
	if clashes > 0 && clashes == len(terms) && at.Valid() {
		c.at.Child("nodeSelector").Key(key).Report(contradictionRule,
			"the required node affinity rules out %s, so no node can run this pod",
			requirement.Has(c.Spec.GetNodeSelector(), key))
	}
}
