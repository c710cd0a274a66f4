package kuberay

import (
	kuberayv1 "github.com/validatord/validatord/gen/validatord/kuberay/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	jobClusterRule = report.Declare(report.Rule{
		ID: "kuberay.job.cluster", Stage: report.Controller,
		Summary: "A RayJob describes a cluster, or names one under the key ray.io/cluster of clusterSelector. " +
			"A job on a named cluster is not suspended, retried or run in SidecarMode.",
		Remedy:  "Add rayClusterSpec, or mend clusterSelector.",
		Example: "# RayJob\nspec: {rayClusterSpec: null}",
	})
	shutdownRule = report.Declare(report.Rule{
		ID: "kuberay.job.shutdown", Stage: report.Controller,
		Summary: "suspend and ttlSecondsAfterFinished need shutdownAfterJobFinishes.",
		Remedy:  "Set shutdownAfterJobFinishes: true.",
		Example: "# RayJob\nspec: {shutdownAfterJobFinishes: false}",
	})
	modeRule = report.Declare(report.Rule{
		ID: "kuberay.job.mode", Stage: report.Controller,
		Summary: "A job has only the fields that its submissionMode allows. " +
			"SidecarMode has no submitter to configure, and InteractiveMode has no retries.",
		Remedy:  "Remove the field, or use K8sJobMode.",
		Example: "# RayJob\nspec: {submissionMode: InteractiveMode}",
	})
	unknownModeRule = report.Declare(report.Rule{
		ID:      "kuberay.job.unknown-mode",
		Summary: "submissionMode is one that the operator knows. With any other, the job is never submitted.",
		Remedy:  "Write K8sJobMode, HTTPMode, InteractiveMode or SidecarMode.",
		Example: "# RayJob\nspec: {submissionMode: K8sJob}",
	})
)

// The ways to submit a job.
const (
	kubernetesJobMode = "K8sJobMode"
	httpMode          = "HTTPMode"
	interactiveMode   = "InteractiveMode"
	sidecarMode       = "SidecarMode"
)

const clusterSelectorKey = "ray.io/cluster"

// job holds what the rules of one RayJob share.
type job struct {
	owner
	spec *kuberayv1.RayJobSpec
	at   report.Field
	// mode is empty if submissionMode was refused.
	mode string
	// cluster is nil if the job describes none.
	cluster *cluster
}

func validateRayJob(in kind.Input[*kuberayv1.RayJob]) kind.Facts {
	spec, previous := pod.OrEmpty(in.Object.GetSpec()), in.Previous.GetSpec()
	j := job{owner: newOwner(in.Root, rayJob, in.Object.GetMetadata()), spec: spec, at: in.Root.Child("spec")}
	validateManager(j.at, spec.ManagedBy, previous.GetManagedBy())
	j.readMode()
	if spec.RayClusterSpec != nil {
		j.cluster = newCluster(j.owner, j.at.Child("rayClusterSpec"), spec.GetRayClusterSpec())
		j.cluster.submitsFromHead = j.mode == sidecarMode
		j.cluster.validate(previous.GetRayClusterSpec())
	}
	j.validateClusterChoice()
	j.validateMode()
	j.validateLifetime()
	j.validateDeletion()
	j.validateMetadata()
	j.warnOfEntrypoint()
	envAt := j.at.Child("runtimeEnvYAML")
	warnOfRuntimeEnv(envAt, readEmbedded(envAt, spec.GetRuntimeEnvYaml(), in.Limits))

	facts := kind.Facts{Deferred: spec.GetSuspend() || spec.GetRayClusterSpec().GetSuspend()}
	if j.makesCluster() {
		facts.Roles, facts.RayGroups = j.cluster.launch(), j.cluster.nodes
	}
	j.warnOfEntrypointResources()
	if j.mode == kubernetesJobMode {
		facts.Roles = append(facts.Roles, j.validateSubmitter())
	}
	return facts
}

