package batchjob

import (
	"strconv"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/report"
)

var successRule = report.Declare(report.Rule{
	ID: "job.success-policy", Stage: report.Admission,
	Summary: "A successPolicy has 1 to 20 rules, each with a count or indexes that the Job can reach.",
	Remedy:  "Write indexes in rising order and below completions, such as 0,2-4.",
	Example: "# Job\nspec: {successPolicy: {rules: [{succeededIndexes: 0-8}]}}",
})

const maxIndexListBytes = 64 << 10

func validateSuccessPolicy(at report.Field, policy *kubev1.SuccessPolicy, completions int32) {
	at, rules := at.Child("rules"), policy.GetRules()
	if len(rules) == 0 {
		at.Report(successRule, "there is no rule; add one, or remove successPolicy")
	}
	validateCount(at, successRule, len(rules), maxRules)
	for i, rule := range rules {
		at := at.Index(i)
		if rule.SucceededIndexes == nil && rule.SucceededCount == nil {
			at.Report(successRule, "add succeededIndexes, succeededCount or both")
		}
		most := int(completions)
		if rule.SucceededIndexes != nil {
			most = validateIndexes(at.Child("succeededIndexes"), rule.GetSucceededIndexes(), most)
		}
		at.Child("succeededCount").Within(successRule, int64(rule.GetSucceededCount()), 0, int64(most))
	}
}

// validateIndexes returns how many indexes a list such as "0,2-4" names. If it is invalid, all of them count.
func validateIndexes(at report.Field, list string, completions int) int {
	if list == "" {
		return 0
	}
	if len(list) > maxIndexListBytes {
		at.Report(successRule, "the list takes %d bytes; the most is %d", len(list), maxIndexListBytes)
		return completions
	}
	count, previous := 0, -1
	for interval := range strings.SplitSeq(list, ",") {
		first, last, valid := parseInterval(interval)
		switch {
		case !valid:
			at.Report(successRule, "%q is neither an index nor a rising range; write a list such as 0,2-4", interval)
		case last >= completions:
			at.Report(successRule, "the Job has %d indexes, counted from 0, so it has no index %d", completions, last)
		case first <= previous:
			at.Report(successRule, "%q follows %d; list each index once, in rising order", interval, previous)
		default:
			count, previous = count+last-first+1, last
			continue
		}
		return completions
	}
	return count
}

func parseInterval(interval string) (first, last int, valid bool) {
	firstText, lastText, isRange := strings.Cut(interval, "-")
	first, err := strconv.Atoi(firstText)
	if err != nil || !isRange {
		return first, first, err == nil
	}
	last, err = strconv.Atoi(lastText)
	return first, last, err == nil && first < last
}
