package training

import (
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	pytorchv1 "github.com/validatord/validatord/gen/validatord/pytorch/v1"
	"github.com/validatord/validatord/validators/internal/apps"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

// This file holds what the training operator's webhook and CRD refuse in a PyTorchJob.

var (
	pytorchNameRule = report.Declare(report.Rule{
		ID: "pytorch.name", Stage: report.Admission,
		Summary: "A PyTorchJob's name is at most 63 lower-case letters, digits and '-', and starts with a letter.",
		Remedy:  "Rename the job. With at most 52 characters, the names of its Services fit too.",
		Example: "# PyTorchJob\nmetadata: {name: bert.v2}",
	})
	pytorchReplicasRule = report.Declare(report.Rule{
		ID: "pytorch.replicas", Stage: report.Admission,
		Summary: "The replica keys are Master and Worker. A Master says replicas: 1, and a Worker has 1 or more.",
		Remedy:  "Mend the key or the count. For a job of one pod, remove Worker.",
		Example: "# PyTorchJob\nspec: {pytorchReplicaSpecs: {Worker: {replicas: 0}}}",
	})
	pytorchContainerRule = report.Declare(report.Rule{
		ID: "pytorch.container", Stage: report.Admission,
		Summary: "Each template has a container named pytorch, and every container has an image.",
		Remedy:  "Name the container that trains pytorch.",
		Example: "# PyTorchJob\nspec: {pytorchReplicaSpecs: {Worker: {template: {spec: " +
			"{containers: [{name: trainer, image: trainer}]}}}}}",
	})
	pytorchManagerRule = report.Declare(report.Rule{
		ID: "pytorch.managed-by", Stage: report.Admission,
		Summary: "managedBy names the training operator or MultiKueue.",
		Remedy:  "Remove the field, or write one of the two.",
		Example: "# PyTorchJob\nspec: {runPolicy: {managedBy: kueue}}",
	})
	pytorchQueueRule = report.Declare(report.Rule{
		ID: "pytorch.queue", Stage: report.Admission, InCRD: true,
		Summary: "A PyTorchJob's queue does not change once it is set.",
		Remedy:  "Delete the job, and create it in the other queue.",
		Example: "# PyTorchJob update\nspec: {runPolicy: {schedulingPolicy: {queue: other}}}",
	})
)

// The roles of a PyTorchJob, and the name of the container that trains.
const (
	pytorchMaster    = "Master"
	pytorchWorker    = "Worker"
	pytorchContainer = "pytorch"
)

// pytorchJob holds what the rules of one PyTorchJob share.
type pytorchJob struct {
	spec       *pytorchv1.PyTorchJobSpec
	name       string
	at, nameAt report.Field
	replicasAt report.Field
}

func validatePyTorchJob(in kind.Input[*pytorchv1.PyTorchJob]) kind.Facts {
	j := pytorchJob{spec: in.Object.GetSpec(), at: in.Root.Child("spec")}
	j.replicasAt = j.at.Child("pytorchReplicaSpecs")
	j.name, j.nameAt = meta.Name(in.Root, in.Object.GetMetadata())
	label.ServiceName.Refuse(j.nameAt, pytorchNameRule, j.name)
	if j.spec == nil {
		j.replicasAt.Report(pytorchReplicasRule, "the job has no pytorchReplicaSpecs; add a Master or a Worker")
		return kind.Facts{}
	}
	j.validateKeys()
	j.validateRunPolicy(in.Previous.GetSpec().GetRunPolicy())

	roles := make([]pod.Role, 0, 2)
	for _, name := range [...]string{pytorchMaster, pytorchWorker} {
		if j.has(name) {
			roles = append(roles, j.validateRole(name))
		}
	}
	j.validateServiceNames()
	j.validateElasticPolicy()
	j.warnOfRunPolicy()
	j.warnOfTorchrun()
	return kind.Facts{Roles: roles, Deferred: j.spec.GetRunPolicy().GetSuspend()}
}

func (j *pytorchJob) has(role string) bool {
	_, given := j.spec.GetPytorchReplicaSpecs()[role]
	return given
}

// count returns how many pods a role has, which is 0 if the job lacks it.
func (j *pytorchJob) count(role string) int32 {
	if !j.has(role) {
		return 0
	}
	return apps.Replicas(pod.OrEmpty(j.spec.GetPytorchReplicaSpecs()[role]).Replicas)
}

// nodes returns how many pods the job has in all. PyTorch calls each a node.
func (j *pytorchJob) nodes() int64 {
	return int64(j.count(pytorchMaster)) + int64(j.count(pytorchWorker))
}

func (j *pytorchJob) validateKeys() {
	for key := range j.spec.GetPytorchReplicaSpecs() {
		if key == pytorchMaster || key == pytorchWorker {
			continue
		}
		at := j.replicasAt.Key(key).OnKey()
		meant := at.Nearest(key, []string{pytorchMaster, pytorchWorker})
		if j.has(meant) {
			meant = ""
		}
		at.CertainIfCase(key, meant).Refuse(pytorchReplicasRule, meant, "%q is not a role; write Master or Worker", key)
	}
}

func (j *pytorchJob) validateRunPolicy(stored *pytorchv1.RunPolicy) {
	policy, at := j.spec.GetRunPolicy(), j.at.Child("runPolicy")
	if policy == nil {
		return
	}
	if policy.ManagedBy != nil {
		at.Child("managedBy").OneOf(pytorchManagerRule, policy.GetManagedBy(),
			"kubeflow.org/training-operator", multiKueue)
	}
	now, before := policy.GetSchedulingPolicy(), stored.GetSchedulingPolicy()
	if now == nil || now.Queue == nil || before == nil || before.Queue == nil {
		return
	}
	if now.GetQueue() != before.GetQueue() {
		at.Child("schedulingPolicy").Child("queue").Report(pytorchQueueRule,
			"the queue cannot change from %q; restore it, or create a new job", before.GetQueue())
	}
}

func (j *pytorchJob) validateRole(name string) pod.Role {
	spec, at := pod.OrEmpty(j.spec.GetPytorchReplicaSpecs()[name]), j.replicasAt.Key(name)
	switch count := spec.GetReplicas(); {
	case name == pytorchMaster && count != 1:
		at.Child("replicas").Refuse(pytorchReplicasRule, "1", "a job has exactly one Master, and must say so; write 1")
	case spec.Replicas != nil && count < 1:
		at.Child("replicas").Refuse(pytorchReplicasRule, "", "%d is too low; write 1 or more, or remove Worker", count)
	}
	containersAt := at.Child("template").Child("spec").Child("containers")
	validatePyTorchContainers(containersAt, spec.GetTemplate().GetSpec().GetContainers())
	return pod.Role{Name: name, Count: j.count(name), Pod: j.validatePod(at, name, spec), At: at}
}

func validatePyTorchContainers(at report.Field, containers []*kubev1.Container) {
	if len(containers) == 0 {
		at.Refuse(pytorchContainerRule, "", "there is no container; add one named %s", pytorchContainer)
		return
	}
	switch {
	case indexOfTrainer(containers) >= 0 || !at.Intact():
	case len(containers) == 1:
		name := containers[0].GetName()
		at.Index(0).Child("name").CertainIfCase(name, pytorchContainer).Refuse(pytorchContainerRule, pytorchContainer,
			"the operator needs a container named %s, and this one is %q; rename it", pytorchContainer, name)
	default:
		at.Report(pytorchContainerRule,
			"no container is named %s; give that name to the one that trains", pytorchContainer)
	}
	for i, container := range containers {
		if container.GetImage() == "" {
			at.Index(i).Child("image").Refuse(pytorchContainerRule, "", "the container has no image; add one")
		}
	}
}

// indexOfTrainer returns the index of the container named pytorch, or -1.
func indexOfTrainer(containers []*kubev1.Container) int {
	return slices.IndexFunc(containers, func(c *kubev1.Container) bool { return c.GetName() == pytorchContainer })
}
