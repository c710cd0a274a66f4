package spark

import (
	"maps"
	"slices"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	sparkv1 "github.com/validatord/validatord/gen/validatord/spark/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	reservedLabelRule = report.Declare(report.Rule{
		ID: "spark.label.reserved", Stage: report.Launch,
		Summary: "No label is one that Spark sets on the pod itself, such as spark-role.",
		Remedy:  "Remove the label.",
		Example: "# SparkApplication\nspec: {driver: {labels: {spark-role: driver}}}",
	})
	derivedNameRule = report.Declare(report.Rule{
		ID: "spark.derived-name", Stage: report.Launch,
		Summary: "The driver's pod, and each volume and Service that is named after something else, gets a valid name.",
		Remedy:  "Shorten or mend the name that it is made from.",
		Example: "# SparkApplication\nspec: {driver: {secrets: [{name: tls.example, path: /tls, secretType: Generic}]}}",
	})
)

// The roles.
const (
	driver   = "driver"
	executor = "executor"
)

// roleSpec is what DriverSpec and ExecutorSpec share.
type roleSpec interface {
	GetTemplate() *kubev1.PodTemplateSpec
	GetGpu() *sparkv1.GPUSpec
	GetConfigMaps() []*sparkv1.NamePath
	GetSecrets() []*sparkv1.SecretInfo
	GetEnv() []*kubev1.EnvVar
	GetEnvVars() map[string]string
	GetEnvFrom() []*kubev1.EnvFromSource
	GetEnvSecretKeyRefs() map[string]*sparkv1.NameKey
	GetLabels() map[string]string
	GetAnnotations() map[string]string
	GetVolumeMounts() []*kubev1.VolumeMount
	GetAffinity() *kubev1.Affinity
	GetTolerations() []*kubev1.Toleration
	GetPodSecurityContext() *kubev1.PodSecurityContext
	GetSecurityContext() *kubev1.SecurityContext
	GetSidecars() []*kubev1.Container
	GetInitContainers() []*kubev1.Container
	GetHostNetwork() bool
	GetNodeSelector() map[string]string
	GetDnsConfig() *kubev1.PodDNSConfig
	GetServiceAccount() string
	GetHostAliases() []*kubev1.HostAlias
	GetShareProcessNamespace() bool
	GetLifecycle() *kubev1.Lifecycle
	GetPorts() []*sparkv1.Port
	GetPriorityClassName() string
}

// role derives the pod of the driver or of an executor: its template, then what Spark and the operator add.
type role struct {
	*application
	name           string
	spec           roleSpec
	at             report.Field
	keys           *roleKeys
	overheadFactor float64
	scalars
}

// scalars are the shared fields whose presence matters, which a getter would hide.
type scalars struct {
	cores                                                                           *int32
	coreRequest, coreLimit, memory, memoryLimit, memoryOverhead, image, javaOptions *string
	gracePeriod                                                                     *int64
}

func (a *application) validateRoles() []pod.Role {
	d, e := pod.OrEmpty(a.spec.GetDriver()), pod.OrEmpty(a.spec.GetExecutor())
	factor := a.defaultFactor()
	first := role{a, driver, d, a.at.Child(driver), driverKeys, factor, scalars{
		d.Cores, d.CoreRequest, d.CoreLimit, d.Memory, d.MemoryLimit, d.MemoryOverhead, d.Image, d.JavaOptions, d.TerminationGracePeriodSeconds,
	}}
	second := role{a, executor, e, a.at.Child(executor), executorKeys, factor, scalars{
		e.Cores, e.CoreRequest, e.CoreLimit, e.Memory, e.MemoryLimit, e.MemoryOverhead, e.Image, e.JavaOptions, e.TerminationGracePeriodSeconds,
	}}
	if name := a.property("spark.kubernetes.driver.pod.name", typed(first.at, "podName", d.PodName)); name.text != "" {
		label.Subdomain.Validate(name.at.In(report.Launch), derivedNameRule, name.text)
	}
	return []pod.Role{first.validate(1), second.validate(a.executors(typedCount(second.at, "instances", e.Instances)))}
}

func (r *role) validate(count int32) pod.Role {
	r.validateJavaOptions()
	template := r.spec.GetTemplate()
	r.validateTemplate(template)
	root := r.at.Child("template").Derived()
	metadata := root.Child("metadata")
	derived := pod.Pod{Labels: r.podLabels(metadata.Child("labels")), Spec: r.podSpec(root.Child("spec"))}

	annotations := entries{metadata.Child("annotations"), maps.Clone(template.GetMetadata().GetAnnotations())}
	annotations.addConf(r, r.keys.annotation)
	annotations.add(r.spec.GetAnnotations(), r.at.Child("annotations"))
	derived.Annotations, derived.Finalizers = annotations.all, template.GetMetadata().GetFinalizers()

	pod.Validate(root, derived)
	return pod.Role{Name: r.name, Count: count, Pod: derived, At: r.at}
}

var (
	// Spark fills these in when they stand in a label's value.
	labelVariables = strings.NewReplacer("{{APP_ID}}", "spark-0123456789abcdef0123456789abcdef", "{{EXECUTOR_ID}}", "1")
	reservedLabels = map[string][]string{
		driver:   {"spark-role", "spark-app-selector", "spark-app-name", "spark-version"},
		executor: {"spark-role", "spark-app-selector", "spark-app-name", "spark-version", "spark-exec-id", "spark-exec-resourceprofile-id"},
	}
)

