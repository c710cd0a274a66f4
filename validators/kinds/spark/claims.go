package spark

import (
	"strings"

	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

// Spark creates a claim for each pod whose volume has both a storageClass and a sizeLimit.

var claimRule = report.Declare(report.Rule{
	ID: "spark.claim",
	Summary: "A claim that Spark creates has a name of its own for each pod, " +
		"and one named OnDemand has the storageClass and sizeLimit without which it is not created.",
	Remedy: "Write claimName: OnDemand with both options. To share a claim that exists, give neither.",
	Example: "# SparkApplication\nspec: {sparkConf: {" +
		"spark.kubernetes.executor.volumes.persistentVolumeClaim.spill.mount.path: /spill, " +
		"spark.kubernetes.executor.volumes.persistentVolumeClaim.spill.options.claimName: OnDemand}}",
})

// Spark fills these in when they stand in a claim's name. The second is only for executors.
const (
	onDemand   = "OnDemand"
	executorID = "SPARK_EXECUTOR_ID"
)

func (v confVolume) validateClaim(name, size setting) {
	class := v.conf(v.prefix + "options.storageClass")
	if !class.given || !size.given {
		validateUnit(size.at, size.text)
		if strings.Contains(name.text, onDemand) {
			name.at.Report(claimRule,
				"Spark creates this claim only with options.storageClass and options.sizeLimit, so the %s waits for "+
					"ever; add both", v.name)
		}
		return
	}
	written := strings.TrimSpace(name.text)
	filled := strings.ReplaceAll(written, onDemand, "spark-pvc-0")
	if v.name == executor {
		filled = strings.ReplaceAll(filled, executorID, "1")
	}
	label.Subdomain.Validate(name.at, confVolumeRule, filled)
	if filled == written && v.name == executor && v.isCreatedTwice(written) {
		name.at.Suggest(claimRule, onDemand,
			"Spark creates the claim %q for each pod, and fails once it exists; write OnDemand", written)
	}
	if text := strings.TrimSpace(class.text); text != "" {
		label.Subdomain.Validate(class.at, confVolumeRule, text)
	}
	size = size.size()
	if strings.HasPrefix(size.text, "-") {
		size.at.Report(confVolumeRule, "%q is negative; write a size", size.text)
	}
}

// isCreatedTwice reports whether another executor, or the driver's volume of the same name, creates a claim too.
func (v confVolume) isCreatedTwice(name string) bool {
	if v.count > 1 || v.isDynamic() {
		return true
	}
	options := driverKeys().volume + strings.TrimPrefix(v.prefix, v.keys.volume) + "options."
	return v.conf(options+"claimName").text == name &&
		v.conf(options+"storageClass").given && v.conf(options+"sizeLimit").given
}
