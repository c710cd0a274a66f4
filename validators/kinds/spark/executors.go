package spark

import (
	"strconv"
	"strings"

	sparkv1 "github.com/validatord/validatord/gen/validatord/spark/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	allocationRule = report.Declare(report.Rule{
		ID:      "spark.executors.order",
		Summary: "With dynamic allocation, the minimum, initial and maximum numbers of executors are in that order, and the maximum is not 0.",
		Remedy:  "Raise the maximum, or lower the others. instances counts as an initial number.",
		Example: "# SparkApplication\nspec: {dynamicAllocation: {enabled: true, minExecutors: 5, maxExecutors: 2}}",
	})
	shuffleRule = report.Declare(report.Rule{
		ID:      "spark.executors.shuffle",
		Summary: "Dynamic allocation has a way to keep shuffle data: a shuffle service, decommissioning, a storage plugin, or tracking with no negative timeout.",
		Remedy:  "Leave shuffle tracking on.",
		Example: "# SparkApplication\nspec: {dynamicAllocation: {enabled: true, shuffleTrackingEnabled: false}}",
	})
)

// executors returns how many executors the application starts with.
func (a *application) executors(instances setting) int32 {
	options := a.spec.GetDynamicAllocation()
	if instances = a.property("spark.executor.instances", instances); instances.text == "" && !a.isDynamicToOperator() {
		// The operator's default.
		instances = setting{"1", a.at.Child(executor), true}
	}
	if !options.GetEnabled() {
		if !a.conf("spark.dynamicAllocation.enabled").isTrue() {
			return instances.unpadded().count(1, 1)
		}
		// The operator passes these on only when they are enabled here.
		options = new(sparkv1.DynamicAllocation)
	}
	at := a.at.Child("dynamicAllocation")
	a.warnOfShuffle(at, options)

	const none = -1 << 31
	least := a.property("spark.dynamicAllocation.minExecutors", typedCount(at, "minExecutors", options.MinExecutors))
	initial := a.property("spark.dynamicAllocation.initialExecutors", typedCount(at, "initialExecutors", options.InitialExecutors))
	most := a.property("spark.dynamicAllocation.maxExecutors", typedCount(at, "maxExecutors", options.MaxExecutors))
	floor := least.count(0, 0)
	start := max(floor, initial.count(0, none), instances.count(0, 0))
	switch ceiling, first := most.count(max(start, 1), 0), initial.count(floor, none); {
	case ceiling < start:
		most.at.Report(allocationRule, "the maximum, %d, is below the %d executors that the application starts with", ceiling, start)
	case ceiling == 0:
		most.at.Report(allocationRule, "Spark does not start with a maximum of 0; write 1 or more, or leave it out")
	case first < floor:
		initial.at.Report(allocationRule, "the initial number, %d, is below the minimum, %d, so Spark passes over it", first, floor)
	}
	return start
}

// isDynamicToOperator follows the operator, which looks the property up in small letters, as Spark does not spell it.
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
		tracking = setting{strconv.FormatBool(options.ShuffleTrackingEnabled == nil || options.GetShuffleTrackingEnabled()), at.Child("shuffleTrackingEnabled"), true}
	}
	if tracking.given && !tracking.isTrue() && !a.conf("spark.shuffle.service.enabled").isTrue() &&
		!a.conf("spark.storage.decommission.shuffleBlocks.enabled").isTrue() && !a.conf("spark.shuffle.sort.io.plugin.class").given {
		tracking.at.Report(shuffleRule, "with tracking off, nothing keeps the shuffle data of an executor that is removed, so Spark does not start")
	}
}

func (a *application) validateExecutorNames() {
	// An executor's host name is the last 63 characters of PREFIX-exec-ID, and Spark keeps 16 free for the end.
	const inHostName, longest = 63 - len("-exec-1"), 253 - 16
	switch prefix := a.conf("spark.kubernetes.executor.podNamePrefix"); {
	case !prefix.given || !label.Subdomain.Validate(prefix.at.In(report.Launch), derivedNameRule, strings.TrimSpace(prefix.text)):
	case len(prefix.text) > longest:
		prefix.at.Report(derivedNameRule, "%q has %d characters; the most is %d", prefix.text, len(prefix.text), longest)
	case strings.Contains(prefix.text[max(len(prefix.text)-inHostName, 0):], "."):
		prefix.at.Suggest(derivedNameRule, label.DNSLabel.Mend(prefix.text), "%q has a dot, which the executors' host names cannot have; write '-'", prefix.text)
	}
}
