package pod

import (
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

var (
	tolerationRule = report.Declare(report.Rule{
		ID: "pod.toleration", Stage: report.Launch,
		Summary: "A toleration is Equal with a key, or Exists with no value. Its effect is known, and only NoExecute has tolerationSeconds.",
		Remedy:  "Write operator: Equal to match a value, or remove the value.",
		Example: "# PodSpec\ntolerations: [{key: gpu, operator: Exists, value: 'true'}]",
	})
	affinityRule = report.Declare(report.Rule{
		ID: "pod.affinity", Stage: report.Launch,
		Summary: "Required node affinity has a term, weights are from 1 to 100, and a pod affinity term has a topology key and consistent label keys.",
		Remedy:  "Fill in what the message names.",
		Example: "# PodSpec\naffinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: []}}}",
	})
	spreadRule = report.Declare(report.Rule{
		ID: "pod.topology-spread", Stage: report.Launch,
		Summary: "A spread constraint has a skew of 1 or more, a topology key and known policies. minDomains needs DoNotSchedule.",
		Remedy:  "Write a value that the message allows.",
		Example: "# PodSpec\ntopologySpreadConstraints: [{maxSkew: 0, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]",
	})
	contradictionRule = report.Declare(report.Rule{
		ID:      "pod.node-selector.contradiction",
		Summary: "Some node can meet both the node selector and a term of the required affinity.",
		Remedy:  "Both must hold: remove one, or make them agree.",
		Example: "# PodSpec\nnodeSelector: {zone: a}\naffinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {\n" +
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
	return spec.GetAffinity().GetNodeAffinity().GetRequiredDuringSchedulingIgnoredDuringExecution().GetNodeSelectorTerms()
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
	seen := map[string]bool{}
	for i, constraint := range c.Spec.GetTopologySpreadConstraints() {
		at := c.at.Child("topologySpreadConstraints").Index(i)
		c.validateSpread(at, constraint)
		once(at.Child("topologyKey"), spreadRule, seen, constraint.GetTopologyKey()+" with "+constraint.GetWhenUnsatisfiable())
	}
}

func validateToleration(at report.Field, toleration *kubev1.Toleration) {
	key, operator, effect := toleration.GetKey(), toleration.GetOperator(), toleration.GetEffect()
	if key != "" {
		label.ValidateKey(at.Child("key"), key)
	}
	switch {
	case operator != "" && !at.Child("operator").OneOf(tolerationRule, operator, "Equal", "Exists"):
	case operator == "Exists" && toleration.GetValue() != "":
		at.Child("value").Report(tolerationRule, "Exists takes no value; remove %q, or write operator: Equal", toleration.GetValue())
	case operator != "Exists" && key == "" && at.Intact():
		at.Child("key").Report(tolerationRule, "there is no key; add one, or write operator: Exists to tolerate every taint")
	default:
		label.ValidateValue(at.Child("value"), toleration.GetValue())
	}
	if (effect == "" || at.Child("effect").OneOf(tolerationRule, effect, Effects...)) && toleration.TolerationSeconds != nil && effect != "NoExecute" {
		at.Child("effect").Suggest(tolerationRule, "NoExecute", "tolerationSeconds needs effect NoExecute; write that, or remove the seconds")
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
			if value, selected := c.Spec.GetNodeSelector()[condition.Key]; selected && !condition.Has(value) {
				clashes, key = clashes+1, condition.Key
				break
			}
		}
	}
	if clashes > 0 && clashes == len(terms) && at.Valid() {
		c.at.Child("nodeSelector").Key(key).Report(contradictionRule,
			"the required node affinity rules out %s, so no node can run this pod", requirement.Has(c.Spec.GetNodeSelector(), key))
	}
}

// Terms is pod affinity or anti-affinity.
type Terms interface {
	GetRequiredDuringSchedulingIgnoredDuringExecution() []*kubev1.PodAffinityTerm
	GetPreferredDuringSchedulingIgnoredDuringExecution() []*kubev1.WeightedPodAffinityTerm
}

func (c *checker) validatePodAffinity(at report.Field, affinity Terms) {
	for i, term := range affinity.GetRequiredDuringSchedulingIgnoredDuringExecution() {
		c.validatePodTerm(at.Child(required).Index(i), term)
	}
	for i, term := range affinity.GetPreferredDuringSchedulingIgnoredDuringExecution() {
		at := at.Child(preferred).Index(i)
		at.Child("weight").Within(affinityRule, int64(term.GetWeight()), 1, maxWeight)
		c.validatePodTerm(at.Child("podAffinityTerm"), term.GetPodAffinityTerm())
	}
}

func (c *checker) validatePodTerm(at report.Field, term *kubev1.PodAffinityTerm) {
	requirement.ValidateSelector(at.Child("labelSelector"), term.GetLabelSelector())
	requirement.ValidateSelector(at.Child("namespaceSelector"), term.GetNamespaceSelector())
	for i, namespace := range term.GetNamespaces() {
		label.DNSLabel.Validate(at.Child("namespaces").Index(i), affinityRule, namespace)
	}
	if at.Needs(affinityRule, "topologyKey", term.GetTopologyKey()) {
		label.ValidateKey(at.Child("topologyKey"), term.GetTopologyKey())
	}
	c.validateLabelKeys(at, affinityRule, term.GetLabelSelector(), term.GetMatchLabelKeys(), term.GetMismatchLabelKeys())
}

func (c *checker) validateLabelKeys(at report.Field, rule *report.Rule, selector *kubev1.LabelSelector, match, mismatch []string) {
	if len(match)+len(mismatch) == 0 {
		return
	}
	if selector == nil {
		at.Child("labelSelector").Report(rule, "matchLabelKeys and mismatchLabelKeys add to a labelSelector; add one, even {}")
		return
	}
	mismatched := map[string]bool{}
	for i, key := range mismatch {
		label.ValidateKey(at.Child("mismatchLabelKeys").Index(i), key)
		mismatched[key] = true
	}
	// The API server adds an expression for each key that the pod has as a label, and then refuses a key that is used twice.
	uses := map[string]int{}
	for _, r := range requirement.FromSelector(selector) {
		uses[r.Key]++
	}
	for _, key := range slices.Concat(match, mismatch) {
		if _, labelled := c.Labels[key]; labelled {
			uses[key]++
		}
	}
	for i, key := range match {
		switch at := at.Child("matchLabelKeys").Index(i); {
		case !label.ValidateKey(at, key):
		case mismatched[key]:
			at.Report(rule, "%q is in mismatchLabelKeys too; keep one", key)
		case uses[key] > 1:
			at.Report(rule, "%q is already in the labelSelector; keep one", key)
		}
	}
}

func (c *checker) validateSpread(at report.Field, constraint *kubev1.TopologySpreadConstraint) {
	at.Child("maxSkew").AtLeast(spreadRule, int64(constraint.GetMaxSkew()), 1)
	at.Needs(spreadRule, "topologyKey", constraint.GetTopologyKey())
	action := constraint.GetWhenUnsatisfiable()
	if at.Child("whenUnsatisfiable").OneOf(spreadRule, action, "DoNotSchedule", "ScheduleAnyway") && action != "DoNotSchedule" {
		forbid(at, spreadRule, "with ScheduleAnyway", choice{"minDomains", constraint.MinDomains != nil})
	} else if constraint.MinDomains != nil {
		at.Child("minDomains").AtLeast(spreadRule, int64(constraint.GetMinDomains()), 1)
	}
	if constraint.NodeAffinityPolicy != nil {
		at.Child("nodeAffinityPolicy").OneOf(spreadRule, constraint.GetNodeAffinityPolicy(), "Honor", "Ignore")
	}
	if constraint.NodeTaintsPolicy != nil {
		at.Child("nodeTaintsPolicy").OneOf(spreadRule, constraint.GetNodeTaintsPolicy(), "Honor", "Ignore")
	}
	requirement.ValidateSelector(at.Child("labelSelector"), constraint.GetLabelSelector())
	c.validateLabelKeys(at, spreadRule, constraint.GetLabelSelector(), constraint.GetMatchLabelKeys(), nil)
}