func (j *job) selectsCluster() bool { return len(j.spec.GetClusterSelector()) > 0 }

// makesCluster is false if the job has a selector too: the operator then checks the spec, and makes nothing of it.
func (j *job) makesCluster() bool { return j.cluster != nil && !j.selectsCluster() }

func (j *job) readMode() {
	at, mode := j.at.Child("submissionMode"), j.spec.GetSubmissionMode()
	switch {
	case !at.Intact():
	case mode == "":
		// The operator's first update leaves the field out, and it then gets the default.
		j.mode = kubernetesJobMode
	case j.selectsCluster() || label.ValueFault(mode) == "":
		at.OneOf(unknownModeRule, mode, kubernetesJobMode, httpMode, interactiveMode, sidecarMode)
		j.mode = mode
	default:
		// The mode is a label of the cluster, which is therefore refused.
		at.In(report.Launch).OneOf(modeRule, mode, kubernetesJobMode, httpMode, interactiveMode, sidecarMode)
	}
}

func (j *job) validateClusterChoice() {
	at := j.at.Child("clusterSelector")
	if !j.selectsCluster() {
		if j.cluster == nil && at.Intact() {
			j.at.Child("rayClusterSpec").Report(jobClusterRule,
				"the job has no cluster; add rayClusterSpec, or name one in clusterSelector")
		}
		return
	}
	if j.spec.GetClusterSelector()[clusterSelectorKey] == "" {
		at.Report(jobClusterRule,
			"the operator reads only the key %s here; give it the cluster's name", clusterSelectorKey)
	}
	const excluded = "a job with clusterSelector cannot %s; remove one of the two"
	if j.spec.GetSuspend() {
		j.at.Child("suspend").Refuse(jobClusterRule, "", excluded, "be suspended")
	}
	if j.spec.GetBackoffLimit() > 0 {
		j.at.Child("backoffLimit").Refuse(jobClusterRule, "", excluded, "be retried")
	}
	if j.mode == sidecarMode {
		j.at.Child("submissionMode").Report(jobClusterRule, excluded, "run in SidecarMode")
	}
}

func (j *job) validateMode() {
	if j.mode == interactiveMode && j.spec.GetBackoffLimit() > 0 {
		j.at.Child("backoffLimit").Report(modeRule, "a job in InteractiveMode cannot be retried; remove this")
	}
	if j.mode != sidecarMode {
		return
	}
	const unused = "in SidecarMode the submitter runs in the head's pod, and cannot be configured; remove this"
	if j.spec.SubmitterPodTemplate != nil {
		j.at.Child("submitterPodTemplate").Report(modeRule, unused)
	}
	if j.spec.SubmitterConfig != nil {
		j.at.Child("submitterConfig").Report(modeRule, unused)
	}
	if j.cluster != nil {
		j.cluster.head().refuseRestarts("in SidecarMode")
	}
}

func (j *job) validateLifetime() {
	ttl := j.spec.GetTtlSecondsAfterFinished()
	j.at.Child("ttlSecondsAfterFinished").AtLeast(rangeRule, int64(ttl), 0)
	j.at.Child("backoffLimit").AtLeast(rangeRule, int64(j.spec.GetBackoffLimit()), 0)
	if j.spec.ActiveDeadlineSeconds != nil {
		j.at.Child("activeDeadlineSeconds").AtLeast(rangeRule, int64(j.spec.GetActiveDeadlineSeconds()), 1)
	}
	if j.spec.GetShutdownAfterJobFinishes() || !j.at.Child("shutdownAfterJobFinishes").Intact() {
		return
	}
	const needs = "the operator fails a job that has this without shutdownAfterJobFinishes: true; set that too"
	if ttl > 0 {
		j.at.Child("ttlSecondsAfterFinished").Report(shutdownRule, needs)
	}
	if j.spec.GetSuspend() {
		j.at.Child("suspend").Report(shutdownRule, needs)
	}
}
