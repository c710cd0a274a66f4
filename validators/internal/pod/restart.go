package pod

import (
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/report"
)

var restartRule = report.Declare(report.Rule{
	ID: "pod.container.restart", Stage: report.Launch,
	Summary: "A container's own restartPolicy is known. Its restartPolicyRules need one, and each has an action and " +
		"exit codes.",
	Remedy: "Write restartPolicy: Never, and rules such as {action: Restart, exitCodes: {operator: In, values: " +
		"[42]}}.",
	Example: "# PodSpec\ncontainers: [{name: app, image: app, restartPolicy: Sometimes}]",
})

const (
	maxRestartRules = 20
	maxExitCodes    = 255
)

func validateRestart(at report.Field, container *kubev1.Container, isInit bool) {
	sidecar := isInit && isSidecar(container)
	if container.RestartPolicy != nil && !sidecar {
		policyAt := Gated(at, "restartPolicy", kubeversion.ContainerRestartRules)
		policyAt.OneOf(restartRule, container.GetRestartPolicy(), "Always", "OnFailure", "Never")
	}
	rules := container.GetRestartPolicyRules()
	if len(rules) == 0 {
		return
	}
	rulesAt := Gated(at, "restartPolicyRules", kubeversion.ContainerRestartRules)
	switch {
	case sidecar:
		rulesAt.OnlyIn(kubeversion.RestartAllContainers.Not()).Report(restartRule,
			"a sidecar cannot have restart rules")
	case container.RestartPolicy == nil:
		policyAt := at.Child("restartPolicy").OnlyIn(kubeversion.ContainerRestartRules)
		policyAt.Report(restartRule, "restartPolicyRules needs the container's own restartPolicy; add one")
	}
	if len(rules) > maxRestartRules {
		rulesAt.Report(restartRule, "there are %d rules; the most is %d", len(rules), maxRestartRules)
	}
	for i, rule := range rules {
		validateRestartRule(rulesAt.Index(i), rule)
	}
}

func validateRestartRule(at report.Field, rule *kubev1.ContainerRestartRule) {
	const restartAll = "RestartAllContainers"
	at.Child("action").OneOf(restartRule, rule.GetAction(), "Restart", restartAll)
	if rule.GetAction() == restartAll {
		actionAt := at.Child("action").OnlyIn(kubeversion.RestartAllContainers.Not())
		actionAt.Report(restartRule, "there is no action %s yet; write Restart", restartAll)
	}
	at, codes := at.Child("exitCodes"), rule.GetExitCodes()
	if codes == nil {
		at.Report(restartRule, "a rule needs exitCodes; add them")
		return
	}
	at.Child("operator").OneOf(restartRule, codes.GetOperator(), "In", "NotIn")
	if count := len(codes.GetValues()); count > maxExitCodes {
		at.Child("values").Report(restartRule, "there are %d exit codes; the most is %d", count, maxExitCodes)
	}
}