func (r *role) podLabels(at report.Field) map[string]string {
	own := entries{at: at}
	own.addConf(r, r.keys.label)
	own.add(r.spec.GetLabels(), r.at.Child("labels"))
	for _, key := range reservedLabels[r.name] {
		const message = "Spark sets %q itself, and refuses to start if it is given; remove it"
		if _, given := own.all[key]; given {
			at.Key(key).OnKey().Report(reservedLabelRule, message, key)
		} else if _, given := r.labels[key]; given {
			r.labelsAt.Key(key).OnKey().Report(reservedLabelRule, message, key)
		}
	}
	for key, value := range own.all {
		if read := r.asRead(value); read != value || strings.Contains(value, "{{") {
			own.all[key] = labelVariables.Replace(read)
		}
	}
	for key, value := range r.spec.GetTemplate().GetMetadata().GetLabels() {
		if _, replaced := own.all[key]; !replaced {
			own.set(key, value)
		}
	}
	return own.all
}

func (r *role) podSpec(at report.Field) *kubev1.PodSpec {
	base, baseAt := r.spec.GetTemplate().GetSpec(), r.at.Child("template").Child("spec")
	spec := pod.ShallowCopy(base)
	spec.RestartPolicy = new("Never")
	if r.name == executor {
		spec.Hostname = nil
	}

	selector := entries{at.Child("nodeSelector"), maps.Clone(base.GetNodeSelector())}
	selector.addConf(r, "spark.kubernetes.node.selector.")
	selector.add(r.application.spec.GetNodeSelector(), r.application.at.Child("nodeSelector"))
	selector.addConf(r, r.keys.nodeSelector)
	selector.add(r.spec.GetNodeSelector(), r.at.Child("nodeSelector"))
	spec.NodeSelector = selector.all

	spec.Tolerations = extend(at, "tolerations", spec.GetTolerations(), r.at, r.spec.GetTolerations())
	spec.HostAliases = extend(at, "hostAliases", spec.GetHostAliases(), r.at, r.spec.GetHostAliases())
	replace(at, "affinity", &spec.Affinity, r.at, r.spec.GetAffinity())
	replace(at, "dnsConfig", &spec.DnsConfig, r.at, r.spec.GetDnsConfig())
	if security := r.spec.GetPodSecurityContext(); security != nil {
		spec.SecurityContext = security
		at.Child("securityContext").From(r.at.Child("podSecurityContext"))
	}
	r.setScalars(at, spec)

	main := r.mainContainer(base.GetContainers())
	containers := list[*kubev1.Container]{at: at.Child("containers")}
	containers.items = []*kubev1.Container{r.container(at, spec, main)}
	for i, other := range base.GetContainers() {
		if i != main {
			containers.add(other, baseAt.Child("containers").Index(i))
		}
	}
	spec.Containers = addContainers(containers, r.spec.GetSidecars(), r.at.Child("sidecars"))
	initial := list[*kubev1.Container]{at.Child("initContainers"), slices.Clip(base.GetInitContainers())}
	spec.InitContainers = addContainers(initial, r.spec.GetInitContainers(), r.at.Child("initContainers"))
	return spec
}

func (r *role) setScalars(at report.Field, spec *kubev1.PodSpec) {
	r.setAccount(at, spec)
	if class := r.spec.GetPriorityClassName(); class != "" {
		replace(at, "priorityClassName", &spec.PriorityClassName, r.at, new(class))
		spec.PreemptionPolicy = nil
	}
	replace(at, "terminationGracePeriodSeconds", &spec.TerminationGracePeriodSeconds, r.at, r.gracePeriod)
	if r.spec.GetHostNetwork() {
		replace(at, "hostNetwork", &spec.HostNetwork, r.at, new(true))
		spec.DnsPolicy = new("ClusterFirstWithHostNet")
	}
	if r.spec.GetShareProcessNamespace() {
		replace(at, "shareProcessNamespace", &spec.ShareProcessNamespace, r.at, new(true))
	}
}

// setAccount gives an executor the driver's account if it has none. The old field in its template stops Spark from setting either.
func (r *role) setAccount(at report.Field, spec *kubev1.PodSpec) {
	account, origin := r.spec.GetServiceAccount(), r.at
	if account == "" {
		account, origin = r.application.spec.GetDriver().GetServiceAccount(), r.application.at.Child(driver)
	}
	if account != "" && (r.name == driver || spec.GetServiceAccount() == "") {
		spec.ServiceAccountName = new(r.asRead(account))
		at.Child("serviceAccountName").From(origin.Child("serviceAccount"))
	}
}

// addContainers passes over a container whose name and image the pod already has, as the operator does.
func addContainers(to list[*kubev1.Container], more []*kubev1.Container, at report.Field) []*kubev1.Container {
	if len(more) == 0 {
		return to.items
	}
	present := map[[2]string]bool{}
	for _, c := range to.items {
		present[[2]string{c.GetName(), c.GetImage()}] = true
	}
	for i, c := range more {
		if key := [2]string{c.GetName(), c.GetImage()}; !present[key] {
			present[key] = true
			to.add(c, at.Index(i))
		}
	}
	return to.items
}
