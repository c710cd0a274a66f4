package spark

import (
	"maps"
	"slices"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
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
		Example: "# SparkApplication\nspec: {driver: {secrets: [{name: tls.example, path: /tls, secretType: " +
			"Generic}]}}",
	})
)

// validate builds the role's pod, and checks it.
func (r *role) validate() pod.Role {
	r.validateJavaOptions()
	template := r.spec.GetTemplate()
	r.validateTemplate(template)
	root := r.at.Child("template").Derived()
	metadata := root.Child("metadata")
	draft := pod.Operator{Name: "Spark", Collision: ownVolumeRule}.Derive(root, template)
	draft.Labels = r.podLabels(metadata.Child("labels"))

	annotations := entries{metadata.Child("annotations"), maps.Clone(draft.Annotations)}
	annotations.addConf(r, r.keys.annotation)
	annotations.add(r.spec.GetAnnotations(), r.at.Child("annotations"))
	draft.Annotations = annotations.all

	r.setSpec(draft.At, draft.Spec)
	r.setContainers(draft.At, draft.Spec)
	r.addSparksVolumes(draft)
	draft.Validate()
	return pod.Role{Name: r.name, Count: r.count, Pod: draft.Pod, At: r.at}
}

func (r *role) podLabels(at report.Field) map[string]string {
	own := entries{at: at}
	own.addConf(r, r.keys.label)
	own.add(r.spec.GetLabels(), r.at.Child("labels"))
	const reserved = "Spark sets %q itself, and refuses to start if it is given; remove it"
	for key, value := range own.all {
		if r.isReservedLabel(key) {
			at.Key(key).OnKey().Report(reservedLabelRule, reserved, key)
		}
		own.all[key] = fillLabel(r.asRead(value))
	}
	for key := range r.labels {
		if _, replaced := own.all[key]; !replaced && r.isReservedLabel(key) {
			r.labelsAt.Key(key).OnKey().Report(reservedLabelRule, reserved, key)
		}
	}
	for key, value := range r.spec.GetTemplate().GetMetadata().GetLabels() {
		if _, replaced := own.all[key]; !replaced {
			own.set(key, value)
		}
	}
	return own.all
}

func (r *role) isReservedLabel(key string) bool {
	switch key {
	case "spark-role", "spark-app-selector", "spark-app-name", "spark-version":
		return true
	case "spark-exec-id", "spark-exec-resourceprofile-id":
		return r.name == executor
	}
	return false
}

// fillLabel replaces the variables that Spark knows in a label's value.
func fillLabel(value string) string {
	value = strings.ReplaceAll(value, "{{APP_ID}}", "spark-0123456789abcdef0123456789abcdef")
	return strings.ReplaceAll(value, "{{EXECUTOR_ID}}", "1")
}

// setSpec gives the template's spec the role's settings, but for its containers and volumes.
func (r *role) setSpec(at report.Field, spec *kubev1.PodSpec) {
	spec.RestartPolicy = new("Never")
	if r.name == executor {
		spec.Hostname = nil
	}

	selector := entries{at.Child("nodeSelector"), maps.Clone(spec.GetNodeSelector())}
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
}

// setContainers puts Spark's own container first, then the template's others, then the role's sidecars.
func (r *role) setContainers(at report.Field, spec *kubev1.PodSpec) {
	base, baseAt := r.spec.GetTemplate().GetSpec(), r.at.Child("template").Child("spec")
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

// setAccount gives an executor the driver's account if it has none.
// The old field in its template stops Spark from setting either.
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
