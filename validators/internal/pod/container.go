package pod

import (
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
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
	names := map[string]bool{}
	for i, container := range c.Spec.GetContainers() {
		at := c.at.Child("containers").Index(i)
		c.validateContainer(at, container, names)
		c.validateHandlers(at, container)
	}
	for i, container := range c.Spec.GetInitContainers() {
		at := c.at.Child("initContainers").Index(i)
		c.validateContainer(at, container, names)
		if isSidecar(container) {
			c.validateHandlers(at, container)
		} else if at.Child("restartPolicy").Intact() {
			forbid(at, initRule, "in an init container without restartPolicy: Always",
				choice{"lifecycle", container.Lifecycle != nil},
				choice{"livenessProbe", container.LivenessProbe != nil},
				choice{"readinessProbe", container.ReadinessProbe != nil},
				choice{"startupProbe", container.StartupProbe != nil})
		}
	}
}

func (c *checker) validateContainer(at report.Field, container *kubev1.Container, names map[string]bool) {
	if name := container.GetName(); at.Needs(containerNameRule, "name", name) && label.DNSLabel.Validate(at.Child("name"), containerNameRule, name) {
		once(at.Child("name"), containerNameRule, names, name)
	}
	c.validateImage(at, container)
	if policy := container.GetTerminationMessagePolicy(); policy != "" {
		at.Child("terminationMessagePolicy").OneOf(policyRule, policy, "File", "FallbackToLogsOnError")
	}
	c.validateResizePolicy(at, container)
	validatePorts(at, container.GetPorts())
	validateEnv(at, container)
	c.validateMounts(at, container)
	if container.Resources != nil {
		c.validateResources(at.Child("resources"), container.GetResources(), containerResourceFault)
	}
	if container.SecurityContext != nil {
		c.validateContainerSecurity(at.Child("securityContext"), container.GetSecurityContext())
	}
}

func (c *checker) validateImage(at report.Field, container *kubev1.Container) {
	image := container.GetImage()
	switch trimmed := strings.TrimSpace(image); {
	case !at.Needs(imageRule, "image", image):
	case trimmed != image:
		at.In(c.podStage).Child("image").Suggest(imageRule, trimmed, "%q has space around it; remove that", image)
	case report.Placeholder(image) != "":
		at.Child("image").Report(imagePlaceholderRule, "no node can pull %q", image)
	}
	if policy := container.GetImagePullPolicy(); policy != "" {
		at.Child("imagePullPolicy").OneOf(imageRule, policy, "Always", "IfNotPresent", "Never")
	}
}

func (c *checker) validateResizePolicy(at report.Field, container *kubev1.Container) {
	resources := map[string]bool{}
	for i, policy := range container.GetResizePolicy() {
		at := at.Child("resizePolicy").Index(i)
		if at.Child("resourceName").OneOf(policyRule, policy.GetResourceName(), "cpu", "memory") {
			once(at.Child("resourceName"), policyRule, resources, policy.GetResourceName())
		}
		restart := policy.GetRestartPolicy()
		if at.Child("restartPolicy").OneOf(policyRule, restart, "NotRequired", "RestartContainer") &&
			restart != "NotRequired" && c.Spec.GetRestartPolicy() == "Never" {
			at.Child("restartPolicy").Suggest(policyRule, "NotRequired", "the pod's restart policy is Never, so a resize cannot restart it; write NotRequired")
		}
	}
}
