package spark

import (
	"cmp"
	"path"
	"slices"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	imageRule = report.Declare(report.Rule{
		ID:      "spark.image.missing",
		Summary: "The application or each role names an image. An image in a pod template does not count.",
		Remedy:  "Set image, unless your operator's spark-defaults.conf does.",
		Example: "# SparkApplication\nspec: {image: null}",
	})
	readOnlyRule = report.Declare(report.Rule{
		ID:      "spark.read-only-root",
		Summary: "A container with a read-only root has a volume in which Spark can keep temporary files.",
		Remedy:  "Mount an emptyDir at /tmp. Most images need another at /opt/spark/work-dir.",
		Example: "# SparkApplication\nspec: {executor: {securityContext: {readOnlyRootFilesystem: true}}}",
	})
)

// container returns Spark's own container, built on the template's at index, and adds the user's volumes to the pod.
func (r *role) container(podAt report.Field, spec *kubev1.PodSpec, index int) *kubev1.Container {
	at, baseAt := podAt.Child("containers").Index(0), r.at
	var base *kubev1.Container
	if index >= 0 {
		base = spec.GetContainers()[index]
		baseAt = r.at.Child("template").Child("spec").Child("containers").Index(index)
	}
	at.From(baseAt)
	c := pod.ShallowCopy(base)
	if base == nil {
		c.Name = new(r.containerName())
	}
	r.setImage(at, c)
	r.setPullPolicy(at, c)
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
	r.warnOfReadOnlyRoot(at, c)
	return c
}

func (r *role) warnOfReadOnlyRoot(at report.Field, c *kubev1.Container) {
	if !c.GetSecurityContext().GetReadOnlyRootFilesystem() {
		return
	}
	isTemporary := func(mount *kubev1.VolumeMount) bool {
		return path.Clean(mount.GetMountPath()) == "/tmp" && !mount.GetReadOnly()
	}
	if !slices.ContainsFunc(c.GetVolumeMounts(), isTemporary) && !r.movesTemporaryFiles() {
		at.Child("securityContext").Child("readOnlyRootFilesystem").Report(readOnlyRule,
			"the %s cannot write its temporary files; mount an emptyDir at /tmp, and one at the image's working folder",
			r.name)
	}
}

func (r *role) movesTemporaryFiles() bool {
	own := typed(r.at, "javaOptions", r.javaOptions).or(r.conf(r.keys.javaOptions))
	return strings.Contains(own.text, "java.io.tmpdir") ||
		strings.Contains(r.conf(r.keys.defaultJavaOptions).text, "java.io.tmpdir")
}

func (r *role) setImage(at report.Field, c *kubev1.Container) {
	app := r.application
	image := typed(r.at, "image", r.image)
	if image.text == "" {
		image = typed(app.at, "image", app.spec.Image)
	}
	if image.text == "" {
		app.at.Child("image").Report(imageRule,
			"no image is named, so spark-submit fails unless the operator has a default; set one")
		image.at = r.at
	}
	c.Image = new(cmp.Or(image.text, "spark"))
	at.Child("image").From(image.at)
}

func (r *role) setPullPolicy(at report.Field, c *kubev1.Container) {
	own := typed(r.application.at, "imagePullPolicy", r.application.spec.ImagePullPolicy).unlessEmpty()
	policy := r.property("spark.kubernetes.container.image.pullPolicy", own)
	c.ImagePullPolicy = nil
	if !policy.given {
		return
	}
	if policy.text == "" {
		policy.at.Report(confValueRule, "the pull policy is empty; write Always, IfNotPresent or Never")
	}
	c.ImagePullPolicy = new(policy.text)
	at.Child("imagePullPolicy").From(policy.at)
}

// addPrometheus adds the volume with the exporter's configuration, and its port.
func (r *role) addPrometheus(s *storage, ports *list[*kubev1.ContainerPort]) {
	monitoring := r.application.spec.GetMonitoring()
	exporter := monitoring.GetPrometheus()
	isExposed := monitoring.GetExposeDriverMetrics()
	if r.name == executor {
		isExposed = monitoring.GetExposeExecutorMetrics()
	}
	isConfiguredInImage := monitoring.GetMetricsPropertiesFile() != "" && exporter.GetConfigFile() != ""
	if exporter == nil || !isExposed || isConfiguredInImage {
		return
	}
	at := r.application.at.Child("monitoring").Child("prometheus")
	volume := r.application.name + "-prom-conf-vol"
	s.addNamedAfter(volume, r.nameAt, "/etc/metrics/conf", at)
	r.warnOfGrownName(derivedNameRule, "Prometheus's volume", volume)
	added := port("jmx-exporter", cmp.Or(exporter.GetPort(), 8090))
	if exporter.PortName != nil {
		added.Name = exporter.PortName
	}
	addedAt := ports.put(added)
	addedAt.MadeFrom(at.Child("port"))
	addedAt.Child("name").From(at.Child("portName"))
}
