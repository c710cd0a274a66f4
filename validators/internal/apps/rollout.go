package apps

import (
	"strconv"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/report"
)

// The rules that the kinds share.
var (
	CountRule = report.Declare(report.Rule{
		ID: "workload.negative", Stage: report.Admission,
		Summary: "A workload's counts, limits and times are not negative.",
		Remedy:  "Write 0 or more, or leave the field out.",
		Example: "# Deployment\nspec: {replicas: -1}",
	})
	RolloutRule = report.Declare(report.Rule{
		ID: "workload.rollout", Stage: report.Admission,
		Summary: "An update strategy has a known type, and its rolling update can make progress.",
		Remedy:  "Write maxSurge and maxUnavailable as a count or a percentage, and not both as 0.",
		Example: "# Deployment\nspec: {strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0}}}",
	})
)

// RollingUpdate is the default type of every update strategy.
const RollingUpdate = "RollingUpdate"

// NotNegative checks the named number under a field.
func NotNegative[N int32 | int64](at report.Field, name string, number N) {
	if number < 0 {
		at.Child(name).AtLeast(CountRule, int64(number), 0)
	}
}

// Replicas returns the number of pods that a field asks for. Left out, it is 1.
func Replicas(given *int32) int32 {
	if given == nil {
		return 1
	}
	return max(*given, 0)
}

// ValidateAmount checks a number of pods, or a percentage of them such as "25%".
func ValidateAmount(at report.Field, rule *report.Rule, amount *kubev1.IntOrString) (value int, isPercent, valid bool) {
	if _, isText := amount.GetValue().(*kubev1.IntOrString_Name); !isText {
		at.AtLeast(rule, int64(amount.GetNumber()), 0)
		return int(amount.GetNumber()), false, amount.GetNumber() >= 0
	}
	text := amount.GetName()
	digits, isPercent := strings.CutSuffix(text, "%")
	// Too many digits give the greatest number, as they do upstream.
	value, _ = strconv.Atoi(digits)
	switch {
	case digits == "" || strings.Trim(digits, "0123456789") != "":
		at.Report(rule, "%q is not an amount; write a whole number, or a whole percentage such as 25%%", text)
	case !isPercent:
		at.Requote().Suggest(rule, strconv.Itoa(value), "%q is a string with no %%; remove the quotes", text)
	default:
		return value, true, true
	}
	return 0, false, false
}

// ValidateShare is ValidateAmount for a part of the pods, which is at most all. It returns whether that part is zero.
func ValidateShare(at report.Field, amount *kubev1.IntOrString) (isZero, valid bool) {
	value, isPercent, valid := ValidateAmount(at, RolloutRule, amount)
	if isPercent && value > 100 {
		at.Report(RolloutRule, "%q is more than all the pods; write at most 100%%", amount.GetName())
		return false, false
	}
	return valid && value == 0, valid
}
