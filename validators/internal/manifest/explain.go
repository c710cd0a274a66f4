package manifest

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/validatord/validatord/validators/internal/report"
)

// explain replaces a parser's words with the cause, where the text shows one.
func explain(p *Problem, chunk Chunk) *Problem {
	if p.Rule != SyntaxRule {
		return p
	}
	if strings.ContainsRune(chunk.Text, 0) {
		return problem(SyntaxRule, chunk.Line, 1,
			"the text has NUL bytes, so it is binary, or UTF-16 with no byte order mark; save it as UTF-8")
	}
	if template := findPlaceholder(chunk, p.Line); template != nil {
		template.template = new(chunk)
		return template
	}
	line, cause := chunk.Line, ""
	for text := range strings.Lines(chunk.Text) {
		if line > p.Line {
			break
		}
		cause = cmp.Or(hint(text, line == p.Line), cause)
		line++
	}
	p.Message += cmp.Or(cause, usualCause(p.Message))
	return p
}

// usualCause says what is most often behind the parser's commonest complaints.
func usualCause(message string) string {
	switch {
	case strings.HasSuffix(message, "expected key"), strings.HasSuffix(message, "expected '-' indicator"):
		return "; check that this line is indented as its neighbours are, and that nothing follows a closing quote"
	case strings.Contains(message, "mapping values are not allowed"):
		return "; check this line's indentation, and put a value that holds \": \" in quotes"
	}
	return ""
}

// findPlaceholder looks for what stopped the parser: any placeholder on its line, or a {{ on that line or above.
func findPlaceholder(chunk Chunk, failedLine int32) *Problem {
	line := chunk.Line
	for text := range strings.Lines(chunk.Text) {
		if line > failedLine {
			break
		}
		code, _, _ := strings.Cut(text, " #")
		found := "{{"
		if !strings.Contains(code, found) && line == failedLine {
			found = report.Placeholder(code)
		}
		before, _, isThere := strings.Cut(code, found)
		isQuoted := strings.Count(before, `"`)%2 == 1 || strings.Count(before, "'")%2 == 1
		if found != "" && isThere && !isQuoted && !strings.HasPrefix(strings.TrimSpace(before), "#") {
			return problem(report.PlaceholderRule, line, int32(utf8.RuneCountInString(before))+1,
				"this is an unexpanded placeholder, so render the file first")
		}
		line++
	}
	return nil
}

// hint names what is wrong with a line. Some mistakes show only on a later line, and the rest only if this one failed.
func hint(line string, failed bool) string {
	const noBreakSpace = "\u00a0"
	content := strings.TrimLeft(line, " \t"+noBreakSpace)
	indent := line[:len(line)-len(content)]
	switch {
	case strings.HasPrefix(line, "```"):
		return "; remove the Markdown fence, ```, around the text"
	case strings.HasPrefix(content, "// "), strings.HasPrefix(content, "/* "):
		return "; neither YAML nor JSON has comments that start with /, so remove that line"
	case strings.Contains(line, ":"+noBreakSpace), strings.Contains(indent, noBreakSpace),
		failed && strings.Contains(line, noBreakSpace):
		return "; there is a no-break space on this line or above, so type it again as a plain one"
	case failed && strings.Contains(indent, "\t"):
		return "; the line is indented with a tab, and YAML takes only spaces"
	case failed && strings.ContainsAny(line, "“”‘’"):
		return "; the line has curly quotes, so type it again with straight ones"
	}
	return ""
}
