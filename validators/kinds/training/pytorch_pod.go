package training

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	pytorchv1 "github.com/validatord/validatord/gen/validatord/pytorch/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/service"
)

// This file holds the pods that the operator makes for a PyTorchJob, and the Service that it gives each of them.

var (
	pytorchCollisionRule = report.Declare(report.Rule{
		ID: "pytorch.operator-part", Stage: report.Launch,
		Summary: "Nothing collides with what the operator adds: port 23456 and, in a job with a Master, " +
			"the workers' init container init-pytorch.",
		Remedy: "Rename your container. To use another port, declare it with the name pytorchjob-port.",
		Example: "# PyTorchJob\nspec: {pytorchReplicaSpecs: {Worker: {template: {spec: " +
			"{initContainers: [{name: init-pytorch, image: busybox}]}}}}}",
	})
	pytorchRestartRule = report.Declare(report.Rule{
		ID: "pytorch.restart-policy", Stage: report.Launch,
		Summary: "A role's restartPolicy is Always, OnFailure, Never or ExitCode. It is a warning if the " +
			"template has " +
			"another, which the operator replaces, or if Always keeps the job from ending.",
		Remedy:  "Write OnFailure or Never beside replicas, and none in the template.",
		Example: "# PyTorchJob\nspec: {pytorchReplicaSpecs: {Worker: {restartPolicy: onFailure}}}",
	})
)

const (
	pytorchPortName = "pytorchjob-port"
	pytorchPort     = 23456
)

// validatePod checks the first pod of a role, and returns it. The others differ only in their index.
func (j *pytorchJob) validatePod(at report.Field, role string, spec *pytorchv1.ReplicaSpec) pod.Pod {
	operator := pod.Operator{Name: "the operator", Collision: pytorchCollisionRule}
	draft := operator.Derive(at.Child("template"), spec.GetTemplate())
	draft.Name = j.podName(role, 0)
	draft.Spec.RestartPolicy = new(j.restartPolicy(at, role, spec))
	draft.SetLabel("training.kubeflow.org/operator-name", "pytorchjob-controller")
	draft.SetLabel("training.kubeflow.org/job-name", asLabel(j.name))
	draft.SetLabel("training.kubeflow.org/replica-type", strings.ToLower(role))
	draft.SetLabel("training.kubeflow.org/replica-index", "0")

	index := indexOfTrainer(draft.Spec.GetContainers())
	if index >= 0 {
		addPyTorchPort(draft.Container(index))
	}
	if role == pytorchWorker && j.has(pytorchMaster) {
		addWaitForMaster(draft)
	}
	draft.Validate()
	if index >= 0 {
		validatePodService(draft.Container(index))
	}
	return draft.Pod
}

func (j *pytorchJob) podName(role string, index int32) string {
	return j.name + "-" + strings.ToLower(role) + "-" + strconv.Itoa(int(index))
}

// restartPolicy returns the one that the role's pods get.
func (j *pytorchJob) restartPolicy(roleAt report.Field, role string, spec *pytorchv1.ReplicaSpec) string {
	policy, at := cmp.Or(spec.GetRestartPolicy(), "OnFailure"), roleAt.Child("restartPolicy")
	known := at.OneOf(pytorchRestartRule, policy, "Always", "OnFailure", "Never", "ExitCode")
	if !known {
		return "Never"
	}
	endsTheJob := role == pytorchMaster || !j.has(pytorchMaster)
	if policy == "Always" && endsTheJob {
		at.Lenient().Suggest(pytorchRestartRule, "OnFailure",
			"with Always, the %s starts again when it has finished, so the job never succeeds; write OnFailure", role)
	}
	if policy == "ExitCode" {
		// The operator restarts such a pod itself.
		policy = "Never"
	}
	if own := spec.GetTemplate().GetSpec().GetRestartPolicy(); own != "" && own != policy && at.Intact() {
		roleAt.Child("template").Child("spec").Child("restartPolicy").Lenient().Report(pytorchRestartRule,
			"the operator replaces %q with %s; set restartPolicy beside replicas instead", own, policy)
	}
	return policy
}

func addPyTorchPort(trainer pod.DraftContainer) {
	if trainer.HasPort(pytorchPortName) {
		return
	}
	isTaken := func(port *kubev1.ContainerPort) bool { return port.GetContainerPort() == pytorchPort }
	if i := slices.IndexFunc(trainer.GetPorts(), isTaken); i >= 0 {
		trainer.At.Child("ports").Index(i).Child("name").Refuse(pytorchCollisionRule, pytorchPortName,
			"the operator adds port %d again unless it is named %s; give it that name", pytorchPort, pytorchPortName)
		return
	}
	trainer.AddPort(&kubev1.ContainerPort{Name: new(pytorchPortName), ContainerPort: new(int32(pytorchPort))})
}

// addWaitForMaster adds the init container with which a worker waits until the Master's name resolves.
func addWaitForMaster(draft *pod.Draft) {
	at, added := draft.AddInitContainer(&kubev1.Container{
		Name:  new("init-pytorch"),
		Image: new("alpine"),
		Resources: &kubev1.ResourceRequirements{
			Requests: map[string]string{pod.CPU: "50m", pod.Memory: "10Mi"},
			Limits:   map[string]string{pod.CPU: "100m", pod.Memory: "20Mi"},
		},
	})
	if added {
		// Only the pod's own resources can be at odds with it.
		at.MadeFrom(draft.At.Child("resources"))
	}
}

// validatePodService checks the Service that has each port of the container that trains, always as TCP.
func validatePodService(trainer pod.DraftContainer) {
	ports := trainer.GetPorts()
	if len(ports) < 2 {
		return
	}
	root := trainer.At.Derived()
	spec := &kubev1.ServiceSpec{ClusterIp: new(service.Headless)}
	names := map[string]bool{}
	for i, port := range ports {
		if isRefusedInPod(port, names) {
			return
		}
		names[port.GetName()] = true
		at, origin := root.Child("spec").Child("ports").Index(i), trainer.At.Child("ports").Index(i)
		at.From(origin)
		at.Child("port").From(origin.Child("containerPort"))
		spec.Ports = append(spec.Ports, &kubev1.ServicePort{Name: port.Name, Port: port.ContainerPort})
	}
	service.Validate(root, service.Service{Spec: spec})
}

// isRefusedInPod reports whether the pod's own rules have said all there is to say of a port.
func isRefusedInPod(port *kubev1.ContainerPort, earlierNames map[string]bool) bool {
	name, number := port.GetName(), port.GetContainerPort()
	hasBadName := name != "" && (earlierNames[name] || label.PortName.Fault(name) != "")
	return hasBadName || number < 1 || number > math.MaxUint16
}

// validateServiceNames checks the longest of the Services' names, which are those of the pods.
func (j *pytorchJob) validateServiceNames() {
	switch {
	case j.has(pytorchWorker):
		service.ValidateName(j.nameAt, j.podName(pytorchWorker, max(j.count(pytorchWorker), 1)-1))
	case j.has(pytorchMaster):
		service.ValidateName(j.nameAt, j.podName(pytorchMaster, 0))
	}
}
