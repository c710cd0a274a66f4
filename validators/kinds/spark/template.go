package spark

import (
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/report"
)

var templateContainerRule = report.Declare(report.Rule{
	ID: "spark.template.container", Stage: report.Launch,
	Summary: "A pod template lists containers. It is a warning if there are several, " +
		"and none is named spark-kubernetes-driver or -executor.",
	Remedy:  "List a container with that name. It needs no other field.",
	Example: "# SparkApplication\nspec: {driver: {template: {spec: {priorityClassName: gold}}}}",
})

// containerName is what the operator calls Spark's own container.
func (r *role) containerName() string {
	if r.name == driver {
		return "spark-kubernetes-driver"
	}
	return "spark-kubernetes-executor"
}

func (r *role) validateTemplate(template *kubev1.PodTemplateSpec) {
	if template == nil {
		return
	}
	containers, at := template.GetSpec().GetContainers(), r.at.Child("template").Child("spec").Child("containers")
	if len(containers) == 0 && !at.GivenEmpty() {
		at.Report(templateContainerRule,
			"Spark cannot load a template with no containers; add one named %s", r.containerName())
	}
	if len(containers) > 1 && containers[r.mainContainer(containers)].GetName() != r.containerName() {
		at.Index(0).Child("name").Lenient().Suggest(templateContainerRule, r.containerName(),
			"no container is named %s, so Spark runs in this one, and the operator adds env and mounts to %q",
			r.containerName(), containers[1].GetName())
	}
}

// mainContainer returns the index of the template's container that Spark builds on:
// the one with its name, else the first, else -1.
func (r *role) mainContainer(containers []*kubev1.Container) int {
	if len(containers) == 0 {
		return -1
	}
	hasSparksName := func(c *kubev1.Container) bool { return c.GetName() == r.containerName() }
	return max(0, slices.IndexFunc(containers, hasSparksName))
}
