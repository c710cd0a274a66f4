package requirement

import (
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var expressionRule = report.Declare(report.Rule{
	ID: "selector.expression", Stage: report.Admission,
	Summary: "A selector expression is one that `kubectl -l` takes.",
	Remedy:  "Join terms such as a=b, a!=b, a in (b,c), a notin (b), a, !a and a>1 with commas.",
	Example: "# /v1/selectors:validate\n{dialect: DIALECT_KUBERNETES, expression: 'zone in (a'}",
})

var operators = map[selection.Operator]string{
	selection.Equals: In, selection.DoubleEquals: In, selection.In: In,
	selection.NotEquals: NotIn, selection.NotIn: NotIn,
	selection.Exists: Exists, selection.DoesNotExist: DoesNotExist,
	selection.GreaterThan: Gt, selection.LessThan: Lt,
}

// ParseExpression reads a selector as `kubectl -l` takes it, and reports why if it cannot.
func ParseExpression(at report.Field, expression string) []Requirement {
	// apimachinery stops at the first bad word and prints patterns, so words are checked here first.
	if !validateWords(at, expression) {
		return nil
	}
	parsed, err := labels.ParseToRequirements(upToRunawayTerm(expression))
	if err != nil {
		reason := strings.TrimPrefix(err.Error(), "unable to parse requirement: ")
		if strings.Contains(reason, "must be an integer") {
			reason = "> and < compare with a whole number"
		} else if strings.Contains(reason, "Invalid value") {
			reason = "a value stands where a key belongs, or the reverse"
		}
		at.Report(expressionRule,
			"%q is not a selector (%s); join terms such as a=b, a in (b,c) and !a with commas",
			expression, display.Clip(reason, 100))
		return nil
	}
	requirements := make([]Requirement, len(parsed))
	for i, r := range parsed {
		requirements[i] = Requirement{r.Key(), operators[r.Operator()], r.ValuesUnsorted()}
	}
	return requirements
}

// separators end a word. All but the white space are tokens themselves.
const separators = "=!<>(), \t\r\n"

// upToRunawayTerm cuts an expression where it has more tokens between two commas than any valid one.
// What is left is still wrong. The parser would hold each token of the rest before it read the first.
func upToRunawayTerm(expression string) string {
	const mostTokens = 16
	tokens, inWord := 0, false
	for i, c := range []byte(expression) {
		isSeparator := strings.IndexByte(separators, c) >= 0
		switch {
		case c == ',':
			tokens = 0
		case isSeparator && c > ' ', !isSeparator && !inWord:
			tokens++
		}
		if tokens > mostTokens {
			return expression[:i]
		}
		inWord = !isSeparator
	}
	return expression
}

func validateWords(at report.Field, expression string) bool {
	valid, inList, afterOperator := true, false, false
	// The parser takes a NUL as the end of the text.
	rest, _, _ := strings.Cut(expression, "\x00")
	for rest != "" {
		end := strings.IndexAny(rest, separators)
		if end < 0 {
			end = len(rest)
		}
		switch word := rest[:end]; {
		case word != "" && (inList || afterOperator):
			valid = label.ValidateValue(at, word) && valid
		case word != "":
			valid = label.ValidateKey(at, word) && valid
		case rest[0] == '(' || rest[0] == ')':
			inList = rest[0] == '('
		case rest[0] == ',' || rest[0] == '=' || rest[0] == '<' || rest[0] == '>':
			afterOperator = rest[0] != ','
		}
		rest = rest[max(end, 1):]
	}
	return valid
}
