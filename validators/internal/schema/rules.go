// Package schema holds an object to its proto, which stands for its CRD. Bind reads text into a
// message, and Check applies the proto's annotations. Both walk descriptors, so they serve any kind.
package schema

import "github.com/validatord/validatord/validators/internal/report"

// TypeRule is broken by a value of the wrong JSON type.
var TypeRule = report.Declare(report.Rule{
	ID: "schema.type", Stage: report.Admission,
	Summary: "Each value has its field's type. In YAML, unquoted no, on, 3.5 and 010 are not strings.",
	Remedy:  "Quote a value that is meant as text, and unquote one that is meant as a number.",
	Example: "# SparkApplication\nspec: {sparkVersion: 3.5}",
})

var (
	unknownRule = report.Declare(report.Rule{
		ID: "schema.unknown-field", Stage: report.Admission,
		Summary: "Each field is in the schema. Where a CRD leaves a part free-form, this is a warning.",
		Remedy: "Mend the spelling or the indentation. " +
			"If your cluster's CRD is newer, set unknown fields to warn or ignore.",
		Example: "# NodePool\nspec: {wieght: 10}",
	})
	requiredRule = report.Declare(report.Rule{
		ID: "schema.required", Stage: report.Admission,
		Summary: "Each field that the CRD requires is present. A null counts as absent.",
		Remedy:  "Add the field.",
		Example: "# SparkApplication\nspec: {mainApplicationFile: null}",
	})
	enumRule = report.Declare(report.Rule{
		ID: "schema.enum", Stage: report.Admission,
		Summary: "A field with a fixed set of values has one of them, in the same case.",
		Remedy:  "Write one of the values that the message lists.",
		Example: "# SparkApplication\nspec: {type: python}",
	})
	rangeRule = report.Declare(report.Rule{
		ID: "schema.range", Stage: report.Admission,
		Summary: "A number is within the CRD's bounds.",
		Remedy:  "Write a number within the bound, or leave the field out.",
		Example: "# NodePool\nspec: {weight: 0}",
	})
	lengthRule = report.Declare(report.Rule{
		ID: "schema.length", Stage: report.Admission,
		Summary: "A string, list or map is neither shorter nor longer than the CRD allows.",
		Remedy:  "Fill it in, or shorten it.",
		Example: "# NodeClaim\nspec: {nodeClassRef: {name: ''}}",
	})
	patternRule = report.Declare(report.Rule{
		ID: "schema.pattern", Stage: report.Admission,
		Summary: "A string has the form that the CRD asks for.",
		Remedy:  "Write it in the form that the message describes.",
		Example: "# NodeClaim\nspec: {expireAfter: 14d}",
	})
	quantityRule = report.Declare(report.Rule{
		ID: "schema.quantity", Stage: report.Admission,
		Summary: "A quantity is a whole number, or a string such as 500m, 1.5 or 4Gi.",
		Remedy:  "Use the suffixes m, k, M, G, T, Ki, Mi, Gi or Ti, and quote a fraction.",
		Example: "# NodePool\nspec: {limits: {memory: 64GB}}",
	})
	duplicateRule = report.Declare(report.Rule{
		ID: "schema.duplicate", Stage: report.Admission,
		Summary: "A list that the CRD treats as a map or a set holds no key twice.",
		Remedy:  "Remove or rename one of the two.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, env: [{name: A}, {name: A}]}]",
	})
	decodeRule = report.Declare(report.Rule{
		ID: "schema.decode", Stage: report.Controller,
		Summary: "The operator can decode each value that the CRD lets through: numbers and durations fit their types.",
		Remedy:  "Write a smaller or well-formed value. A stored object that cannot be decoded can stall its operator.",
		Example: "# NodeClaim\nspec: {expireAfter: 9999999h}",
	})
)
