package spark

import (
	"strings"

	"google.golang.org/protobuf/proto"

	sparkv1 "github.com/validatord/validatord/gen/validatord/spark/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/schedule"
)

var (
	runNameRule = report.Declare(report.Rule{
		ID: "spark.scheduled.name", Stage: report.Launch,
		Summary: "A scheduled name leaves room for each run's timestamp. " +
			"Over 54 characters never does; over 43, a warning, does not by default.",
		Remedy: "Shorten the name to 43 characters.",
		Example: "# ScheduledSparkApplication\n" +
			"metadata: {name: nightly-rollup-of-all-regions-and-all-products-by-the-hour}",
	})
	historyRule = report.Declare(report.Rule{
		ID: "spark.scheduled.history", Stage: report.Controller,
		Summary: "A history limit is not negative. The operator fails on one each time that it has started a run.",
		Remedy:  "Write how many finished runs to keep. There is no value for keeping all.",
		Example: "# ScheduledSparkApplication\nspec: {failedRunHistoryLimit: -1}",
	})
	concurrencyRule = report.Declare(report.Rule{
		ID: "spark.scheduled.concurrency",
		Summary: "concurrencyPolicy is Allow, Forbid or Replace. " +
			"With none of them the operator starts one run, and no more.",
		Remedy:  "Write one of the three.",
		Example: "# ScheduledSparkApplication\nspec: {concurrencyPolicy: null}",
	})
)

// A run is named NAME-TIMESTAMP. The operator counts in nanoseconds unless told otherwise, and at the least in minutes.
const (
	defaultSuffix  = len("-1800000000000000000")
	shortestSuffix = len("-30000000")
)

// validateScheduled returns the pods of one run.
func validateScheduled(in kind.Input[*sparkv1.ScheduledSparkApplication]) kind.Facts {
	root, object, previous := in.Root, in.Object, in.Previous
	spec, at := object.GetSpec(), root.Child("spec")
	if previous != nil && proto.Equal(spec, previous.GetSpec()) {
		at = at.Lenient()
	}
	a := newApplication(root, at.Child("template"), object, spec.GetTemplate())
	a.validateConf(in.Namespace)
	if spec == nil {
		return kind.Facts{}
	}
	validateRunName(a.nameAt, a.name)
	validateSchedule(at, spec)
	warnOfConcurrency(at.Child("concurrencyPolicy"), spec.GetConcurrencyPolicy())
	at.Child("successfulRunHistoryLimit").AtLeast(historyRule, int64(spec.GetSuccessfulRunHistoryLimit()), 0)
	at.Child("failedRunHistoryLimit").AtLeast(historyRule, int64(spec.GetFailedRunHistoryLimit()), 0)

	// All else strikes the runs, not this object.
	a.at = a.at.In(report.Launch)
	if len(a.name)+defaultSuffix <= label.ServiceName.Max {
		a.nameGrowth = defaultSuffix - shortestSuffix
	}
	if len(a.name)+shortestSuffix <= label.ServiceName.Max {
		a.name += "-" + strings.Repeat("0", shortestSuffix-1)
	}
	return kind.Facts{Roles: a.validateRun(), Deferred: true}
}

func warnOfConcurrency(at report.Field, policy string) {
	if policy == "" {
		at.Suggest(concurrencyRule, "Allow",
			"with no concurrencyPolicy, the first run is also the last; write Allow, Forbid or Replace")
		return
	}
	at.OneOf(concurrencyRule, policy, "Allow", "Forbid", "Replace")
}

func validateRunName(at report.Field, name string) {
	switch room := label.ServiceName.Max - len(name); {
	case room < shortestSuffix:
		at.Report(runNameRule, "with %d characters, no run's timestamp fits in 63; shorten the name to 43", len(name))
	case room < defaultSuffix:
		at.Lenient().Report(runNameRule,
			"with %d characters, a run's timestamp fits in 63 only if the operator's precision is lowered; "+
				"shorten the name to 43", len(name))
	}
}

// warnOfGrownName reports a name, made from that of a scheduled run, that fits only while the timestamp is short.
func (a *application) warnOfGrownName(rule *report.Rule, what, name string) {
	excess := len(name) + a.nameGrowth - label.DNSLabel.Max
	if excess > 0 && len(name) <= label.DNSLabel.Max {
		a.nameAt.Lenient().Report(rule,
			"with a run's timestamp, the name of %s passes 63 characters unless the operator's precision is lowered; "+
				"shorten this by %d", what, excess)
	}
}

func validateSchedule(at report.Field, spec *sparkv1.ScheduledSparkApplicationSpec) {
	schedule.ValidateZone(at.Child("timeZone"), spec.GetTimeZone())
	line := spec.GetSchedule()
	if schedule.HasZone(line) {
		_, rest, _ := strings.Cut(line, "=")
		zone, rest, _ := strings.Cut(rest, " ")
		schedule.ValidateZone(at.Child("schedule"), zone)
		line = rest
	}
	schedule.Parse(at.Child("schedule"), line)
}
