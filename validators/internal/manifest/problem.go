package manifest

import (
	"cmp"
	"strings"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/report"
)

// The rules of text.
var (
	SyntaxRule = report.Declare(report.Rule{
		ID: "manifest.syntax", Stage: report.Admission,
		Summary: "The text is YAML or JSON that kubectl can read.",
		Remedy:  "Mend the text at the position given. The cause is sometimes on the line before.",
		Example: "# file\nkind: NodePool\nspec: [weight",
	})
	TemplateRule = report.Declare(report.Rule{
		ID: "manifest.template", Stage: report.Admission,
		Summary: "The text is a manifest, not a template for one.",
		Remedy:  "Render it first, with helm template or the like, and check the output.",
		Example: "# file\nkind: NodePool\nmetadata:\n  name: {{ .Release.Name }}",
	})
	LimitRule = report.Declare(report.Rule{
		ID: "manifest.limit", Stage: report.Admission,
		Summary: "A document is within the limits on size, depth and list items, with its aliases expanded.",
		Remedy:  "Make it smaller, or raise --max-document-bytes or --max-depth.",
		Example: "# file\nspec: &loop [*loop]",
	})
	RepeatRule = report.Declare(report.Rule{
		ID:      "manifest.duplicate-key",
		Summary: "No key is given twice. The last one wins, and the others are lost.",
		Remedy:  "Keep one, or merge the two.",
		Example: "# /v1/labels:validate\n{format: LABEL_FORMAT_KEY_VALUE, text: 'zone=a,zone=b'}",
	})
)

// WarnOfRepeat reports a key that was given more than once.
func (n *Node) WarnOfRepeat(at report.Field) {
	if n.flags&repeated != 0 {
		at.OnKey().Report(RepeatRule, "%q is given more than once; only this last one counts", n.Text)
	}
}

// Limits bound the work on one document.
type Limits struct {
	// Bytes bounds a document's text, and its size with aliases expanded.
	Bytes int
	// Depth bounds the levels of lists and objects.
	Depth int
}

// Problem is why a document could not be read.
type Problem struct {
	Rule         *report.Rule
	Message      string
	Line, Column int32
}

// Locate returns the problem's own position, whatever the path.
func (p *Problem) Locate(report.Path, bool) (line, column int32) { return p.Line, p.Column }

// ReportAt records the problem.
func (p *Problem) ReportAt(at report.Field) {
	// A Stringer is printed as it is, while a string would draw a second hint on placeholders.
	at.Refuse(p.Rule, "", "%s", message(p.Message))
}

type message string

func (m message) String() string { return string(m) }

func problem(rule *report.Rule, line, column int32, format string, args ...any) *Problem {
	return &Problem{Rule: rule, Message: display.Sprintf(format, args...), Line: line, Column: column}
}

func (l Limits) tooLarge(line, column int32, what string) *Problem {
	return problem(LimitRule, line, column, "%s is over the limit of %d bytes for one document", what, l.Bytes)
}

func (l Limits) tooDeep(line, column int32) *Problem {
	return problem(LimitRule, line, column, "the document nests deeper than the limit of %d levels", l.Depth)
}

// explain replaces a parser's words with the cause, where the text shows one.
func explain(p *Problem, chunk Chunk) *Problem {
	if p.Rule != SyntaxRule {
		return p
	}
	if strings.ContainsRune(chunk.Text, 0) {
		return problem(SyntaxRule, chunk.Line, 1,
			"the text has NUL bytes, so it is binary, or UTF-16 with no byte order mark; save it as UTF-8")
	}
	line := chunk.Line
	var template *Problem
	cause := ""
	for text := range strings.Lines(chunk.Text) {
		code, _, _ := strings.Cut(text, "#")
		found := report.Placeholder(code)
		before, _, _ := strings.Cut(code, found)
		quoted := strings.Count(before, `"`)%2 == 1 || strings.Count(before, "'")%2 == 1
		if found != "" && !quoted && (line == p.Line || template == nil && found[0] == '{' && line < p.Line) {
			template = problem(TemplateRule, line, columnAfter(before),
				"%q is an unexpanded placeholder, so render the file first", found)
		}
		if line <= p.Line {
			cause = cmp.Or(hint(text, line == p.Line), cause)
		}
		line++
	}
	if template != nil {
		return template
	}
	p.Message += cause
	return p
}

// hint names what is wrong with a line. Some mistakes show only on a later line, and the rest only if this one failed.
func hint(line string, failed bool) string {
	content := strings.TrimLeft(line, " \t\u00a0")
	switch indent := line[:len(line)-len(content)]; {
	case strings.HasPrefix(line, "```"):
		return "; remove the Markdown fence, ```, around the text"
	case strings.HasPrefix(content, "// ") || strings.HasPrefix(content, "/* "):
		return "; neither YAML nor JSON has comments that start with /, so remove that line"
	case strings.Contains(line, ":\u00a0") || strings.Contains(indent, "\u00a0") || failed && strings.Contains(line, "\u00a0"):
		return "; there is a no-break space on this line or above, so type it again as a plain one"
	case failed && strings.Contains(indent, "\t"):
		return "; the line is indented with a tab, and YAML takes only spaces"
	case failed && strings.ContainsAny(line, "“”‘’"):
		return "; the line has curly quotes, so type it again with straight ones"
	}
	return ""
}

func columnAfter(text string) int32 {
	return int32(len([]rune(text))) + 1
}
