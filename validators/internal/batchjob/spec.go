package batchjob

import (
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/apps"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	restartRule = report.Declare(report.Rule{
		ID: "job.restart-policy", Stage: report.Admission,
		Summary: "A Job's pods have restartPolicy OnFailure or Never. With a podFailurePolicy it is Never.",
		Remedy:  "Write restartPolicy: Never in the template. Left out, it is Always.",
		Example: "# Job\nspec: {template: {spec: {restartPolicy: null}}}",
	})
	indexedRule = report.Declare(report.Rule{
		ID: "job.indexed", Stage: report.Admission,
		Summary: "Limits for each index and a success policy need an Indexed Job, which has completions and a " +
			"bounded size.",
		Remedy:  "Write completionMode: Indexed with completions, or remove the field.",
		Example: "# Job\nspec: {completionMode: NonIndexed}",
	})
	settingRule = report.Declare(report.Rule{
		ID: "job.setting", Stage: report.Admission,
		Summary: "A Job's podReplacementPolicy is known, and managedBy is a path under a domain.",
		Remedy:  "Write a value that the message allows, or remove the field.",
		Example: "# Job\nspec: {managedBy: kueue}",
	})
)

const (
	// maxIndexes bounds an Indexed Job's parallelism and its failed indexes.
	maxIndexes = 100_000
	// maxIndexesOfHugeJob takes its place when more completions than that each have a backoff limit.
	maxIndexesOfHugeJob = 10_000
	maxManagerLength    = 63
)

func isIndexed(spec *kubev1.JobSpec) bool { return spec.GetCompletionMode() == "Indexed" }

func (j Job) validateSpec(at report.Field, stage report.Stage) pod.Role {
	at = at.In(stage)
	spec := j.Spec
	apps.NotNegative(at, "parallelism", spec.GetParallelism())
	apps.NotNegative(at, "completions", spec.GetCompletions())
	apps.NotNegative(at, "activeDeadlineSeconds", spec.GetActiveDeadlineSeconds())
	apps.NotNegative(at, "backoffLimit", spec.GetBackoffLimit())
	apps.NotNegative(at, "ttlSecondsAfterFinished", spec.GetTtlSecondsAfterFinished())
	apps.NotNegative(at, "backoffLimitPerIndex", spec.GetBackoffLimitPerIndex())
	apps.NotNegative(at, "maxFailedIndexes", spec.GetMaxFailedIndexes())
	validateCompletionMode(at, spec)
	if spec.ManagedBy != nil {
		ValidateManager(at.Child("managedBy"), settingRule, spec.GetManagedBy())
	}
	if spec.Scheduling != nil {
		pod.Gated(at, "scheduling", kubeversion.Gated)
	}
	if spec.PodFailurePolicy != nil {
		validateFailurePolicy(at, spec)
	}
	validateReplacementPolicy(at.Child("podReplacementPolicy"), spec)
	validateRestartPolicy(at.Child("template").Child("spec").Child("restartPolicy"), spec)

	derived := j.derivePod()
	pod.ValidateTemplate(at.Child("template"), stage, derived)
	return pod.Role{Count: PodsAtOnce(spec), Pod: derived}
}

func validateCompletionMode(at report.Field, spec *kubev1.JobSpec) {
	modeAt := at.Child("completionMode")
	switch {
	case isIndexed(spec):
		validateIndexed(at, spec)
	case spec.CompletionMode != nil && spec.GetCompletionMode() != "NonIndexed":
		modeAt.OneOf(indexedRule, spec.GetCompletionMode(), "NonIndexed", "Indexed")
	case spec.BackoffLimitPerIndex != nil:
		modeAt.Suggest(indexedRule, "Indexed", "backoffLimitPerIndex needs completionMode: Indexed")
	case spec.MaxFailedIndexes != nil:
		modeAt.Suggest(indexedRule, "Indexed", "maxFailedIndexes needs completionMode: Indexed")
	case spec.SuccessPolicy != nil:
		modeAt.Suggest(indexedRule, "Indexed", "successPolicy needs completionMode: Indexed")
	}
}

