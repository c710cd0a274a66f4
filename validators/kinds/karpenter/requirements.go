package karpenter

import (
	"slices"
	"strconv"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

var (
	operatorRule = report.Declare(report.Rule{
		ID: "karpenter.requirement.operator", Stage: report.Admission,
		Summary: "A Provisioner's operators are In, NotIn, Exists, DoesNotExist, Gt and Lt.",
		Remedy:  "Write Gt 3 for Gte 4.",
		Example: "# Provisioner\nspec: {requirements: [{key: rack, operator: Gte, values: ['4']}]}",
	})
	valuesRule = report.Declare(report.Rule{
		ID: "karpenter.requirement.values", Stage: report.Admission,
		Summary: "In has values, and a comparison has one whole number that is not negative.",
		Remedy:  "Give the values in quotes: values: [\"4\"].",
		Example: "# NodeClaim\nspec: {requirements: [{key: rack, operator: Gt, values: ['-1']}]}",
	})
	minValuesRule = report.Declare(report.Rule{
		ID: "karpenter.requirement.min-values", Stage: report.Admission,
		Summary: "A requirement lists at least minValues values. " +
			"It is a warning if repeats, other requirements or the instance types leave fewer.",
		Remedy:  "List more values, or lower minValues.",
		Example: "# NodeClaim\nspec: {requirements: [{key: rack, operator: In, values: [a], minValues: 2}]}",
	})
	knownValueRule = report.Declare(report.Rule{
		ID: "karpenter.requirement.known-values", Stage: report.Controller,
		Summary: "A NodePool's capacity types, and its tenancies on AWS, include enough that exist.",
		Remedy:  "Write on-demand, spot or reserved.",
		Example: "# NodePool\nspec: {template: {spec: {requirements: [\n" +
			"  {key: karpenter.sh/capacity-type, operator: In, values: [ondemand]}]}}}",
	})
)

// minValuesOf returns 0 for a requirement that has none, as a Provisioner's never do.
func minValuesOf(r requirement.Written) int {
	if flexible, ok := r.(interface{ GetMinValues() int64 }); ok {
		return int(flexible.GetMinValues())
	}
	return 0
}

func (d dialect) validateLabels(at report.Field, labels map[string]string) {
	for key, value := range labels {
		at := at.Key(key)
		d.validateKey(at.OnKey(), key)
		if label.ValidateValue(d.outsideCRD(at), value) {
			d.warnOfValue(at, placement.NormalKey(key), value)
		}
	}
}

func validateRequirements[R requirement.Written](d dialect, at report.Field, requirements []R) {
	for i, r := range requirements {
		d.validateRequirement(at.Index(i), r)
	}
}

func (d dialect) validateRequirement(at report.Field, r requirement.Written) {
	key, operator, values := r.GetKey(), r.GetOperator(), r.GetValues()
	if d.kind == provisioner {
		key = placement.NormalKey(key)
		at.Child("operator").OneOf(operatorRule, operator,
			requirement.In, requirement.NotIn, requirement.Exists, requirement.DoesNotExist,
			requirement.Gt, requirement.Lt)
	}
	d.validateKey(at.Child("key"), key)

	valuesAt := at.Child("values")
	switch {
	case operator == requirement.In && len(values) == 0:
		valuesAt.Report(valuesRule, "In needs at least one value")
	case operator == requirement.In && len(values) < minValuesOf(r):
		valuesAt.Report(minValuesRule,
			"minValues is %d, and there are %d values; list more, or lower it", minValuesOf(r), len(values))
	case operator == requirement.In:
		d.validateKnownValues(valuesAt, key, values, minValuesOf(r))
	case requirement.IsComparison(operator) && len(values) != 1:
		valuesAt.Report(valuesRule, "%s takes one value, and there are %d", operator, len(values))
	case requirement.IsComparison(operator):
		number, err := strconv.ParseInt(values[0], 10, 64)
		if err != nil || number < 0 {
			valuesAt.Index(0).Refuse(valuesRule, "",
				"%s compares with a whole number, 0 or more, and %q is not one", operator, values[0])
		}
	case len(values) > 0 && (operator == requirement.Exists || operator == requirement.DoesNotExist):
		valuesAt.Lenient().Report(valuesRule,
			"%s takes no values, so these have no effect; remove them, or use In or NotIn", operator)
	}
	for i, value := range values {
		if label.ValueFault(value) != "" {
			label.ValidateValue(d.outsideCRD(valuesAt.Index(i)), value)
		} else {
			d.warnOfValue(valuesAt.Index(i), placement.NormalKey(key), value)
		}
	}
}

var tenancies = []string{"default", "dedicated"}

func (d dialect) validateKnownValues(at report.Field, key string, values []string, minValues int) {
	known := placement.CapacityTypes
	if key == tenancyKey && d.aws {
		known = tenancies
	} else if key != placement.CapacityTypeKey {
		return
	}
	count := 0
	for _, value := range values {
		if slices.Contains(known, value) {
			count++
		}
	}
	switch {
	case d.kind != nodePool || !at.Intact():
	case count == 0:
		at.Refuse(knownValueRule, at.Nearest(values[0], known),
			"none of %q exists; write %s", values, display.Or(known))
	case count < minValues:
		at.Refuse(knownValueRule, "",
			"minValues is %d, and only %d of %q exist; write %s", minValues, count, values, display.Or(known))
	}
}
