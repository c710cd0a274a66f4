// Package mpi holds the rules of Kubeflow's MPIJob.
package mpi

import (
	"cmp"
	"strconv"

	mpiv1 "github.com/validatord/validatord/gen/validatord/mpi/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	nameRule = report.Declare(report.Rule{
		ID: "mpi.name", Stage: report.Controller,
		Summary: "NAME-worker-N is a host name: at most 63 lower-case letters, digits and '-', starting with a letter.",
		Remedy:  "Shorten the name, or take out its dots.",
		Example: "# MPIJob\nmetadata: {name: train.v2}",
	})
	negativeRule = report.Declare(report.Rule{
		ID: "mpi.negative", Stage: report.Controller,
		Summary: "Slots, time to live, deadline and backoff limit are not negative.",
		Remedy:  "Write 0 or more, or leave the field out.",
		Example: "# MPIJob\nspec: {slotsPerWorker: -1}",
	})
	policyRule = report.Declare(report.Rule{
		ID: "mpi.policy", Stage: report.Controller,
		Summary: "cleanPodPolicy, managedBy and each restartPolicy have a value that the operator knows.",
		Remedy:  "Write one of the values that the message lists.",
		Example: "# MPIJob\nspec: {mpiReplicaSpecs: {Worker: {restartPolicy: Always}}}",
	})
	replicasRule = report.Declare(report.Rule{
		ID: "mpi.replicas", Stage: report.Controller,
		Summary: "There is one Launcher. A Worker, if given, has 1 replica or more: left out, its count is 0.",
		Remedy:  "Set replicas.",
		Example: "# MPIJob\nspec: {mpiReplicaSpecs: {Worker: {replicas: null}}}",
	})
	containersRule = report.Declare(report.Rule{
		ID: "mpi.containers", Stage: report.Controller,
		Summary: "Each template has a container.",
		Remedy:  "Add one under template.spec.containers.",
		Example: "# PodSpec\ncontainers: []",
	})
	roleRule = report.Declare(report.Rule{
		ID:      "mpi.unknown-role",
		Summary: "The replica keys are Launcher and Worker. The operator passes over any other.",
		Remedy:  "Mend the key's spelling and case.",
		Example: "# MPIJob\nspec: {mpiReplicaSpecs: {Workers: {replicas: 2}}}",
	})
)

// The roles.
const (
	launcher = "Launcher"
	worker   = "Worker"
)

// job holds what the rules of one MPIJob share.
type job struct {
	spec            *mpiv1.MPIJobSpec
	at, nameAt      report.Field
	name, namespace string
	workers         int32
}

// validate checks an update as it does a new job.
func validate(in kind.Input[*mpiv1.MPIJob]) kind.Facts {
	root, object := in.Root, in.Object
	name, nameAt := meta.Name(root, object.GetMetadata())
	j := job{
		spec: object.GetSpec(), at: root.Child("spec"),
		name: name, nameAt: nameAt, namespace: in.Namespace.OrDefault(),
	}
	replicas, at := j.spec.GetMpiReplicaSpecs(), j.at.Child("mpiReplicaSpecs")
	j.workers = max(replicas[worker].GetReplicas(), 0)

	host := name + "-worker-" + strconv.Itoa(int(max(j.workers, 1)-1))
	if fault := label.ServiceName.Fault(host); fault != "" {
		nameAt.Report(nameRule, "the last worker's host name, %q, %s", host, fault)
	}
	j.at.Child("slotsPerWorker").AtLeast(negativeRule, int64(j.spec.GetSlotsPerWorker()), 0)
	validateRunPolicy(j.at.Child("runPolicy"), j.spec.GetRunPolicy())
	validateKeys(at, replicas)

	roles := make([]pod.Role, 0, 2)
	for _, name := range [...]string{launcher, worker} {
		if spec, given := replicas[name]; given {
			roles = append(roles, j.validateRole(at.Key(name), name, spec))
		}
	}
	j.warnOfCreationPolicy()
	j.warnOfGang()
	j.warnOfRanks()
	return kind.Facts{Roles: roles, Deferred: j.spec.GetRunPolicy().GetSuspend()}
}

func validateRunPolicy(at report.Field, policy *mpiv1.RunPolicy) {
	if policy == nil {
		return
	}
	if policy.CleanPodPolicy != nil {
		at.Child("cleanPodPolicy").OneOf(policyRule, policy.GetCleanPodPolicy(), "None", "Running", "All")
	}
	if policy.ManagedBy != nil {
		at.Child("managedBy").OneOf(policyRule, policy.GetManagedBy(),
			"kubeflow.org/mpi-operator", "kueue.x-k8s.io/multikueue")
	}
	at.Child("ttlSecondsAfterFinished").AtLeast(negativeRule, int64(policy.GetTtlSecondsAfterFinished()), 0)
	at.Child("activeDeadlineSeconds").AtLeast(negativeRule, policy.GetActiveDeadlineSeconds(), 0)
	at.Child("backoffLimit").AtLeast(negativeRule, int64(policy.GetBackoffLimit()), 0)
}

func validateKeys(at report.Field, replicas map[string]*mpiv1.ReplicaSpec) {
	_, launches := replicas[launcher]
	misspelt := ""
	for key := range replicas {
		if key == launcher || key == worker {
			continue
		}
		meant := at.Nearest(key, []string{launcher, worker})
		if meant == launcher && !launches && (misspelt == "" || key < misspelt) {
			misspelt = key
		}
		at.Key(key).OnKey().Suggest(roleRule, meant,
			"the operator reads only Launcher and Worker, so %q gets no pods", key)
	}
	if misspelt != "" {
		at.Key(misspelt).OnKey().Suggest(replicasRule, launcher,
			"there is no Launcher, and %q is not read as one; rename it", misspelt)
	} else if !launches {
		at.Key(launcher).Report(replicasRule, "there is no Launcher; add one")
	}
}

func (j *job) validateRole(at report.Field, name string, spec *mpiv1.ReplicaSpec) pod.Role {
	role := pod.Role{Name: name, Count: j.workers, At: at}
	restart := cmp.Or(spec.GetRestartPolicy(), "Never")
	switch count := spec.GetReplicas(); {
	case name == launcher:
		role.Count, restart = 1, cmp.Or(spec.GetRestartPolicy(), "OnFailure")
		if spec != nil && spec.Replicas != nil && count != 1 {
			at.Child("replicas").Suggest(replicasRule, "1", "a job has one launcher, not %d; write 1", count)
		}
	case spec == nil || spec.Replicas == nil:
		at.Child("replicas").Report(replicasRule,
			"left out, the number of workers is 0; write 1 or more, or remove Worker")
	default:
		at.Child("replicas").AtLeast(replicasRule, int64(count), 1)
	}
	known := at.Child("restartPolicy").OneOf(policyRule, restart, "Never", "OnFailure")
	if !known {
		restart = "Never"
	}

	templateAt := at.Child("template")
	if len(spec.GetTemplate().GetSpec().GetContainers()) == 0 {
		containersAt := templateAt.Child("spec").Child("containers")
		if containersAt.Intact() {
			containersAt.Refuse(containersRule, "", "%s has no container; add one", name)
		}
	}
	role.Pod = j.derivePod(templateAt, name, spec.GetTemplate(), restart)
	pod.ValidateAt(templateAt, report.Launch, role.Pod)
	j.warnOfSSHKey(templateAt.Child("spec"), name, role.Pod.Spec)
	return role
}
