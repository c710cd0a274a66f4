package training

import (
	"slices"

	jobsetv1 "github.com/validatord/validatord/gen/validatord/jobset/v1"
	"github.com/validatord/validatord/validators/internal/report"
)

// This file holds the order in which a JobSet's jobs start.

var (
	dependencyRule = report.Declare(report.Rule{
		ID: "jobset.depends-on", Stage: report.Admission,
		Summary: "A replicated job depends only on earlier ones. It is a warning if it depends on itself.",
		Remedy:  "List the jobs in the order in which they start.",
		Example: "# JobSet\nspec: {replicatedJobs: [{name: workers, dependsOn: [{name: data, status: Complete}], " +
			"template: {spec: {template: {spec: {containers: [{name: main, image: jax}]}}}}}]}",
	})
	startupRule = report.Declare(report.Rule{
		ID: "jobset.startup-order", Stage: report.Admission, InCRD: true,
		Summary: "A JobSet that starts InOrder lists replicatedJobs, and none of them has dependsOn.",
		Remedy:  "Remove startupPolicy, and give the order with dependsOn.",
		Example: "# JobSet\nspec: {startupPolicy: {startupPolicyOrder: InOrder}, replicatedJobs: null, " +
			"successPolicy: null}",
	})
)

func (s *jobSet) validateOrder() {
	hasDependencies := false
	for i, job := range s.spec.GetReplicatedJobs() {
		at := s.jobsAt.Index(i).Child("dependsOn")
		if len(job.GetDependsOn()) > 0 || at.GivenEmpty() {
			hasDependencies = true
			s.validateDependencies(s.onCreate(at), i, job)
		}
	}
	if s.spec.GetStartupPolicy().GetStartupPolicyOrder() != "InOrder" {
		return
	}
	at := s.at.Child("startupPolicy").Child("startupPolicyOrder")
	if hasDependencies {
		at.Report(startupRule, "InOrder and a job's dependsOn exclude each other; remove startupPolicy")
	}
	if len(s.places) == 0 && !s.jobsAt.GivenEmpty() {
		s.jobsAt.Report(startupRule, "InOrder needs replicatedJobs; add them")
	}
}

func (s *jobSet) validateDependencies(at report.Field, index int, job *jobsetv1.ReplicatedJob) {
	if index == 0 {
		at.OnKey().Report(dependencyRule, "the first job cannot have dependsOn; put what it waits for before it")
		return
	}
	for i, dependency := range job.GetDependsOn() {
		name, nameAt := dependency.GetName(), at.Index(i).Child("name")
		switch {
		case s.findJob(nameAt, name) == nil:
		case name == job.GetName():
			nameAt.Lenient().Report(dependencyRule,
				"%q waits for itself, so it never starts; name an earlier job", name)
		case s.places[name] > index:
			nameAt.Report(dependencyRule, "%q comes later in the list; move it before this job", name)
		}
	}
}

// waitsForCompletion reports whether a job starts only when another has finished.
func waitsForCompletion(job *jobsetv1.ReplicatedJob) bool {
	isOnCompletion := func(dependency *jobsetv1.DependsOn) bool { return dependency.GetStatus() == "Complete" }
	return slices.ContainsFunc(job.GetDependsOn(), isOnCompletion)
}
