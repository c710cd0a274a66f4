package training

import (
	"cmp"
	"fmt"

	jobsetv1 "github.com/validatord/validatord/gen/validatord/jobset/v1"
	"github.com/validatord/validatord/validators/internal/batchjob"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/service"
)

var (
	jobSetNameRule = report.Declare(report.Rule{
		ID: "jobset.name", Stage: report.Admission,
		Summary: "The names of a JobSet's Jobs, pods, groups and subdomain are at most 63 lower-case letters, digits " +
			"and '-', and start with a letter. A pod's name is SET-JOB-N-N and six more characters.",
		Remedy:  "Shorten or mend the name of the JobSet or of the replicated job.",
		Example: "# JobSet\nmetadata: {name: pretrain.v2}",
	})
	jobSetManagerRule = report.Declare(report.Rule{
		ID: "jobset.managed-by", Stage: report.Admission,
		Summary: "managedBy is a path under a domain. It is a warning if it names neither JobSet's own controller " +
			"nor MultiKueue.",
		Remedy:  "Remove the field, unless another controller is to run the JobSet.",
		Example: "# JobSet\nspec: {managedBy: kueue}",
	})
	jobSetTargetRule = report.Declare(report.Rule{
		ID: "jobset.target", Stage: report.Admission,
		Summary: "A policy or a coordinator names one of the JobSet's replicated jobs.",
		Remedy:  "Write the name as it stands under replicatedJobs.",
		Example: "# JobSet\nspec: {successPolicy: {targetReplicatedJobs: [worker]}}",
	})
	coordinatorRule = report.Declare(report.Rule{
		ID: "jobset.coordinator", Stage: report.Admission,
		Summary: "The coordinator is a pod of an Indexed job with completions, and its address fits in a label.",
		Remedy:  "Count jobIndex and podIndex from 0. For a shorter address, set network.subdomain.",
		Example: "# JobSet\nspec: {coordinator: {replicatedJob: workers, jobIndex: 2}}",
	})
)

const jobSetController = "jobset.sigs.k8s.io/jobset-controller"

// jobSet holds what the rules of one JobSet share.
type jobSet struct {
	spec               *jobsetv1.JobSetSpec
	name, namespace    string
	annotations        map[string]string
	at, nameAt, jobsAt report.Field
	annotationsAt      report.Field
	// places holds the index of each replicated job, by name.
	places map[string]int
	// namesIntact says that no job's name was refused, so a name that is not in places is a mistake of its own.
	namesIntact bool
	// claims holds the field of each claim template's name.
	claims   map[string]report.Field
	isUpdate bool
}

func validateJobSet(in kind.Input[*jobsetv1.JobSet]) kind.Facts {
	metadata := in.Object.GetMetadata()
	s := jobSet{
		spec: pod.OrEmpty(in.Object.GetSpec()), at: in.Root.Child("spec"), namespace: in.Namespace.OrDefault(),
		annotations: metadata.GetAnnotations(), annotationsAt: in.Root.Child("metadata").Child("annotations"),
		isUpdate: in.Previous != nil,
	}
	s.name, s.nameAt = meta.Name(in.Root, metadata)
	if !s.nameAt.Intact() {
		// A refused name may be huge, and each job would copy it.
		s.name = "name"
	}
	s.jobsAt = s.at.Child("replicatedJobs")
	if s.isUpdate {
		s.validateUpdate(pod.OrEmpty(in.Previous.GetSpec()))
		// The stored JobSet has these defaults, though the file that it came from may not.
		s.spec = withJobSetDefaults(s.spec)
	}
	s.validateJobNames()
	s.validateManager()
	s.validateSubdomain()
	s.validateOrder()
	s.validateSuccessPolicy()
	s.validateFailurePolicy()
	s.validateClaims()
	roles := s.validateJobs()
	s.validateCoordinator()
	s.warnOfNoPods()
	return kind.Facts{Roles: roles, Deferred: s.spec.GetSuspend()}
}

