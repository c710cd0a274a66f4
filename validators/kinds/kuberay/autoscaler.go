package kuberay

import (
	"sync"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	autoscalerRule = report.Declare(report.Rule{
		ID: "kuberay.autoscaler", Stage: report.Controller,
		Summary: "A group's idleTimeoutSeconds and priority need version 2 of the autoscaler. " +
			"No group is suspended under an autoscaler.",
		Remedy:  "Set autoscalerOptions.version to v2, or remove the field.",
		Example: workerExample + "groupName: cpu, suspend: true}]}",
	})
	restartRule = report.Declare(report.Rule{
		ID: "kuberay.restart-policy", Stage: report.Controller,
		Summary: "Pods are not restarted under version 2 of the autoscaler, nor is the head in SidecarMode.",
		Remedy:  "Remove restartPolicy, or write Never.",
		Example: "# RayCluster\nspec: {headGroupSpec: {template: {spec: {restartPolicy: Always}}}}",
	})
	unknownCPURule = report.Declare(report.Rule{
		ID:      "kuberay.autoscaler.no-cpu",
		Summary: "With autoscaling, each group states its CPUs. The autoscaler stops if it cannot size a node.",
		Remedy:  "Give Ray's container a CPU limit or request, or set num-cpus.",
		Example: "# RayCluster\nspec: {workerGroupSpecs: [{groupName: cpu, " +
			"template: {spec: {containers: [{name: ray, image: ray}]}}}]}",
	})
)

const (
	autoscalerName = "autoscaler"
	// secondVersionEnv is the older way to choose version 2 of the autoscaler.
	secondVersionEnv = "RAY_enable_autoscaler_v2"
	// prioritySince is the minor release of Ray 2 that ranks groups.
	prioritySince = 56
)

var autoscalerResources = sync.OnceValue(func() *kubev1.ResourceRequirements { return guaranteed("500m", "512Mi") })

func (c *cluster) isAutoscaled() bool { return c.spec.GetEnableInTreeAutoscaling() }

func (c *cluster) namesSecondVersion() bool {
	return c.spec.GetAutoscalerOptions().GetVersion() == "v2"
}

// neverRestarts reports whether the operator sets the restart policy of all pods.
func (c *cluster) neverRestarts() bool { return c.isAutoscaled() && c.namesSecondVersion() }

func (c *cluster) envChoosesSecondVersion() bool {
	value := findEnv(c.head().ray.GetEnv(), secondVersionEnv).GetValue()
	return value == "1" || value == "true"
}

func (c *cluster) validateAutoscaler() {
	head, options := c.head(), c.spec.GetAutoscalerOptions()
	if options != nil {
		at := c.at.Child("autoscalerOptions")
		at.Child("idleTimeoutSeconds").AtLeast(rangeRule, int64(options.GetIdleTimeoutSeconds()), 0)
		refuseEnv(at, options.GetEnv(), "it sets that itself, so remove it", "KUBERAY_GEN_AUTOSCALER_START_CMD")
	}
	if c.isAutoscaled() && options.GetVersion() != "" {
		refuseEnv(head.rayAt, head.ray.GetEnv(), "remove it, since autoscalerOptions has version", secondVersionEnv)
	}
	if !c.isAutoscaled() && c.envChoosesSecondVersion() && c.at.Child("enableInTreeAutoscaling").Intact() {
		refuseEnv(head.rayAt, head.ray.GetEnv(), "remove it, or set enableInTreeAutoscaling", secondVersionEnv)
	}
	lacksSecondVersion := c.lacksSecondVersion()
	for i := range c.groups {
		g := &c.groups[i]
		if c.neverRestarts() {
			g.refuseRestarts("under version 2 of the autoscaler")
		}
		if !g.isHead() {
			c.validateScaling(g, lacksSecondVersion)
		}
	}
}

func (g *group) refuseRestarts(when string) {
	if policy := g.podSpec().GetRestartPolicy(); policy != "" && policy != "Never" {
		g.podAt.Child("restartPolicy").Refuse(restartRule, "Never",
			"%q is not allowed %s; write Never, or leave it out", policy, when)
	}
}

func (c *cluster) validateScaling(g *group, lacksSecondVersion bool) {
	const unread = "only version 2 of the autoscaler reads this; set autoscalerOptions.version to v2"
	if g.worker.GetSuspend() && c.isAutoscaled() {
		g.at.Child("suspend").Report(autoscalerRule,
			"a group cannot be suspended under an autoscaler; set its maxReplicas to 0 instead")
	}
	if seconds := g.worker.GetIdleTimeoutSeconds(); seconds < 0 {
		g.at.Child("idleTimeoutSeconds").AtLeast(rangeRule, int64(seconds), 0)
	} else if g.worker.IdleTimeoutSeconds != nil && lacksSecondVersion {
		g.at.Child("idleTimeoutSeconds").Report(autoscalerRule, unread)
	}
	if g.worker.GetPriority() == 0 {
		return
	}
	c.needsRay(g.at.Child("priority"), "a group's priority", prioritySince)
	if lacksSecondVersion {
		g.at.Child("priority").Report(autoscalerRule, unread)
	}
}

// lacksSecondVersion is false if a mistake leaves the version in doubt.
func (c *cluster) lacksSecondVersion() bool {
	if c.namesSecondVersion() || c.envChoosesSecondVersion() {
		return false
	}
	head, versionAt := c.head(), c.at.Child("autoscalerOptions").Child("version")
	return head.ray != nil && head.rayAt.Child("env").Intact() && versionAt.Intact()
}

func (c *cluster) warnOfUnknownCPU(g *group) {
	if !c.isAutoscaled() {
		return
	}
	_, isParam := g.GetRayStartParams()["num-cpus"]
	_, isLimited := g.ray.GetResources().GetLimits()[pod.CPU]
	_, isRequested := g.ray.GetResources().GetRequests()[pod.CPU]
	if isParam || isLimited || isRequested || g.setsParam("num-cpus") || !g.at.Intact() {
		return
	}
	g.rayAt.Child("resources").Report(unknownCPURule,
		"the autoscaler stops unless it knows the CPUs of each group; add a CPU limit, or set num-cpus")
}

// addAutoscaler adds its container to the head's pod.
func (c *cluster) addAutoscaler(draft *pod.Draft) {
	if draft.Spec.GetServiceAccountName() == "" {
		// The operator makes an account of this name, which hides one in the older field serviceAccount.
		draft.Spec.ServiceAccountName = new("ray")
	}
	options := pod.OrEmpty(c.spec.GetAutoscalerOptions())
	container := ownContainer(autoscalerName, autoscalerResources())
	if options.Image != nil {
		container.Image = options.Image
	}
	if options.Resources != nil {
		container.Resources = options.GetResources()
	}
	container.ImagePullPolicy, container.SecurityContext = options.ImagePullPolicy, options.GetSecurityContext()
	container.Env, container.EnvFrom = options.GetEnv(), options.GetEnvFrom()
	container.VolumeMounts = options.GetVolumeMounts()
	addLogReader(draft, container, c.at.Child("autoscalerOptions"))
}
