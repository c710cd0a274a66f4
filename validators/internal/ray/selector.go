package ray

import (
	"cmp"
	"slices"
	"strings"

	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

var (
	valueRule = report.Declare(report.Rule{
		ID: "ray.selector.value", Stage: report.Admission,
		Summary: "A selector value is empty, v, !v, in(a,b) or !in(a,b), where each value is a label value.",
		Remedy:  "Write the operator in lower case, with no space before the bracket. Use !in for \"not in\".",
		Example: "# /v1/selectors:validate\nlabel_selector: {zone: 'notin(a)'}",
	})
	spaceRule = report.Declare(report.Rule{
		ID: "ray.selector.space",
		Summary: "A list has no space after a comma. " +
			"Ray's validation allows one, but its scheduler keeps it as part of the value.",
		Remedy:  "Remove the spaces.",
		Example: "# /v1/selectors:validate\nlabel_selector: {zone: 'in(a, b)'}",
	})
	bareListRule = report.Declare(report.Rule{
		ID: "ray.selector.bare-list",
		Summary: "A list has \"in\" before it. " +
			"Without it, the scheduler takes brackets and all as one value.",
		Remedy:  "Write in(a,b).",
		Example: "# /v1/selectors:validate\nlabel_selector: {zone: '(a,b)'}",
	})
)

// ReadSelector checks a selector, and returns it as the scheduler will read it, sorted by key.
func ReadSelector(at report.Field, selector map[string]string) []requirement.Requirement {
	requirements := make([]requirement.Requirement, 0, len(selector))
	for key, text := range selector {
		at := at.Key(key)
		validateKey(at.OnKey(), key)
		requirements = append(requirements, readValue(at, key, text))
	}
	slices.SortFunc(requirements, func(a, b requirement.Requirement) int { return cmp.Compare(a.Key, b.Key) })
	return requirements
}

func readValue(at report.Field, key, text string) requirement.Requirement {
	body, negated := strings.CutPrefix(text, "!")
	read := requirement.Requirement{Key: key, Operator: requirement.In, Values: []string{body}}
	if negated {
		read.Operator = requirement.NotIn
	}
	bracketed, hasIn := strings.CutPrefix(body, "in")
	if len(bracketed) < 2 || bracketed[0] != '(' || bracketed[len(bracketed)-1] != ')' {
		if fault := label.Name.Fault(body); fault != "" && text != "" {
			refuseValue(at, text, body, fault)
		}
		return read
	}
	items := strings.Split(bracketed[1:len(bracketed)-1], ",")
	if hasIn {
		read.Values = items
	}
	spaced := ""
	for i, item := range items {
		if bare, ok := strings.CutPrefix(item, " "); ok && i > 0 {
			item, spaced = bare, cmp.Or(spaced, bare)
		}
		if fault := label.Name.Fault(item); fault != "" {
			refuseValue(at, text, item, fault)
			return read
		}
	}
	switch {
	case !hasIn && negated:
		at.Suggest(bareListRule, mendValue(text),
			"%q has no \"in\", so it is one value that no node has, and it excludes nothing", text)
	case !hasIn:
		at.Suggest(bareListRule, mendValue(text),
			"%q has no \"in\", so it is one value that no node has", text)
	case spaced != "" && negated:
		at.Suggest(spaceRule, mendValue(text),
			"the scheduler keeps the space after a comma, so this still runs on %q; remove the space", spaced)
	case spaced != "":
		at.Suggest(spaceRule, mendValue(text),
			"the scheduler keeps the space after a comma, so %q never matches; remove the space", spaced)
	}
	return read
}

func refuseValue(at report.Field, text, value, fault string) {
	if strings.ContainsAny(value, "!(),") || value == "" {
		at.Suggest(valueRule, mendValue(text), "%q is not a selector; write v, !v, in(a,b) or !in(a,b)", text)
	} else {
		at.Suggest(valueRule, mendValue(text), "value %q %s", value, fault)
	}
}

// mendValue returns the list that text was probably meant as, or "".
func mendValue(text string) string {
	head, list, bracketed := strings.Cut(text, "(")
	if !bracketed {
		head, list = "", text
	}
	operator := meantOperator(head)
	isSeparator := func(r rune) bool { return r == ',' || r == ' ' }
	isList := bracketed || strings.Contains(text, ",")
	if operator == "" || !isList || len(text) > maxMended {
		return ""
	}
	values := strings.FieldsFunc(strings.TrimSuffix(list, ")"), isSeparator)
	if len(values) == 0 || slices.ContainsFunc(values, func(v string) bool { return label.Name.Fault(v) != "" }) {
		return ""
	}
	return operator + "(" + strings.Join(values, ",") + ")"
}

// maxMended is the length past which a suggestion would be of no use to a reader.
const maxMended = 1024

func meantOperator(written string) string {
	switch strings.ToLower(strings.ReplaceAll(written, " ", "")) {
	case "", "in":
		return "in"
	case "!", "!in", "notin":
		return "!in"
	default:
		return ""
	}
}