func validateIndexed(at report.Field, spec *kubev1.JobSpec) {
	if spec.Completions == nil {
		at.Child("completions").Report(indexedRule, "an Indexed Job needs completions, the number of its indexes")
		return
	}
	completions := spec.GetCompletions()
	if completions < 0 || !at.Child("completions").Intact() {
		return
	}
	most := int32(maxIndexes)
	if completions > maxIndexes && spec.BackoffLimitPerIndex != nil {
		most = maxIndexesOfHugeJob
		if spec.MaxFailedIndexes == nil {
			at.Child("maxFailedIndexes").Report(indexedRule,
				"with over %d completions, backoffLimitPerIndex needs maxFailedIndexes; add it", maxIndexes)
		}
	}
	if count := spec.GetParallelism(); count > most {
		at.Child("parallelism").Report(indexedRule, "%d is too high for this Indexed Job; the most is %d", count, most)
	}
	if spec.MaxFailedIndexes != nil && spec.BackoffLimitPerIndex == nil {
		at.Child("backoffLimitPerIndex").Report(indexedRule, "maxFailedIndexes needs backoffLimitPerIndex; add it")
	}
	if count, most := spec.GetMaxFailedIndexes(), min(most, completions); count > most {
		at.Child("maxFailedIndexes").Report(indexedRule,
			"%d is too high for a Job of %d completions; the most is %d", count, completions, most)
	}
	if spec.SuccessPolicy != nil {
		validateSuccessPolicy(at.Child("successPolicy"), spec.GetSuccessPolicy(), completions)
	}
}

// ValidateManager checks a managedBy under the given rule.
func ValidateManager(at report.Field, rule *report.Rule, manager string) {
	domain, path, _ := strings.Cut(manager, "/")
	isOutsidePath := func(r rune) bool {
		return r > '~' || !label.IsAlphanumeric(byte(r)) && !strings.ContainsRune("/-._~%!$&'()*+,;=:", r)
	}
	switch {
	case label.Subdomain.Fault(domain) != "" || path == "" || strings.ContainsFunc(path, isOutsidePath):
		at.Report(rule, "%q is not a path under a domain; write one such as kueue.x-k8s.io/multikueue", manager)
	case len(manager) > maxManagerLength:
		at.Report(rule, "%q has %d characters; the most is %d", manager, len(manager), maxManagerLength)
	}
}

func validateReplacementPolicy(at report.Field, spec *kubev1.JobSpec) {
	if spec.PodReplacementPolicy == nil {
		return
	}
	policy := spec.GetPodReplacementPolicy()
	known := at.OneOf(settingRule, policy, "Failed", "TerminatingOrFailed")
	if known && policy != "Failed" && spec.PodFailurePolicy != nil {
		at.Suggest(settingRule, "Failed",
			"a podFailurePolicy must see each pod fail before it is replaced; write Failed")
	}
}

// validateRestartPolicy refuses a wrong policy, so that the pod's own rule does not report it again.
func validateRestartPolicy(at report.Field, spec *kubev1.JobSpec) {
	switch policy := spec.GetTemplate().GetSpec().GetRestartPolicy(); {
	case policy == "Never", policy == "OnFailure" && spec.PodFailurePolicy == nil:
	case policy == "":
		at.Refuse(restartRule, "Never",
			"left out, restartPolicy is Always, which a Job cannot have; write Never or OnFailure")
	case spec.PodFailurePolicy != nil:
		at.CertainIfCase(policy, "Never").Refuse(restartRule, "Never",
			"%q is not allowed with a podFailurePolicy; write Never", policy)
	default:
		meant := at.Nearest(policy, []string{"Never", "OnFailure"})
		at.CertainIfCase(policy, meant).Refuse(restartRule, meant,
			"%q is not allowed in a Job; write Never or OnFailure", policy)
	}
}
