package manifest

import (
	"regexp"
	"strings"
	"sync"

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
	LimitRule = report.Declare(report.Rule{
		ID: "manifest.limit", Stage: report.Admission,
		Summary: "With its aliases expanded, a document is within the limits on size, depth, density and work.",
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

// Problem is why a document could not be read.
type Problem struct {
	Rule         *report.Rule
	Message      string
	Line, Column int32
	// template is the text, if a placeholder is what kept it from being read.
	template *Chunk
}

// Locate returns the problem's own position, whatever the path.
func (p *Problem) Locate(report.Path, bool) (line, column int32) { return p.Line, p.Column }

// ReportAt records the problem.
func (p *Problem) ReportAt(at report.Field) {
	at.Refuse(p.Rule, "", "%s", p.Message)
}

func problem(rule *report.Rule, line, column int32, format string, args ...any) *Problem {
	return &Problem{Rule: rule, Message: withoutQuotation(display.Sprintf(format, args...)), Line: line, Column: column}
}

// withoutQuotation takes the text out of a parser's words, since text that cannot be read may be a Secret's.
func withoutQuotation(message string) string {
	if before, _, found := strings.Cut(message, "unknown anchor '"); found {
		return before + "an alias names no anchor; quote a value that starts with *"
	}
	return quotation().ReplaceAllString(message, "$1")
}

// quotation matches how the libraries show a character or an escape. Punctuation says more than it gives away.
var quotation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(character|escape sequence|surrogate pair) (?:'[\\pL\\pN]'|`[^`]*`|\"[^\"]*\")")
})

func (l Limits) tooLarge(line, column int32, what string) *Problem {
	return problem(LimitRule, line, column, "%s is over the limit of %d bytes for one document", what, l.Bytes)
}

func (l Limits) tooDeep(line, column int32) *Problem {
	return problem(LimitRule, line, column, "the document nests deeper than the limit of %d levels", l.Depth)
}
