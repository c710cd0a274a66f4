package pod

import (
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

var spreadRule = report.Declare(report.Rule{
	ID: "pod.topology-spread", Stage: report.Launch,
	Summary: "A spread constraint has a skew of 1 or more, a topology key and known policies. minDomains needs " +
		"DoNotSchedule.",
	Remedy: "Write a value that the message allows.",
	Example: "# PodSpec\n" +
		"topologySpreadConstraints: [{maxSkew: 0, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]",
})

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
	c.validateLabelKeys(at, affinityRule, term, term.GetMismatchLabelKeys())
}

// keyedSelector is a selector to which the API server adds an expression for each listed key among the pod's labels.
type keyedSelector interface {
	GetLabelSelector() *kubev1.LabelSelector
	GetMatchLabelKeys() []string
}

func (c *checker) validateLabelKeys(at report.Field, rule *report.Rule, keyed keyedSelector, mismatch []string) {
	selector, match := keyed.GetLabelSelector(), keyed.GetMatchLabelKeys()
	if len(match)+len(mismatch) == 0 {
		return
	}
	if selector == nil {
		at.Child("labelSelector").Report(rule,
			"matchLabelKeys and mismatchLabelKeys add to a labelSelector; add one, even {}")
		return
	}
	mismatched := map[string]bool{}
	for i, key := range mismatch {
		label.ValidateKey(at.Child("mismatchLabelKeys").Index(i), key)
		mismatched[key] = true
	}
	written, added := map[string]int{}, map[string]int{}
	for _, r := range requirement.FromSelector(selector) {
		written[r.Key]++
	}
	for i, key := range match {
		if _, labelled := c.Labels[key]; labelled && !c.Admitted {
			added[key]++
		}
		const twice = "%q is already in the labelSelector; keep one"
		switch at := at.Child("matchLabelKeys").Index(i); {
		case !label.ValidateKey(at, key):
		case mismatched[key]:
			at.Report(rule, "%q is in mismatchLabelKeys too; keep one", key)
		case written[key] > 1:
			at.Report(rule, twice, key)
		case written[key]+added[key] > 1:
			at.In(c.podStage).Report(rule, twice, key)
		}
	}
}

func (c *checker) validateSpread(at report.Field, constraint *kubev1.TopologySpreadConstraint) {
	at.Child("maxSkew").AtLeast(spreadRule, int64(constraint.GetMaxSkew()), 1)
	at.Needs(spreadRule, "topologyKey", constraint.GetTopologyKey())
	action := constraint.GetWhenUnsatisfiable()
	at.Child("whenUnsatisfiable").OneOf(spreadRule, action, "DoNotSchedule", "ScheduleAnyway")
	if action == "ScheduleAnyway" {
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
	c.validateLabelKeys(at, spreadRule, constraint, nil)
}
