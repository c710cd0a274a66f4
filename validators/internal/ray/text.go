package ray

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/report"
)

var textRule = report.Declare(report.Rule{
	ID: "ray.label.text", Stage: report.Admission,
	Summary: "Labels as text are k=v pairs between commas, or one JSON object or YAML mapping of strings.",
	Remedy:  "Give each pair one '='. In YAML, quote values such as 1, yes and 2027-01-01.",
	Example: "# /v1/labels:validate\n{format: LABEL_FORMAT_KEY_VALUE, text: 'zone=a,gpu'}",
})

// ParseLabels reads labels from the request's text, as Ray's command line does.
// It returns them with what finds them in that text.
func ParseLabels(
	root report.Field, text string, format validatordv1.LabelFormat, limits manifest.Limits,
) (map[string]string, report.Locator) {
	var roots []manifest.Node
	var problem *manifest.Problem
	chunk := manifest.Chunk{Text: text, Line: 1}
	switch format {
	case validatordv1.LabelFormat_LABEL_FORMAT_JSON:
		roots, problem = manifest.ParseJSON(chunk, limits)
	case validatordv1.LabelFormat_LABEL_FORMAT_YAML:
		roots, problem = manifest.ParseYAML(chunk, limits, pythonKind)
	default:
		roots = []manifest.Node{parsePairs(root.Child("text"), text)}
	}
	if problem != nil {
		problem.ReportAt(root.Child("text"))
		return nil, problem
	}
	if len(roots) != 1 || roots[0].Kind != manifest.Object {
		root.Child("text").Report(textRule, "the text is not one mapping of keys to values; write {} for no labels")
		return nil, new(manifest.NewObject(nil))
	}
	key := manifest.Node{Kind: manifest.String, Text: "labels", Line: 1, Column: 1}
	source := manifest.NewObject([]manifest.Node{key, roots[0]})
	return readLabels(root.Child("labels"), &roots[0]), &source
}

func readLabels(at report.Field, object *manifest.Node) map[string]string {
	labels := make(map[string]string, len(object.Children)/2)
	for key, value := range object.Members {
		at := at.Key(key.Key())
		key.WarnOfRepeat(at)
		switch {
		case key.Kind != manifest.String:
			at.OnKey().Refuse(textRule, strconv.Quote(key.Text), "key %q is not read as a string; quote it", key.Text)
		case value.Kind == manifest.Bool || value.Kind == manifest.Number:
			at.Refuse(textRule, strconv.Quote(value.Text), "%q is not read as a string; quote it", value.Text)
		case value.Kind != manifest.String:
			at.Refuse(textRule, "", "the value is %s; write a string, or \"\" for none", value.Kind)
		default:
			labels[key.Text] = value.Text
		}
	}
	return labels
}

func parsePairs(at report.Field, text string) manifest.Node {
	column := int32(1)
	if len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
		text, column = text[1:len(text)-1], 2
	}
	var members []manifest.Node
	for pair := range strings.SplitSeq(text, ",") {
		key, value, hasSign := strings.Cut(pair, "=")
		switch {
		case text == "":
		case hasSign && !strings.Contains(value, "="):
			valueColumn := column + int32(utf8.RuneCountInString(key)) + 1
			members = append(members, trimmed(key, column), trimmed(value, valueColumn))
		case pair == "":
			at.Report(textRule, "there is an empty pair at column %d; remove the extra comma", column)
		default:
			at.Report(textRule, "%q is not a pair; write key=value, with one '='", pair)
		}
		column += int32(utf8.RuneCountInString(pair)) + 1
	}
	return manifest.NewObject(members)
}

func trimmed(text string, column int32) manifest.Node {
	// Python counts the four ASCII separators as space too.
	isSpace := func(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f }
	rest := strings.TrimLeftFunc(text, isSpace)
	column += int32(utf8.RuneCountInString(text[:len(text)-len(rest)]))
	rest = strings.TrimRightFunc(rest, isSpace)
	return manifest.Node{Kind: manifest.String, Text: rest, Line: 1, Column: column}
}

// numberOrDate matches what PyYAML turns into a number or a date, as far as it could also be a label.
var numberOrDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?(0b[01_]+|0x[[:xdigit:]_]+|0[0-7_]*|[1-9][\d_]*|` +
		`\d[\d_]*\.[\d_]*([eE][-+]\d+)?|\d{4}-\d\d-\d\d)$`)
})

// pythonKind types an unquoted scalar as PyYAML does. Unlike kubectl, it leaves y and 1e3 as text.
func pythonKind(plain string) manifest.Kind {
	switch plain {
	case "", "~", "null", "Null", "NULL":
		return manifest.Null
	case "yes", "Yes", "YES", "no", "No", "NO", "true", "True", "TRUE", "false", "False", "FALSE",
		"on", "On", "ON", "off", "Off", "OFF":
		return manifest.Bool
	}
	if plain[0] <= '9' && numberOrDate().MatchString(plain) {
		return manifest.Number
	}
	return manifest.String
}
