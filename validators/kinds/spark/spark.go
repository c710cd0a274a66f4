// Package spark holds the rules of the Spark operator's two kinds, and of the spark-submit that it runs.
//
// What spark-submit, the driver's JVM or the making of a pod refuses is an error. What only the driver's
// SparkContext refuses is a warning, since the application's code can set any property before it starts.
package spark

import (
	"strings"

	"golang.org/x/mod/semver"
	"google.golang.org/protobuf/proto"

	sparkv1 "github.com/validatord/validatord/gen/validatord/spark/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	nameRule = report.Declare(report.Rule{
		ID: "spark.name", Stage: report.Admission,
		Summary: "The name is at most 63 lower-case letters, digits and '-', and starts with a letter.",
		Remedy:  "Rename the application.",
		Example: "# SparkApplication\nmetadata: {name: 2027-etl}",
	})
	templateVersionRule = report.Declare(report.Rule{
		ID: "spark.template.version", Stage: report.Admission,
		Summary: "A pod template needs a sparkVersion of 3.0.0 or later, as a semantic version.",
		Remedy:  "Write the version in the image, such as 3.5.3.",
		Example: "# SparkApplication\nspec: {sparkVersion: latest, driver: {template: {}}}",
	})
	selectorLevelRule = report.Declare(report.Rule{
		ID: "spark.node-selector.levels", Stage: report.Admission,
		Summary: "nodeSelector is set on the application or on its roles, not both. An empty one counts.",
		Remedy:  "Move the application's selector to driver and executor.",
		Example: "# SparkApplication\nspec: {nodeSelector: {zone: a}}",
	})
)

// application holds what the rules of one spec share.
type application struct {
	spec       *sparkv1.SparkApplicationSpec
	at, confAt report.Field
	// name is that of the application that runs, or one like it.
	name   string
	nameAt report.Field
	// nameGrowth is how much longer the name of a scheduled run is, unless the operator is set up to keep it short.
	nameGrowth int
	// labels are the object's own, which reach its pods.
	labels   map[string]string
	labelsAt report.Field
	// confKeys is sorted, so that the pods come out the same each time.
	confKeys []string
}

func newApplication(root, at report.Field, object meta.Object, spec *sparkv1.SparkApplicationSpec) *application {
	a := &application{
		spec: spec, at: at, confAt: at.Child("sparkConf"), confKeys: sortedKeys(spec.GetSparkConf()),
		labels: object.GetMetadata().GetLabels(), labelsAt: root.Child("metadata").Child("labels"),
	}
	a.name, a.nameAt = meta.Name(root, object.GetMetadata())
	label.ServiceName.Refuse(a.nameAt, nameRule, a.name)
	if !a.nameAt.Intact() {
		// A refused name may be huge, and each name that is made from it would copy it.
		a.name = "name"
	}
	return a
}

func validate(in kind.Input[*sparkv1.SparkApplication]) kind.Facts {
	root, object, previous := in.Root, in.Object, in.Previous
	at := root.Child("spec")
	if previous != nil && proto.Equal(object.GetSpec(), previous.GetSpec()) {
		// The webhook does not look at a spec that stays as it was.
		at = at.Lenient()
	}
	a := newApplication(root, at, object, object.GetSpec())
	a.validateConf(in.Namespace)
	return kind.Facts{Roles: a.validateRun(), Deferred: object.GetSpec().GetSuspend()}
}

// validateRun checks all that strikes one run of the spec.
func (a *application) validateRun() []pod.Role {
	if a.spec == nil {
		return nil
	}
	a.validateTemplateVersion()
	a.validateSelectorLevels()
	a.validateIngresses()
	a.warnOfUIService()
	a.validateSubmission()
	a.validateExecutorNames()
	a.warnOfShuffleService()
	return a.validateRoles()
}

// version returns sparkVersion in the form that package semver takes. It may be invalid.
func (a *application) version() string {
	return "v" + strings.TrimPrefix(a.spec.GetSparkVersion(), "v")
}

func (a *application) validateTemplateVersion() {
	if a.spec.GetDriver().GetTemplate() == nil && a.spec.GetExecutor().GetTemplate() == nil {
		return
	}
	const needs = "a pod template needs Spark 3.0.0 or later, "
	switch text, at := a.spec.GetSparkVersion(), a.at.Child("sparkVersion"); {
	case !semver.IsValid(a.version()):
		at.Report(templateVersionRule, needs+"and %q is not a version; write one such as 3.5.3", text)
	case semver.Compare(a.version(), "v3.0.0") < 0:
		at.Report(templateVersionRule, needs+"not %q; upgrade, or remove the template", text)
	}
}

func (a *application) validateSelectorLevels() {
	if !hasSelector(a.at, a.spec.GetNodeSelector()) {
		return
	}
	onDriver := hasSelector(a.at.Child(driver), a.spec.GetDriver().GetNodeSelector())
	onExecutor := hasSelector(a.at.Child(executor), a.spec.GetExecutor().GetNodeSelector())
	if onDriver || onExecutor {
		a.at.Child("nodeSelector").Report(selectorLevelRule,
			"a role has a nodeSelector too, and the two levels exclude each other; move this one to driver and "+
				"executor")
	}
}

func hasSelector(at report.Field, selector map[string]string) bool {
	return len(selector) > 0 || at.Child("nodeSelector").GivenEmpty()
}
