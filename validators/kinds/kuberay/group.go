package kuberay

import (
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	kuberayv1 "github.com/validatord/validatord/gen/validatord/kuberay/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/ray"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	containersRule = report.Declare(report.Rule{
		ID: "kuberay.containers", Stage: report.Controller,
		Summary: "Each pod template has a container.",
		Remedy:  "Add one under template.spec.containers.",
		Example: "# RayCluster\nspec: {headGroupSpec: {template: {spec: {containers: []}}}}",
	})
	groupParamRule = report.Declare(report.Rule{
		ID: "kuberay.group.parameter", Stage: report.Controller,
		Summary: "A group gives its Ray labels under labels, " +
			"and its Ray resources under resources or in rayStartParams, not in both.",
		Remedy:  "Move the entry from rayStartParams to the group's own field.",
		Example: "# RayCluster\nspec: {headGroupSpec: {rayStartParams: {labels: pool=head}}}",
	})
	groupNameRule = report.Declare(report.Rule{
		ID: "kuberay.group.name", Stage: report.Launch,
		Summary: "A group's name fits in the names and labels of its pods: letters, digits, '-' and '.'.",
		Remedy:  "Shorten the name, and write '-' for '_'.",
		Example: workerExample + "groupName: gpu_group}]}",
	})
	repeatedGroupRule = report.Declare(report.Rule{
		ID:      "kuberay.group.repeated",
		Summary: "No two groups share a name. The operator would count and delete the pods of one as the other's.",
		Remedy:  "Rename one of them.",
		Example: workerExample + "groupName: headgroup}]}",
	})
	groupResourceRule = report.Declare(report.Rule{
		ID:      "kuberay.group.resource",
		Summary: "Each of a group's resources is a quantity. The operator drops any other.",
		Remedy:  "Write a number, or a size such as 8Gi.",
		Example: "# RayJob\nspec: {rayClusterSpec: {headGroupSpec: {resources: {memory: 8GB}}}}",
	})
)

// workerExample starts the example of a rule on a worker group. The rule adds fields, and closes the brackets.
const workerExample = "# RayCluster\nspec: {workerGroupSpecs: [{\n" +
	"  template: {spec: {containers: [{name: ray, image: ray, resources: {limits: {cpu: 1}}}]}},\n  "

// headGroupName is what the operator calls the head's group.
const headGroupName = "headgroup"

// groupSpec is what the head's spec and a worker group's share.
type groupSpec interface {
	GetRayStartParams() map[string]string
	GetResources() map[string]string
	GetLabels() map[string]string
	GetTemplate() *kubev1.PodTemplateSpec
}

// group is the head or a worker group.
type group struct {
	groupSpec
	name string
	// worker is nil for the head.
	worker *kuberayv1.WorkerGroupSpec
	// ray is the first container, in which the operator starts Ray. It is nil if there is none.
	ray              *kubev1.Container
	at, podAt, rayAt report.Field
}

func newGroup(at report.Field, name string, spec groupSpec) group {
	g := group{groupSpec: spec, name: name, at: at, podAt: at.Child("template").Child("spec")}
	g.rayAt = g.podAt.Child("containers").Index(0)
	if containers := g.podSpec().GetContainers(); len(containers) > 0 {
		g.ray = containers[0]
	}
	return g
}

func (g *group) isHead() bool { return g.worker == nil }

func (g *group) podSpec() *kubev1.PodSpec { return g.GetTemplate().GetSpec() }

func (g *group) paramAt(key string) report.Field { return g.at.Child("rayStartParams").Key(key) }

func (c *cluster) validateGroup(g *group) {
	if g.ray == nil {
		g.podAt.Child("containers").Report(containersRule, "there is no container to run Ray in; add one")
	}
	g.validateLabels()
	g.validateResources()
	if !g.isHead() {
		c.validateReplicas(g)
	}
}

func (g *group) validateLabels() {
	if _, given := g.GetRayStartParams()["labels"]; given {
		g.paramAt("labels").OnKey().Refuse(groupParamRule, "",
			"the operator refuses labels as a start parameter; list them under the group's labels")
	}
	for key, value := range g.GetLabels() {
		// They label the pods too, and Kubernetes asks more of a key than Ray does.
		at := g.at.In(report.Controller).Child("labels").Key(key)
		if label.KeyFault(key) == "" {
			ray.ValidatePair(at, key, value)
		} else {
			label.ValidatePair(at, key, value)
		}
	}
}

func (g *group) validateResources() {
	if len(g.GetResources()) == 0 {
		return
	}
	for _, key := range [...]string{"num-cpus", "num-gpus", "memory", "resources"} {
		if g.GetRayStartParams()[key] != "" {
			g.paramAt(key).OnKey().Refuse(groupParamRule, "",
				"the group has resources, so %s cannot be a start parameter; move it there", key)
		}
	}
	for name, amount := range g.GetResources() {
		if _, isQuantity := quantity.Parse(amount); !isQuantity {
			g.at.Child("resources").Key(name).Suggest(groupResourceRule, quantity.Mend(amount),
				"%q is not a quantity, so the operator drops this resource; write one such as 4 or 8Gi", amount)
		}
	}
}

func (c *cluster) validateGroupNames() {
	seen := map[string]bool{headGroupName: true}
	for _, g := range c.workers() {
		at := g.at.Child("groupName")
		c.validateGroupName(at, g.worker)
		if seen[g.name] {
			at.Report(repeatedGroupRule,
				"another group is named %q, so the operator takes the pods of one for the other's; rename it", g.name)
		}
		seen[g.name] = true
	}
}

// The operator keeps this much of "CLUSTER-GROUP" in the name of a worker's pod.
const maxPodPrefix = 50

func (c *cluster) validateGroupName(at report.Field, worker *kuberayv1.WorkerGroupSpec) {
	name := worker.GetGroupName()
	if fault := label.ValueFault(name); fault != "" {
		at.Suggest(groupNameRule, label.DNSLabel.Mend(name), "the name labels the group's pods, and %q %s", name, fault)
		return
	}
	if worker.GetNumOfHosts() > 1 {
		replica := name + clusterSuffix
		if fault := label.ValueFault(replica); fault != "" {
			at.Report(groupNameRule, "the hosts of a replica get a label such as %q, which %s", replica, fault)
			return
		}
	}
	if !strings.ContainsAny(name, "_.") || !c.nameAt.Intact() {
		return
	}
	prefix := c.clusterName() + "-" + name
	prefix = strings.ToLower(prefix[:min(len(prefix), maxPodPrefix)]) + "-worker-"
	if fault := meta.PrefixFault(prefix); fault != "" {
		at.Suggest(groupNameRule, label.DNSLabel.Mend(name),
			"the names of the group's pods start with %q, which %s", prefix, fault)
	}
}

func (c *cluster) clusterName() string {
	if c.kind == rayCluster {
		return c.name
	}
	return c.name + clusterSuffix
}
