package kuberay

import (
	"slices"
	"sync"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	collisionRule = report.Declare(report.Rule{
		ID: "kuberay.collision", Stage: report.Launch,
		Summary: "Nothing takes the name, path or port of what the operator adds: " +
			"the containers autoscaler, wait-gcs-ready and ray-job-submitter, its volumes, and port 8080 for metrics.",
		Remedy: "Rename or move your own.",
		Example: "# RayCluster\nspec: {headGroupSpec: {template: {spec: {\n" +
			"  initContainers: [{name: autoscaler, image: a}]}}}}",
	})
	podNameRule = report.Declare(report.Rule{
		ID: "kuberay.head-pod-name", Stage: report.Launch,
		Summary: "A name in the head's template becomes the name of its pod, so it is a valid one.",
		Remedy:  "Remove the name.",
		Example: "# RayCluster\nspec: {headGroupSpec: {template: {metadata: {name: Head}}}}",
	})
)

var operator = pod.Operator{Name: "the operator", Collision: collisionRule}

const (
	headRole = "head"
	waitName = "wait-gcs-ready"

	metricsPortName = "metrics"
	metricsPort     = 8080
)

var waitResources = sync.OnceValue(func() *kubev1.ResourceRequirements { return guaranteed("200m", "256Mi") })

// validatePod checks a group's pod as the operator makes it.
// Of what the operator adds, it has only the parts that can be refused or that take resources.
func (c *cluster) validatePod(g *group) pod.Role {
	draft := operator.Derive(g.at.Child("template").Derived(), g.GetTemplate())
	c.replaceLabels(g, draft)
	if c.neverRestarts() || g.isHead() && c.submitsFromHead {
		draft.Spec.RestartPolicy = new("Never")
	}
	ray := draft.Container(0)
	if !ray.HasPort(metricsPortName) {
		ray.AddPort(&kubev1.ContainerPort{Name: new(metricsPortName), ContainerPort: new(int32(metricsPort))})
	}
	if _, elsewhere := g.GetRayStartParams()["plasma-directory"]; !elsewhere {
		addScratch(draft, ray, "shared-mem", "/dev/shm")
	}
	c.addAuthentication(draft, ray)
	c.addTLS(g, draft, ray)
	c.addCollector(g, draft)

	name := g.name
	if g.isHead() {
		name = headRole
		c.completeHead(draft, ray)
	} else {
		g.addWait(draft, ownContainer(waitName, waitResources()))
	}
	draft.Validate()
	return pod.Role{Name: name, Count: c.podCount(g), Pod: draft.Pod, At: g.at}
}

func (c *cluster) completeHead(draft *pod.Draft, ray pod.DraftContainer) {
	head := c.head()
	if name := head.GetTemplate().GetMetadata().GetName(); name != "" {
		label.Subdomain.Validate(head.at.Child("template").Child("metadata").Child("name"), podNameRule, name)
	}
	c.addFaultTolerance(draft, ray)
	if c.submitsFromHead {
		at, added := draft.AddContainer(ownContainer(submitterName, submitterResources()))
		if added {
			at.MadeFrom(head.podAt)
		}
	}
	if c.isAutoscaled() {
		c.addAutoscaler(draft)
	}
}

// replaceLabels clears the template's labels that others replace. The new values are checked where they are written.
func (c *cluster) replaceLabels(g *group, draft *pod.Draft) {
	for key := range g.GetTemplate().GetMetadata().GetLabels() {
		_, isGroups := g.GetLabels()[key]
		if isGroups || c.setsLabel(g, key) {
			draft.SetLabel(key, "")
		}
	}
}

func (c *cluster) setsLabel(g *group, key string) bool {
	switch key {
	case "ray.io/cluster", "ray.io/node-type", "ray.io/group":
		return true
	case "ray.io/serve":
		return c.kind == rayService
	case "ray.io/worker-group-replica-index":
		return !g.isHead()
	case "ray.io/worker-group-replica-name", "ray.io/replica-host-index":
		return g.worker.GetNumOfHosts() > 1
	default:
		return false
	}
}

// addWait adds an init container that runs with the rights of Ray's own.
func (g *group) addWait(draft *pod.Draft, container *kubev1.Container) {
	container.SecurityContext = g.ray.GetSecurityContext()
	at, added := draft.AddInitContainer(container)
	if added {
		at.From(g.rayAt)
		// Only the pod's own amounts can leave no room for these.
		at.Child("resources").MadeFrom(g.podAt.Child("resources"))
	}
}

// addLogReader adds a container, described at origin, that shares Ray's folder of logs.
func addLogReader(draft *pod.Draft, container *kubev1.Container, origin report.Field) {
	const volume, path = "ray-logs", "/tmp/ray"
	addScratch(draft, draft.Container(0), volume, path)
	container.VolumeMounts = slices.Clip(container.GetVolumeMounts())
	at, added := draft.AddContainer(container)
	if added {
		at.From(origin)
		addScratch(draft, draft.Container(len(draft.Spec.GetContainers())-1), volume, path)
	}
}

// addScratch mounts a volume, unless the user has mounted one there.
func addScratch(draft *pod.Draft, container pod.DraftContainer, volume, path string) {
	if !container.HasMountAt(path) {
		addVolumeIfMissing(draft, volume)
		container.AddMount(&kubev1.VolumeMount{Name: &volume, MountPath: &path})
	}
}

// addVolumeIfMissing lets the user's volume stand in for the operator's. The source does not bear on any rule.
func addVolumeIfMissing(draft *pod.Draft, name string) {
	if !draft.HasVolume(name) {
		draft.AddVolume(&kubev1.Volume{Name: &name, EmptyDir: &kubev1.EmptyDirVolumeSource{}})
	}
}

// ownContainer returns a container of the operator's. Its real image is Ray's, which is checked where it is written.
func ownContainer(name string, resources *kubev1.ResourceRequirements) *kubev1.Container {
	return &kubev1.Container{Name: &name, Image: new("ray"), Resources: resources}
}

func guaranteed(cpu, memory string) *kubev1.ResourceRequirements {
	return &kubev1.ResourceRequirements{Requests: amounts(cpu, memory), Limits: amounts(cpu, memory)}
}

func amounts(cpu, memory string) map[string]string {
	return map[string]string{pod.CPU: cpu, pod.Memory: memory}
}
