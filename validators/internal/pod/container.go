package pod

import (
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	containerNameRule = report.Declare(report.Rule{
		ID: "pod.container.name", Stage: report.Launch,
		Summary: "A container's name is at most 63 lower-case letters, digits and '-', and no other container has it.",
		Remedy:  "Rename the container.",
		Example: "# PodSpec\ncontainers: [{name: my_app, image: app}]",
	})
	imageRule = report.Declare(report.Rule{
		ID: "pod.container.image", Stage: report.Launch,
		Summary: "A container has an image, with no space around it, and a known pull policy.",
		Remedy:  "Name the image. The policies are Always, IfNotPresent and Never.",
		Example: "# PodSpec\ncontainers: [{name: app}]",
	})
	imagePlaceholderRule = report.Declare(report.Rule{
		ID:      "pod.container.image-placeholder",
		Summary: "An image holds no ${…} or {{…}}. The API server takes it, but no node can pull it.",
		Remedy:  "Render the file first, with envsubst, helm template or the like.",
		Example: "# PodSpec\ncontainers: [{name: app, image: 'app:${TAG}'}]",
	})
	policyRule = report.Declare(report.Rule{
		ID: "pod.container.policy", Stage: report.Launch,
		Summary: "A container's termination message and resize policies have known values.",
		Remedy:  "Write a value that the message lists.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, terminationMessagePolicy: Logs}]",
	})
	initRule = report.Declare(report.Rule{
		ID: "pod.container.init", Stage: report.Launch,
		Summary: "An init container has probes or lifecycle hooks only if it is a sidecar.",
		Remedy:  "Remove them, or add restartPolicy: Always to make it a sidecar.",
		Example: "# PodSpec\ninitContainers: [{name: wait, image: app, readinessProbe: {tcpSocket: {port: 80}}}]",
	})
)

func isSidecar(initContainer *kubev1.Container) bool {
	return initContainer.GetRestartPolicy() == "Always"
}

func (c *checker) validateContainers() {
	names := taken{}
	for i, container := range c.Spec.GetContainers() {
		at := c.at.Child("containers").Index(i)
		c.validateContainer(at, container, names)
		validateRestart(at, container, false)
		c.validateHandlers(at, container)
	}
	for i, container := range c.Spec.GetInitContainers() {
		at := c.at.Child("initContainers").Index(i)
		c.validateContainer(at, container, names)
		validateRestart(at, container, true)
		if isSidecar(container) {
			c.validateHandlers(at, container)
		} else if at.Child("restartPolicy").Intact() {
			validateRunsOnce(at, container)
		}
	}
}

// validateRunsOnce checks an init container that is no sidecar.
func validateRunsOnce(at report.Field, container *kubev1.Container) {
	const when = "in an init container without restartPolicy: Always"
	// A lifecycle that has only a stopSignal is dropped with it.
	hooks := container.GetLifecycle()
	isDropped := hooks != nil && hooks.StopSignal != nil && hooks.PostStart == nil && hooks.PreStop == nil
	forbid(at, initRule, when,
		choice{"lifecycle", hooks != nil && !isDropped},
		choice{"livenessProbe", container.LivenessProbe != nil},
		choice{"readinessProbe", container.ReadinessProbe != nil},
		choice{"startupProbe", container.StartupProbe != nil})
	for i, policy := range container.GetResizePolicy() {
		if policy.GetRestartPolicy() == "RestartContainer" {
			at := at.Child("resizePolicy").Index(i).Child("restartPolicy").OnlyIn(kubeversion.NoRestartOnInitResize)
			at.Suggest(initRule, "NotRequired", "RestartContainer cannot be set %s; write NotRequired", when)
		}
	}
}

func (c *checker) validateContainer(at report.Field, container *kubev1.Container, names taken) {
	if validateName(at, containerNameRule, container.GetName()) {
		names.add(at.Child("name"), containerNameRule, container.GetName())
	}
	c.validateImage(at, container)
	if policy := container.GetTerminationMessagePolicy(); policy != "" {
		at.Child("terminationMessagePolicy").OneOf(policyRule, policy, "File", "FallbackToLogsOnError")
	}
	c.validateResizePolicy(at, container)
	validatePorts(at, container.GetPorts())
	c.validateEnv(at, container)
	c.validateMounts(at, container)
	if container.Resources != nil {
		c.validateResources(at.Child("resources"), container.GetResources(), ResourceNameFault)
	}
	if container.SecurityContext != nil {
		c.validateContainerSecurity(at.Child("securityContext"), container.GetSecurityContext())
	}
}

func (c *checker) validateImage(at report.Field, container *kubev1.Container) {
	image := container.GetImage()
	switch trimmed := strings.TrimSpace(image); {
	case image == "":
		at.Needs(imageRule, "image", image)
	case trimmed != image:
		imageAt := at.In(c.podStage).Child("image").Certain()
		imageAt.Suggest(imageRule, trimmed, "%q has space around it; remove that", image)
	case report.Placeholder(image) != "":
		at.Child("image").Report(imagePlaceholderRule, "no node can pull %q", image)
	}
	if policy := container.GetImagePullPolicy(); policy != "" {
		at.Child("imagePullPolicy").OneOf(imageRule, policy, "Always", "IfNotPresent", "Never")
	}
}

func (c *checker) validateResizePolicy(at report.Field, container *kubev1.Container) {
	resources := taken{}
	for i, policy := range container.GetResizePolicy() {
		at := at.Child("resizePolicy").Index(i)
		if at.Child("resourceName").OneOf(policyRule, policy.GetResourceName(), "cpu", "memory") {
			resources.add(at.Child("resourceName"), policyRule, policy.GetResourceName())
		}
		at = at.Child("restartPolicy")
		restart := policy.GetRestartPolicy()
		at.OneOf(policyRule, restart, "NotRequired", "RestartContainer")
		if restart == "RestartContainer" && c.Spec.GetRestartPolicy() == "Never" {
			at.Suggest(policyRule, "NotRequired",
				"the pod's restart policy is Never, so a resize cannot restart it; write NotRequired")
		}
	}
}
