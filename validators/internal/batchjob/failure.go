package batchjob

import (
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var failureRule = report.Declare(report.Rule{
	ID: "job.failure-policy", Stage: report.Admission,
	Summary: "Each rule of a podFailurePolicy has a known action, and either pod conditions or rising exit codes.",
	Remedy:  "Mend what the message names. An exit code of 0 is never a failure.",
	Example: "# Job\n" +
		"spec: {podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [2, 1]}}]}}",
})

const (
	maxRules      = 20
	maxConditions = 20
	maxExitCodes  = 255
)

// validateCount reports a list that is too long, and returns whether it is short enough.
func validateCount(at report.Field, rule *report.Rule, count, most int) bool {
	if count > most {
		at.Report(rule, "the list has %d items; the most is %d", count, most)
	}
	return count <= most
}

func validateFailurePolicy(specAt report.Field, spec *kubev1.JobSpec) {
	at, rules := specAt.Child("podFailurePolicy").Child("rules"), spec.GetPodFailurePolicy().GetRules()
	if !validateCount(at, failureRule, len(rules), maxRules) {
		return
	}
	for i, rule := range rules {
		at := at.Index(i)
		action := rule.GetAction()
		at.Child("action").OneOf(failureRule, action, "FailJob", "FailIndex", "Ignore", "Count")
		if action == "FailIndex" && spec.BackoffLimitPerIndex == nil {
			specAt.Child("backoffLimitPerIndex").Report(failureRule, "the action FailIndex needs backoffLimitPerIndex")
		}
		codes, conditions := rule.GetOnExitCodes(), rule.GetOnPodConditions()
		if (codes != nil) == (len(conditions) > 0) {
			at.Report(failureRule, "a rule has either onExitCodes or onPodConditions; write one of the two")
		}
		if codes != nil {
			validateExitCodes(at.Child("onExitCodes"), codes)
			validateContainerName(specAt, at.Child("onExitCodes").Child("containerName"), spec, codes.ContainerName)
		}
		validateConditions(at.Child("onPodConditions"), conditions)
	}
}

func validateContainerName(specAt, at report.Field, spec *kubev1.JobSpec, name *string) {
	if name == nil {
		return
	}
	podSpec := spec.GetTemplate().GetSpec()
	var names []string
	for _, container := range slices.Concat(podSpec.GetContainers(), podSpec.GetInitContainers()) {
		names = append(names, container.GetName())
	}
	isMalformed := func(name string) bool { return label.DNSLabel.Fault(name) != "" }
	// A container that is missing or has a bad name is a mistake of its own.
	if slices.Contains(names, *name) || len(podSpec.GetContainers()) == 0 || slices.ContainsFunc(names, isMalformed) {
		return
	}
	if specAt.Child("template").Child("spec").Child("initContainers").Intact() {
		at.Suggest(failureRule, at.Nearest(*name, names), "the pod has no container %q; mend the name", *name)
	}
}

func validateExitCodes(at report.Field, codes *kubev1.PodFailurePolicyOnExitCodesRequirement) {
	at.Child("operator").OneOf(failureRule, codes.GetOperator(), "In", "NotIn")
	at, values := at.Child("values"), codes.GetValues()
	if len(values) == 0 {
		at.Report(failureRule, "there is no exit code; add one")
	}
	validateCount(at, failureRule, len(values), maxExitCodes)
	for i, code := range values {
		switch {
		case code == 0 && codes.GetOperator() == "In":
			at.Index(i).Report(failureRule, "0 is never a failure; remove it")
		case i > 0 && code <= values[i-1]:
			at.Index(i).Report(failureRule, "%d follows %d; list each code once, in rising order", code, values[i-1])
		}
	}
}

func validateConditions(at report.Field, conditions []*kubev1.PodFailurePolicyOnPodConditionsPattern) {
	validateCount(at, failureRule, len(conditions), maxConditions)
	for i, condition := range conditions {
		if fault := label.KeyFault(condition.GetType()); fault != "" {
			at.Index(i).Child("type").Report(failureRule, "the condition's type %q %s", condition.GetType(), fault)
		}
		if status := condition.GetStatus(); status != "" {
			at.Index(i).Child("status").OneOf(failureRule, status, "True", "False", "Unknown")
		}
	}
}
