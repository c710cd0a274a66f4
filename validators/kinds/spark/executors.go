package spark

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/mod/semver"

	sparkv1 "github.com/validatord/validatord/gen/validatord/spark/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	allocationRule = report.Declare(report.Rule{
		ID: "spark.executors.order",
		Summary: "With dynamic allocation, the minimum, initial and maximum numbers of executors " +
			"are in that order, and the maximum is not 0.",
		Remedy:  "Raise the maximum, or lower the others. instances counts as an initial number.",
		Example: "# SparkApplication\nspec: {dynamicAllocation: {enabled: true, minExecutors: 5, maxExecutors: 2}}",
	})
	shuffleRule = report.Declare(report.Rule{
		ID: "spark.executors.shuffle",
		Summary: "Dynamic allocation has a way to keep shuffle data: decommissioning, a storage plugin, " +
			"or tracking with no negative timeout. Kubernetes has no external shuffle service.",
		Remedy:  "Leave shuffle tracking on, and spark.shuffle.service.enabled off.",
		Example: "# SparkApplication\nspec: {dynamicAllocation: {enabled: true, shuffleTrackingEnabled: false}}",
	})
)

// executors returns how many executors the application starts with.
func (a *application) executors(instances setting) int32 {
	options := a.spec.GetDynamicAllocation()
	instances = a.property("spark.executor.instances", instances)
	if instances.text == "" && !a.isDynamicToOperator() {
		// The operator's default.
		instances = setting{"1", a.at.Child(executor), true}
	}
	if !a.isDynamic() {
		return instances.unpadded().count(1, 1)
	}
	if !options.GetEnabled() {
		// The operator passes these on only when they are enabled here.
		options = new(sparkv1.DynamicAllocation)
	}
	at := a.at.Child("dynamicAllocation")
	a.warnOfShuffle(at, options)

	return a.firstExecutors(at, options, instances)
}

// firstExecutors returns how many executors dynamic allocation starts with.
func (a *application) firstExecutors(at report.Field, options *sparkv1.DynamicAllocation, instances setting) int32 {
	const anyNumber = math.MinInt32
	option := func(name string, value *int32) setting {
		return a.property("spark.dynamicAllocation."+name, typedCount(at, name, value))
	}
	least, most := option("minExecutors", options.MinExecutors), option("maxExecutors", options.MaxExecutors)
	initial := option("initialExecutors", options.InitialExecutors)
	floor := least.count(0, 0)
	start := max(floor, initial.count(0, anyNumber), instances.count(0, 0))
	switch ceiling, first := most.count(max(start, 1), 0), initial.count(floor, anyNumber); {
	case ceiling < start:
		most.at.Report(allocationRule,
			"the maximum, %d, is below the %d executors that the application starts with", ceiling, start)
	case ceiling == 0:
		most.at.Report(allocationRule, "Spark does not start with a maximum of 0; write 1 or more, or leave it out")
	case first < floor:
		initial.at.Report(allocationRule,
			"the initial number, %d, is below the minimum, %d, so Spark passes over it", first, floor)
	}
	return start
}

// isDynamic reports whether Spark may add executors as it runs.
func (a *application) isDynamic() bool {
	return a.spec.GetDynamicAllocation().GetEnabled() || a.conf("spark.dynamicAllocation.enabled").isTrue()
}

// isDynamicToOperator follows the operator, which looks the property up in small letters.
func (a *application) isDynamicToOperator() bool {
	if options := a.spec.GetDynamicAllocation(); options != nil {
		return options.GetEnabled()
	}
	enabled, _ := strconv.ParseBool(a.conf("spark.dynamicallocation.enabled").text)
	return enabled
}

func (a *application) warnOfShuffle(at report.Field, options *sparkv1.DynamicAllocation) {
	at.Child("shuffleTrackingTimeout").AtLeast(shuffleRule, options.GetShuffleTrackingTimeout(), 0)
	tracking := a.conf("spark.dynamicAllocation.shuffleTracking.enabled")
	if options.GetEnabled() {
		isOn := options.ShuffleTrackingEnabled == nil || options.GetShuffleTrackingEnabled()
		tracking = setting{strconv.FormatBool(isOn), at.Child("shuffleTrackingEnabled"), true}
	}
	isOffByDefault := semver.IsValid(a.version()) && semver.Compare(a.version(), "v3.4.0") < 0
	switch {
	case tracking.isTrue() || a.keepsShuffleDataOtherwise():
	case tracking.given:
		tracking.at.Report(shuffleRule,
			"with tracking off, nothing keeps the shuffle data of an executor that is removed, so Spark does not start")
	case isOffByDefault:
		a.conf("spark.dynamicAllocation.enabled").at.Report(shuffleRule,
			"before Spark 3.4 this needs spark.dynamicAllocation.shuffleTracking.enabled too; set that to true")
	}
}

func (a *application) keepsShuffleDataOtherwise() bool {
	return a.conf(shuffleServiceKey).isTrue() ||
		a.conf("spark.storage.decommission.shuffleBlocks.enabled").isTrue() ||
		a.conf("spark.shuffle.sort.io.plugin.class").given
}

const shuffleServiceKey = "spark.shuffle.service.enabled"

// warnOfShuffleService reports a service that each executor would look for at its own address.
// Only on the host's network can something else listen there.
func (a *application) warnOfShuffleService() {
	executors := a.spec.GetExecutor()
	isOnHost := executors.GetHostNetwork() || executors.GetTemplate().GetSpec().GetHostNetwork()
	if service := a.conf(shuffleServiceKey); service.isTrue() && !isOnHost {
		service.at.Report(shuffleRule,
			"Kubernetes has no shuffle service, so each executor fails as it registers with one; remove the key")
	}
}

func (a *application) validateExecutorNames() {
	prefix := a.conf("spark.kubernetes.executor.podNamePrefix")
	if !prefix.given {
		return
	}
	// An executor's host name is the last 63 characters of PREFIX-exec-ID, and Spark keeps 16 free for the end.
	const inHostName, longest = 63 - len("-exec-1"), 253 - 16
	isValid := label.Subdomain.Validate(prefix.at.In(report.Launch), derivedNameRule, strings.TrimSpace(prefix.text))
	switch {
	case !isValid:
	case len(prefix.text) > longest:
		prefix.at.Report(derivedNameRule,
			"%q has %d characters; the most is %d", prefix.text, len(prefix.text), longest)
	case strings.Contains(prefix.text[max(len(prefix.text)-inHostName, 0):], "."):
		prefix.at.Suggest(derivedNameRule, label.DNSLabel.Mend(prefix.text),
			"%q has a dot, which the executors' host names cannot have; write '-'", prefix.text)
	}
}
