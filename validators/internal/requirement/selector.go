package requirement

import (
	"strconv"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	operatorRule = report.Declare(report.Rule{
		ID: "selector.operator", Stage: report.Admission,
		Summary: "An operator is In, NotIn, Exists or DoesNotExist; on nodes, also Gt or Lt.",
		Remedy:  "Write one of them, in that case.",
		Example: "# /v1/selectors:validate\ndialect: DIALECT_KUBERNETES\n" +
			"selector: {matchExpressions: [{key: zone, operator: in, values: [a]}]}",
	})
	valuesRule = report.Declare(report.Rule{
		ID: "selector.values", Stage: report.Admission,
		Summary: "In and NotIn have values, Exists and DoesNotExist have none, and Gt and Lt have one.",
		Remedy:  "Change the values, or the operator.",
		Example: "# /v1/selectors:validate\ndialect: DIALECT_KUBERNETES\n" +
			"selector: {matchExpressions: [{key: zone, operator: In}]}",
	})
	fieldRule = report.Declare(report.Rule{
		ID: "selector.field", Stage: report.Admission,
		Summary: "matchFields holds metadata.name In or NotIn one node name.",
		Remedy:  "Use matchExpressions for labels.",
		Example: "# /v1/selectors:validate\ndialect: DIALECT_KUBERNETES\n" +
			"node_selector_terms: [{matchFields: [{key: zone, operator: In, values: [a]}]}]",
	})
	neverRule = report.Declare(report.Rule{
		ID: "selector.never-matches",
		Summary: "Some label set can meet a selector: " +
			"it has no contradiction, no empty node term and no comparison with a word.",
		Remedy:  "Remove one of the requirements that clash. For either of two values, list both under one In.",
		Example: "# /v1/selectors:validate\n{dialect: DIALECT_KUBERNETES, expression: 'zone=a,zone=b'}",
	})
)

// ValidateSelector checks a label selector, which may be nil.
func ValidateSelector(at report.Field, selector *kubev1.LabelSelector) {
	if selector == nil {
		return
	}
	label.Validate(at.Child("matchLabels"), selector.GetMatchLabels())
	for i, expression := range selector.GetMatchExpressions() {
		at := at.Child("matchExpressions").Index(i)
		validateExpression(at, expression, In, NotIn, Exists, DoesNotExist)
		validateValues(at, expression)
	}
}

// ValidateTerm checks a node selector term. Only in a required one must the values be label values.
func ValidateTerm(at report.Field, term *kubev1.NodeSelectorTerm, required bool) {
	for i, expression := range term.GetMatchExpressions() {
		at := at.Child("matchExpressions").Index(i)
		validateExpression(at, expression, In, NotIn, Exists, DoesNotExist, Gt, Lt)
		if required {
			validateValues(at, expression)
		}
		warnOfComparison(at, expression)
	}
	for i, field := range term.GetMatchFields() {
		validateField(at.Child("matchFields").Index(i), field)
	}
	if required && len(term.GetMatchExpressions()) == 0 && len(term.GetMatchFields()) == 0 {
		at.Report(neverRule, "an empty term matches no node; add matchExpressions, or remove it")
	}
}

func warnOfComparison(at report.Field, expression Written) {
	values := expression.GetValues()
	if !IsComparison(expression.GetOperator()) || len(values) != 1 {
		return
	}
	if _, err := strconv.ParseInt(values[0], 10, 64); err != nil {
		at.Child("values").Index(0).Report(neverRule,
			"%q is not a whole number, so no node meets this comparison", values[0])
	}
}

func validateExpression(at report.Field, expression Written, operators ...string) {
	label.ValidateKey(at.Child("key"), expression.GetKey())
	operator, count := expression.GetOperator(), len(expression.GetValues())
	switch {
	case !at.Child("operator").OneOf(operatorRule, operator, operators...):
	case (operator == In || operator == NotIn) && count == 0:
		at.Child("values").Report(valuesRule, "%s needs at least one value", operator)
	case (operator == Exists || operator == DoesNotExist) && count > 0:
		at.Child("values").Report(valuesRule, "%s takes no values; remove them, or use In or NotIn", operator)
	case IsComparison(operator) && count != 1:
		at.Child("values").Report(valuesRule, "%s takes one value, and there are %d", operator, count)
	}
}

func validateValues(at report.Field, expression Written) {
	at = at.Child("values")
	for i, value := range expression.GetValues() {
		label.ValidateValue(at.Index(i), value)
	}
}

func validateField(at report.Field, field *kubev1.NodeSelectorRequirement) {
	if at.Child("operator").OneOf(fieldRule, field.GetOperator(), In, NotIn) && len(field.GetValues()) != 1 {
		at.Child("values").Report(fieldRule, "write one node name; there are %d", len(field.GetValues()))
	}
	if at.Child("key").OneOf(fieldRule, field.GetKey(), NodeNameField) {
		for i, name := range field.GetValues() {
			label.Subdomain.Validate(at.Child("values").Index(i), fieldRule, name)
		}
	}
}

// WarnOfContradiction reports the first label on which the conditions cannot all hold.
func WarnOfContradiction(at report.Field, conditions Conditions) {
	for _, condition := range conditions {
		if condition.Empty() && len(condition.Sources) > 1 {
			at.Report(neverRule, "the requirements on %q contradict each other, so nothing matches", condition.Key)
			return
		}
	}
}
