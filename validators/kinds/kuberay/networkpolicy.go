package kuberay

import (
	kuberayv1 "github.com/validatord/validatord/gen/validatord/kuberay/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	networkPolicyRule = report.Declare(report.Rule{
		ID: "kuberay.network-policy", Stage: report.Controller,
		Summary: "A network policy has rules only for a direction that its mode restricts, " +
			"and for groups that exist. The groups' names are then lower-case letters, digits and '-'.",
		Remedy:  "Change the mode, or remove the rules.",
		Example: "# RayCluster\nspec: {networkPolicy: {mode: DenyAllEgress, head: {ingressRules: [{}]}}}",
	})
	gateRule = report.Declare(report.Rule{
		ID: "kuberay.feature-gate",
		Summary: "No field needs a feature gate that is off by default. " +
			"An operator that lacks the gate makes no cluster at all.",
		Remedy:  "Switch the gate on in the operator, and then disable this rule.",
		Example: "# RayCluster\nspec: {networkPolicy: {mode: DenyAll}}",
	})
)

func warnOfGate(at report.Field, gate string) {
	at.Report(gateRule,
		"the operator makes no cluster unless its feature gate %s is on, and it is off by default", gate)
}

// trafficRules is the part of a network policy for the head, for all workers or for one group.
type trafficRules interface {
	GetIngressRules() []*kuberayv1.IngressRule
	GetEgressRules() []*kuberayv1.EgressRule
}

func (c *cluster) validateNetworkPolicy() {
	policy := c.spec.GetNetworkPolicy()
	if policy == nil {
		return
	}
	at := c.at.Child("networkPolicy")
	warnOfGate(at, "RayClusterNetworkPolicy")
	validateDirections(at.Child("head"), policy.GetMode(), policy.GetHead())
	validateDirections(at.Child("worker"), policy.GetMode(), policy.GetWorker())

	names, namesIntact := map[string]bool{}, true
	for _, g := range c.workers() {
		names[g.name] = true
		namesIntact = namesIntact && g.at.Child("groupName").Intact()
		if fault := label.DNSLabel.Fault(g.name); fault != "" {
			g.at.Child("groupName").Refuse(networkPolicyRule, label.DNSLabel.Mend(g.name),
				"the group's network policy is named after it, and %q %s", g.name, fault)
		}
	}
	for i, rules := range policy.GetWorkerGroups() {
		rulesAt := at.Child("workerGroups").Index(i)
		validateDirections(rulesAt, policy.GetMode(), rules)
		if name := rules.GetGroupName(); !names[name] && namesIntact {
			rulesAt.Child("groupName").Suggest(networkPolicyRule, report.NearestKey(at, name, names),
				"there is no worker group %q; mend the name, or remove these rules", name)
		}
	}
}

func validateDirections(at report.Field, mode string, rules trafficRules) {
	const open = "the mode %s leaves this direction open; write DenyAll, or remove these rules"
	if mode == "DenyAllEgress" && len(rules.GetIngressRules()) > 0 {
		at.Child("ingressRules").Report(networkPolicyRule, open, mode)
	}
	if mode == "DenyAllIngress" && len(rules.GetEgressRules()) > 0 {
		at.Child("egressRules").Report(networkPolicyRule, open, mode)
	}
}
