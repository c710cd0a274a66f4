// Package training holds the rules of PyTorchJob, JobSet and LeaderWorkerSet. Each kind's files start with its name.
//
// The webhooks of their operators check little. What they let through fails later, in a Job, StatefulSet, Service or
// pod that the user never wrote. So the rules make those objects too, and report at the field that the user did write.
package training

import (
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/report"
)

// Kinds describes PyTorchJob, JobSet and LeaderWorkerSet.
var Kinds = []*kind.Kind{
	{
		Group: "kubeflow.org", Version: "v1", Name: "PyTorchJob", Resource: "pytorchjobs", Namespaced: true,
		Purpose:   kind.RunsPods,
		DecodedAt: report.Admission,
		Upstream:  "training-operator 1.9.4",
		Rules:     kind.RulesOf(validatePyTorchJob),
	},
	{
		Group: "jobset.x-k8s.io", Version: "v1alpha2", Name: "JobSet", Resource: "jobsets", Namespaced: true,
		Purpose:   kind.RunsPods,
		DecodedAt: report.Admission,
		Upstream:  "JobSet 0.12.0",
		Mutate:    mutateJobSet,
		Rules:     kind.RulesOf(validateJobSet),
	},
	{
		Group: "leaderworkerset.x-k8s.io", Version: "v1", Name: "LeaderWorkerSet",
		Resource: "leaderworkersets", Namespaced: true,
		Purpose:   kind.RunsPods,
		DecodedAt: report.Admission,
		Upstream:  "LeaderWorkerSet 0.10.0",
		Mutate:    mutateLeaderWorkerSet,
		Rules:     kind.RulesOf(validateLeaderWorkerSet),
	},
}

// multiKueue is the manager that runs an object on another cluster, where the same rules hold.
const multiKueue = "kueue.x-k8s.io/multikueue"
