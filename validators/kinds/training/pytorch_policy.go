package training

import (
	"strconv"

	"github.com/validatord/validatord/validators/internal/report"
)

var (
	pytorchNoPodsRule = report.Declare(report.Rule{
		ID:      "pytorch.no-pods",
		Summary: "A PyTorchJob has a Master or a Worker. With neither it is accepted, and never runs or ends.",
		Remedy:  "Add a role under pytorchReplicaSpecs.",
		Example: "# PyTorchJob\nspec: {pytorchReplicaSpecs: {Master: null, Worker: null}}",
	})
	pytorchRunPolicyRule = report.Declare(report.Rule{
		ID: "pytorch.run-policy",
		Summary: "The runPolicy lets the job run: its deadline is positive, its backoff limit and time to live " +
			"are not " +
			"negative, its cleanPodPolicy is known, and its gang is no larger than the job.",
		Remedy:  "Write a value that the message allows, or leave the field out.",
		Example: "# PyTorchJob\nspec: {runPolicy: {cleanPodPolicy: none}}",
	})
)

// warnOfRunPolicy reports values that the operator takes without a check, and that then stop the job or lose its logs.
func (j *pytorchJob) warnOfRunPolicy() {
	if len(j.spec.GetPytorchReplicaSpecs()) == 0 {
		j.replicasAt.Report(pytorchNoPodsRule, "the job has no role, so it runs no pod; add a Master or a Worker")
	}
	policy, at := j.spec.GetRunPolicy(), j.at.Child("runPolicy")
	if policy == nil {
		return
	}
	if policy.CleanPodPolicy != nil {
		at.Child("cleanPodPolicy").OneOf(pytorchRunPolicyRule, policy.GetCleanPodPolicy(), "None", "Running", "All")
	}
	if policy.ActiveDeadlineSeconds != nil && policy.GetActiveDeadlineSeconds() < 1 {
		at.Child("activeDeadlineSeconds").Report(pytorchRunPolicyRule,
			"with %d seconds, the job fails as it starts; for no deadline, remove the field",
			policy.GetActiveDeadlineSeconds())
	}
	if policy.GetBackoffLimit() < 0 {
		at.Child("backoffLimit").Report(pytorchRunPolicyRule,
			"with a negative limit, the job fails before it has a pod; for no limit, remove the field")
	}
	if policy.GetTtlSecondsAfterFinished() < 0 {
		at.Child("ttlSecondsAfterFinished").Report(pytorchRunPolicyRule,
			"with a negative time, the job is deleted as it ends; to keep it, remove the field")
	}
	gang, nodes := policy.GetSchedulingPolicy().GetMinAvailable(), j.nodes()
	if int64(gang) > nodes && nodes > 0 && j.replicasAt.Intact() {
		at.Child("schedulingPolicy").Child("minAvailable").Suggest(pytorchRunPolicyRule, strconv.FormatInt(nodes, 10),
			"the gang waits for %d pods, and the job has %d, so nothing starts", gang, nodes)
	}
}
