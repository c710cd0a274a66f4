package training

import (
	"slices"

	"google.golang.org/protobuf/proto"

	jobsetv1 "github.com/validatord/validatord/gen/validatord/jobset/v1"
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	fixedPolicyRule = report.Declare(report.Rule{
		ID: "jobset.immutable-policy", Stage: report.Admission, InCRD: true,
		Summary: "A JobSet's network and its success, failure, startup and volume claim policies do not change.",
		Remedy:  "Delete the JobSet, and create it again.",
		Example: "# JobSet update\nspec: {failurePolicy: {maxRestarts: 5}}",
	})
	fixedJobsRule = report.Declare(report.Rule{
		ID: "jobset.immutable", Stage: report.Admission,
		Summary: "A JobSet's managedBy and replicatedJobs do not change. While it is suspended, its pods' labels, " +
			"annotations, nodeSelector, tolerations and schedulingGates may.",
		Remedy:  "Delete the JobSet, and create it again.",
		Example: "# JobSet update\nspec: {managedBy: kueue.x-k8s.io/multikueue}",
	})
)

const cannotChange = "this cannot change; restore it, or create a new JobSet"

func (s *jobSet) validateUpdate(stored *jobsetv1.JobSetSpec) {
	spec := s.spec
	validateFixedPolicy(s.at.Child("network"), spec.GetNetwork(), stored.GetNetwork())
	validateFixedPolicy(s.at.Child("successPolicy"), spec.GetSuccessPolicy(), stored.GetSuccessPolicy())
	validateFixedPolicy(s.at.Child("failurePolicy"), spec.GetFailurePolicy(), stored.GetFailurePolicy())
	validateFixedPolicy(s.at.Child("startupPolicy"), spec.GetStartupPolicy(), stored.GetStartupPolicy())
	s.validateFixedClaims(stored.GetVolumeClaimPolicies())
	if spec.GetManagedBy() != stored.GetManagedBy() {
		s.at.Child("managedBy").Report(fixedJobsRule, cannotChange)
	}

	hasSameName := func(a, b *jobsetv1.ReplicatedJob) bool { return a.GetName() == b.GetName() }
	if !slices.EqualFunc(spec.GetReplicatedJobs(), stored.GetReplicatedJobs(), hasSameName) {
		s.jobsAt.Report(fixedJobsRule, "jobs cannot be added, removed, renamed or moved; create a new JobSet")
		return
	}
	isSuspended := spec.GetSuspend() || stored.GetSuspend()
	for i, job := range spec.GetReplicatedJobs() {
		validateFixedJob(s.jobsAt.Index(i), job, stored.GetReplicatedJobs()[i], isSuspended)
	}
}

// validateFixedPolicy follows the CRD, which compares a policy only if both versions have it.
func validateFixedPolicy(at report.Field, policy, stored proto.Message) {
	if policy.ProtoReflect().IsValid() && stored.ProtoReflect().IsValid() {
		meta.ChangedAsDecoded(at, stored, policy, func(at report.Field) { at.Report(fixedPolicyRule, cannotChange) })
	}
}

func (s *jobSet) validateFixedClaims(stored []*jobsetv1.VolumeClaimPolicy) {
	policies, at := s.spec.GetVolumeClaimPolicies(), s.at.Child("volumeClaimPolicies")
	switch {
	case len(stored) == 0 || len(policies) == 0 && !at.GivenEmpty():
	case len(policies) != len(stored):
		at.Report(fixedPolicyRule, cannotChange)
	default:
		for i, policy := range policies {
			validateFixedPolicy(at.Index(i), policy, stored[i])
			validateFixedSizes(at.Index(i).Child("templates"), policy.GetTemplates(), stored[i].GetTemplates())
		}
	}
}

// validateFixedSizes follows the CRD, which compares sizes as text: to it, 1024Mi is not 1Gi.
func validateFixedSizes(at report.Field, templates, stored []*kubev1.PersistentVolumeClaim) {
	sizeOf := func(claim *kubev1.PersistentVolumeClaim) string {
		return claim.GetSpec().GetResources().GetRequests()["storage"]
	}
	for i := range min(len(templates), len(stored)) {
		if sizeOf(templates[i]) != sizeOf(stored[i]) {
			requestsAt := at.Index(i).Child("spec").Child("resources").Child("requests")
			requestsAt.Key("storage").Report(fixedPolicyRule, cannotChange)
		}
	}
}

// validateFixedJob gives a copy of the job the stored values of what may change, and reports what still differs.
func validateFixedJob(at report.Field, job, stored *jobsetv1.ReplicatedJob, isSuspended bool) {
	spec, storedSpec := pod.ShallowCopy(job.GetTemplate().GetSpec()), pod.OrEmpty(stored.GetTemplate().GetSpec())
	if isElasticResize(spec, storedSpec) {
		warnOfGate(at.Child("template").Child("spec").Child("parallelism"), "a change of size", "ElasticJobSet")
		spec.Parallelism, spec.Completions = storedSpec.Parallelism, storedSpec.Completions
	}
	if isSuspended {
		spec.Template = withStoredPlacement(spec.GetTemplate(), storedSpec.GetTemplate())
	}
	job = pod.ShallowCopy(job)
	job.Template = &kubev1.JobTemplateSpec{Metadata: job.GetTemplate().GetMetadata(), Spec: spec}
	meta.ChangedAsDecoded(at, stored, job, func(at report.Field) { at.Report(fixedJobsRule, cannotChange) })
}

func isElasticResize(spec, stored *kubev1.JobSpec) bool {
	size := spec.GetParallelism()
	isResized := size != stored.GetParallelism() || spec.GetCompletions() != stored.GetCompletions()
	return isResized && hasPodIndexes(spec) && size > 0 && size == spec.GetCompletions()
}

// withStoredPlacement undoes the changes that a queue makes to a suspended JobSet in order to place its pods.
func withStoredPlacement(template, stored *kubev1.PodTemplateSpec) *kubev1.PodTemplateSpec {
	metadata, spec := pod.ShallowCopy(template.GetMetadata()), pod.ShallowCopy(template.GetSpec())
	metadata.Labels = stored.GetMetadata().GetLabels()
	metadata.Annotations = stored.GetMetadata().GetAnnotations()
	spec.NodeSelector = stored.GetSpec().GetNodeSelector()
	spec.Tolerations = stored.GetSpec().GetTolerations()
	spec.SchedulingGates = stored.GetSpec().GetSchedulingGates()
	return &kubev1.PodTemplateSpec{Metadata: metadata, Spec: spec}
}
