package spark

import (
	"cmp"
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var imageRule = report.Declare(report.Rule{
	ID:      "spark.image.missing",
	Summary: "The application or each role names an image. An image in a pod template does not count.",
	Remedy:  "Set image, unless your operator's spark-defaults.conf does.",
	Example: "# SparkApplication\nspec: {image: null}",
})

// container returns Spark's own container, built on the template's at index, and adds its volumes to the pod.
func (r *role) container(podAt report.Field, spec *kubev1.PodSpec, index int) *kubev1.Container {
	at, baseAt := podAt.Child("containers").Index(0), r.at
	var base *kubev1.Container
	if index >= 0 {
		base, baseAt = spec.GetContainers()[index], r.at.Child("template").Child("spec").Child("containers").Index(index)
	}
	at.From(baseAt)
	c := pod.ShallowCopy(base)
	if base == nil {
		c.Name = new(r.containerName())
	}
	r.setImage(at, c)
	c.Resources = r.resources(at.Child("resources"), base.GetResources())
	c.Env = r.env(at.Child("env"), base.GetEnv())
	c.EnvFrom = extend(at, "envFrom", base.GetEnvFrom(), r.at, r.spec.GetEnvFrom())
	replace(at, "securityContext", &c.SecurityContext, r.at, r.spec.GetSecurityContext())
	replace(at, "lifecycle", &c.Lifecycle, r.at, r.spec.GetLifecycle())

	ports := r.ports(at.Child("ports"), base.GetPorts(), baseAt.Child("ports"))
	s := storage{
		role:    r,
		volumes: list[*kubev1.Volume]{podAt.Child("volumes"), slices.Clip(spec.GetVolumes())},
		mounts:  list[*kubev1.VolumeMount]{at.Child("volumeMounts"), slices.Clip(base.GetVolumeMounts())},
	}
	s.addAll()
	r.addPrometheus(&s, &ports)
	spec.Volumes, c.VolumeMounts, c.Ports = s.volumes.items, s.mounts.items, ports.items
	return c
}

func (r *role) setImage(at report.Field, c *kubev1.Container) {
	app := r.application
	image := typed(r.at, "image", r.image)
	if image.text == "" {
		image = typed(app.at, "image", app.spec.Image)
	}
	if image.text == "" {
		app.at.Child("image").Report(imageRule, "no image is named, so spark-submit fails unless the operator has a default; set one")
		image.at = r.at
	}
	c.Image = new(cmp.Or(image.text, "spark"))
	at.Child("image").From(image.at)

	c.ImagePullPolicy = nil
	if policy := r.property("spark.kubernetes.container.image.pullPolicy", typed(app.at, "imagePullPolicy", app.spec.ImagePullPolicy).unlessEmpty()); policy.given {
		if policy.text == "" {
			policy.at.Report(confValueRule, "the pull policy is empty; write Always, IfNotPresent or Never")
		}
		c.ImagePullPolicy = new(policy.text)
		at.Child("imagePullPolicy").From(policy.at)
	}
}

func (r *role) addPrometheus(s *storage, ports *list[*kubev1.ContainerPort]) {
	monitoring := r.application.spec.GetMonitoring()
	exporter := monitoring.GetPrometheus()
	exposed := r.name == driver && monitoring.GetExposeDriverMetrics() || r.name == executor && monitoring.GetExposeExecutorMetrics()
	if exporter == nil || !exposed || monitoring.GetMetricsPropertiesFile() != "" && exporter.GetConfigFile() != "" {
		return
	}
	at := r.application.at.Child("monitoring").Child("prometheus")
	s.addNamedAfter(r.application.name+"-prom-conf-vol", r.nameAt, "/etc/metrics/conf", at)
	added := port("jmx-exporter", cmp.Or(exporter.GetPort(), 8090))
	if exporter.PortName != nil {
		added.Name = exporter.PortName
	}
	addedAt := ports.put(added)
	addedAt.MadeFrom(at.Child("port"))
	addedAt.Child("name").From(at.Child("portName"))
}
