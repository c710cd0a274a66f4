package training

import (
	"math"
	"slices"
	"strconv"

	jobsetv1 "github.com/validatord/validatord/gen/validatord/jobset/v1"
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/apps"
	"github.com/validatord/validatord/validators/internal/batchjob"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

// This file holds the Jobs that the controller makes from a JobSet's replicated jobs.

var (
	jobSetSizeRule = report.Declare(report.Rule{
		ID: "jobset.size", Stage: report.Admission,
		Summary: "A replicated job's replicas times its parallelism fits in 32 bits.",
		Remedy:  "Lower one of the two.",
		Example: "# JobSet\nspec: {replicatedJobs: [{name: workers, replicas: 65536, template: {spec: " +
			"{parallelism: 65536, template: {spec: {containers: [{name: main, image: jax}]}}}}}]}",
	})
	exclusiveRule = report.Declare(report.Rule{
		ID: "jobset.exclusive", Stage: report.Launch,
		Summary: "The exclusive-topology annotation names a label of the nodes, and its jobs are Indexed. " +
			"With the node-selector annotation, NAMESPACE_JOB fits in a label instead.",
		Remedy:  "Write a key such as topology.kubernetes.io/zone, and leave completionMode out.",
		Example: "# JobSet\nmetadata: {annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: one rack}}",
	})
	jobSetNoPodsRule = report.Declare(report.Rule{
		ID:      "jobset.no-pods",
		Summary: "A JobSet runs a pod, and no replicated job has a negative number of replicas.",
		Remedy:  "Add a replicated job with 1 or more replicas. To hold a JobSet back, set suspend.",
		Example: "# JobSet\nspec: {replicatedJobs: [], successPolicy: null}",
	})
)

const (
	exclusiveTopologyKey = "alpha.jobset.sigs.k8s.io/exclusive-topology"
	nodeSelectorKey      = "alpha.jobset.sigs.k8s.io/node-selector"
)

// hasPodIndexes reports whether a Job's spec says how many indexed pods it has.
func hasPodIndexes(spec *kubev1.JobSpec) bool {
	return spec.GetCompletionMode() == "Indexed" && spec.Completions != nil
}

// validateJobs returns a role for each replicated job that has a Job. The number of replicas can never change.
func (s *jobSet) validateJobs() []pod.Role {
	roles := make([]pod.Role, 0, len(s.spec.GetReplicatedJobs()))
	for i, job := range s.spec.GetReplicatedJobs() {
		at := s.jobsAt.Index(i)
		lastName := s.lastJobName(job)
		parallelism := apps.Replicas(pod.OrEmpty(job.GetTemplate().GetSpec()).Parallelism)
		if int64(job.GetReplicas())*int64(parallelism) > math.MaxInt32 {
			s.onCreate(at).Child("replicas").Report(jobSetSizeRule,
				"%d Jobs of %d pods are more than %d; lower one of the two",
				job.GetReplicas(), parallelism, math.MaxInt32)
		}
		if job.GetReplicas() < 1 {
			// No Job is made, so nothing refuses its template.
			s.validateJob(at.Lenient(), job, lastName)
			continue
		}
		roles = append(roles, s.validateJob(at, job, lastName))
	}
	return roles
}

func (s *jobSet) lastJobName(job *jobsetv1.ReplicatedJob) string {
	return s.name + "-" + job.GetName() + "-" + strconv.Itoa(int(job.GetReplicas()-1))
}

// validateJobNames checks the names, and notes them for the rules that refer to a job by its name.
func (s *jobSet) validateJobNames() {
	jobs := s.spec.GetReplicatedJobs()
	s.places = make(map[string]int, len(jobs))
	s.namesIntact = len(jobs) > 0 || s.jobsAt.Intact()
	for i, job := range slices.Backward(jobs) {
		at := s.jobsAt.Index(i)
		s.validateNames(at, job)
		s.places[job.GetName()] = i
		s.namesIntact = s.namesIntact && at.Child("name").Intact()
	}
}

func (s *jobSet) validateNames(at report.Field, job *jobsetv1.ReplicatedJob) {
	label.ServiceName.Refuse(s.onCreate(at).Child("groupName"), jobSetNameRule, job.GetGroupName())
	lastName := s.lastJobName(job)
	what, longest := "Job", lastName
	if spec := job.GetTemplate().GetSpec(); hasPodIndexes(spec) {
		what, longest = "pod", lastName+"-"+strconv.Itoa(int(spec.GetCompletions()-1))+"-xxxxx"
	}
	nameAt := at.Child("name")
	fault := label.ServiceName.Fault(longest)
	if fault == "" {
		label.ValidateValue(nameAt.In(report.Launch), job.GetName())
		return
	}
	// The blame goes to the part that has a wrong character, or else to the longer one.
	isSetWrong := label.ServiceName.Fault(s.name) != ""
	isJobWrong := label.DNSLabel.Fault(job.GetName()) != ""
	if isSetWrong || !isJobWrong && len(s.name) >= len(job.GetName()) {
		nameAt = s.nameAt
	}
	s.onCreate(nameAt).Refuse(jobSetNameRule, "", "the name of the last %s, %q, %s", what, longest, fault)
}

// validateJob checks the last Job of a replicated job. The others differ only in their index.
func (s *jobSet) validateJob(at report.Field, job *jobsetv1.ReplicatedJob, name string) pod.Role {
	templateAt := at.Child("template").In(report.Launch)
	labels := map[string]string{
		"jobset.sigs.k8s.io/jobset-name":        asLabel(s.name),
		"jobset.sigs.k8s.io/replicatedjob-name": asLabel(job.GetName()),
		"jobset.sigs.k8s.io/job-index":          "0",
	}
	metadata := job.GetTemplate().GetMetadata()
	if metadata != nil {
		label.Validate(templateAt.Child("metadata").Child("labels"), withLabels(metadata, labels).GetLabels())
		meta.ValidateAnnotations(templateAt.Child("metadata").Child("annotations"), metadata.GetAnnotations())
	}

	spec, specAt := pod.ShallowCopy(job.GetTemplate().GetSpec()), templateAt.Child("spec")
	podSpec := pod.ShallowCopy(spec.GetTemplate().GetSpec())
	if s.spec.GetNetwork().GetEnableDnsHostnames() {
		podSpec.Subdomain = nil
	}
	s.addClaimVolumes(specAt.Child("template").Child("spec"), podSpec)
	podMetadata := withLabels(spec.GetTemplate().GetMetadata(), labels)
	spec.Template = &kubev1.PodTemplateSpec{Metadata: podMetadata, Spec: podSpec}
	s.validateExclusivePlacement(templateAt, job, name)

	nameAt := s.nameAt
	if !at.Child("name").Intact() || job.GetReplicas() < 1 {
		nameAt = at.Child("name")
	}
	role := batchjob.Validate(specAt, report.Launch, batchjob.Job{Name: name, NameAt: nameAt, Spec: spec})
	role.Name, role.At, role.Follows = job.GetName(), at, waitsForCompletion(job)
	role.Count = podCount(job.GetReplicas(), role.Count)
	return role
}

// validateExclusivePlacement checks the annotation that gives each Job a zone, rack or node pool to itself.
func (s *jobSet) validateExclusivePlacement(at report.Field, job *jobsetv1.ReplicatedJob, name string) {
	annotations, annotationsAt := s.placementAnnotations(at, job)
	topology, isExclusive := annotations[exclusiveTopologyKey]
	if !isExclusive || job.GetReplicas() < 1 {
		return
	}
	_, bySelector := annotations[nodeSelectorKey]
	switch spec := job.GetTemplate().GetSpec(); {
	case bySelector:
		if len(s.namespace)+len("_")+len(name) > label.Name.Max {
			s.nameAt.Report(exclusiveRule,
				"the pods select nodes by a label made of %q and %q, which passes %d characters; shorten the name",
				s.namespace, name, label.Name.Max)
		}
	case spec.GetCompletionMode() == "NonIndexed":
		at.Child("spec").Child("completionMode").Suggest(exclusiveRule, "Indexed",
			"with exclusive placement, every pod waits for the one with index 0; write Indexed")
	default:
		validateTopology(annotationsAt.Key(exclusiveTopologyKey), exclusiveRule, topology)
	}
}

// placementAnnotations returns the annotations that decide a job's placement: its own, the JobSet's or its pods'.
func (s *jobSet) placementAnnotations(at report.Field, job *jobsetv1.ReplicatedJob) (map[string]string, report.Field) {
	own := job.GetTemplate().GetMetadata().GetAnnotations()
	if _, given := own[exclusiveTopologyKey]; given {
		return own, at.Child("metadata").Child("annotations")
	}
	if _, given := s.annotations[exclusiveTopologyKey]; given {
		return s.annotations, s.annotationsAt
	}
	podAt := at.Child("spec").Child("template").Child("metadata").Child("annotations")
	return job.GetTemplate().GetSpec().GetTemplate().GetMetadata().GetAnnotations(), podAt
}

func (s *jobSet) warnOfNoPods() {
	runsPods := false
	for i, job := range s.spec.GetReplicatedJobs() {
		if job.GetReplicas() < 0 {
			s.jobsAt.Index(i).Child("replicas").Report(jobSetNoPodsRule,
				"with %d replicas, %q gets no Job; write 1 or more", job.GetReplicas(), job.GetName())
			return
		}
		runsPods = runsPods || podCount(job.GetReplicas(), batchjob.PodsAtOnce(job.GetTemplate().GetSpec())) > 0
	}
	if !runsPods && s.jobsAt.Valid() {
		s.jobsAt.Report(jobSetNoPodsRule,
			"the JobSet runs no pod; it needs a replicated job whose replicas, parallelism and completions are not 0")
	}
}