// onCreate marks a field for a check that the webhook makes only of a new JobSet. In an update it gives a warning.
func (s *jobSet) onCreate(at report.Field) report.Field {
	if s.isUpdate {
		return at.Lenient()
	}
	return at
}

func (s *jobSet) validateManager() {
	manager, at := s.spec.GetManagedBy(), s.at.Child("managedBy")
	if s.spec.ManagedBy == nil || manager == jobSetController || manager == multiKueue {
		return
	}
	batchjob.ValidateManager(s.onCreate(at), jobSetManagerRule, manager)
	at.Lenient().Suggest(jobSetManagerRule, at.Nearest(manager, []string{jobSetController, multiKueue}),
		"JobSet's controller leaves this to %q, so nothing runs unless you have such a controller", manager)
}

// subdomain returns the name of the Service through which the pods reach each other.
func (s *jobSet) subdomain() string { return cmp.Or(s.spec.GetNetwork().GetSubdomain(), s.name) }

func (s *jobSet) validateSubdomain() {
	network := s.spec.GetNetwork()
	switch {
	case network.GetSubdomain() != "":
		at := s.onCreate(s.at.Child("network").Child("subdomain"))
		label.ServiceName.Refuse(at, jobSetNameRule, network.GetSubdomain())
	case network.GetEnableDnsHostnames() && len(s.places) == 0:
		// With a replicated job, the check of its names says more.
		service.ValidateName(s.nameAt, s.name)
	}
}

// findJob returns the replicated job that a field names. It reports the field, and returns nil, if there is none.
func (s *jobSet) findJob(at report.Field, name string) *jobsetv1.ReplicatedJob {
	if i, known := s.places[name]; known {
		return s.spec.GetReplicatedJobs()[i]
	}
	switch nameless, hasNameless := s.places[""]; {
	case !s.namesIntact:
	case hasNameless && !s.isUpdate:
		s.jobsAt.Index(nameless).Child("name").Refuse(jobSetTargetRule, name,
			"this job has no name, and %s names a job %q; add the name", at, name)
		s.namesIntact = false
	default:
		s.onCreate(at).Suggest(jobSetTargetRule, report.NearestKey(at, name, s.places),
			"no replicated job is named %q; mend the name", name)
	}
	return nil
}

func (s *jobSet) validateCoordinator() {
	coordinator, at := s.spec.GetCoordinator(), s.onCreate(s.at.Child("coordinator"))
	if coordinator == nil {
		return
	}
	job := s.findJob(at.Child("replicatedJob"), coordinator.GetReplicatedJob())
	if job == nil || !s.jobsAt.Intact() {
		return
	}
	spec := job.GetTemplate().GetSpec()
	if !hasPodIndexes(spec) || job.GetReplicas() < 1 || spec.GetCompletions() < 1 {
		at.Child("replicatedJob").Report(coordinatorRule,
			"%q has no pod with an index; give it replicas, completions and completionMode: Indexed", job.GetName())
		return
	}
	jobIndex, podIndex := coordinator.GetJobIndex(), coordinator.GetPodIndex()
	at.Child("jobIndex").Within(coordinatorRule, jobIndex, 0, int64(job.GetReplicas())-1)
	at.Child("podIndex").Within(coordinatorRule, podIndex, 0, int64(spec.GetCompletions())-1)

	address := fmt.Sprintf("%s-%s-%d-%d.%s", s.name, job.GetName(), jobIndex, podIndex, s.subdomain())
	if len(address) > label.Name.Max && s.nameAt.Intact() && s.at.Child("network").Intact() {
		at.OnKey().Report(coordinatorRule,
			"the coordinator's address, %q, is a label of at most %d characters; set a shorter network.subdomain",
			address, label.Name.Max)
	}
	if !s.spec.GetNetwork().GetEnableDnsHostnames() {
		s.at.Child("network").Child("enableDNSHostnames").Lenient().Report(coordinatorRule,
			"the coordinator's address does not resolve without host names; write true")
	}
}
