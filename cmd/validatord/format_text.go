package main

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators"
)

// textFormat prints as a compiler does.
type textFormat struct {
	out *bufio.Writer
	palette
}

func (f textFormat) add(c checked) {
	if !slices.ContainsFunc(c.documents, func(d *validatordv1.Document) bool { return len(d.GetViolations()) > 0 }) {
		return
	}
	lines := strings.Split(c.chunk.Text, "\n")
	for i, document := range c.documents {
		shown := len(document.GetViolations()) > 0 && mayShowSource(c, i)
		for _, v := range slices.SortedStableFunc(slices.Values(document.GetViolations()), byPosition) {
			line := ""
			if at := int(v.GetLine() - c.chunk.Line); shown && at >= 0 && at < len(lines) {
				line = strings.TrimRight(lines[at], "\r ")
			}
			f.violation(document, v, line)
		}
		if document.Omitted != nil {
			_, _ = fmt.Fprintf(f.out, "%s:%d: %s has %d more; raise --max-violations to see them\n\n",
				display.Escape(c.file), document.GetLine(), titleOf(document), document.GetOmitted())
		}
	}
}

func byPosition(a, b *validatordv1.Violation) int {
	return cmp.Or(cmp.Compare(a.GetLine(), b.GetLine()), cmp.Compare(a.GetColumn(), b.GetColumn()))
}

// mayShowSource reports whether a document's lines are sure to hold nothing of another kind, such as a Secret.
func mayShowSource(c checked, i int) bool {
	document := c.documents[i]
	if i > 0 && c.documents[i-1].GetLine() == document.GetLine() || i+1 < len(c.documents) && c.documents[i+1].GetLine() == document.GetLine() {
		return false
	}
	if document.GetKind() != "" {
		return true
	}
	// Text that cannot be parsed has no kind, so its words must do.
	return len(c.documents) == 1 && !strings.Contains(c.chunk.Text, "items") && slices.ContainsFunc(validators.Kinds(), func(kind validators.Kind) bool {
		return strings.Contains("\n"+c.chunk.Text, "\nkind: "+kind.Name) || strings.Contains(c.chunk.Text, `"kind": "`+kind.Name+`"`)
	})
}

func (f textFormat) violation(document *validatordv1.Document, v *validatordv1.Violation, line string) {
	color := yellow
	if isError(v) {
		color = red
	}
	position := fmt.Sprintf("%s:%d:%d:", display.Escape(document.GetFile()), v.GetLine(), v.GetColumn())
	_, _ = fmt.Fprintf(f.out, "%s %s %s\n", f.paint(bold, position), f.paint(color, severityWord(v.GetSeverity())+"["+v.GetRule()+"]:"), v.GetMessage())

	number := strconv.Itoa(int(v.GetLine()))
	margin := strings.Repeat(" ", len(number)+3)
	if before, value, after := excerpt(line, int(v.GetColumn())); value != "" {
		_, _ = fmt.Fprintf(f.out, "  %s %s%s%s\n%s%s %s%s\n", f.paint(blue, number+" |"), before, value, after,
			margin, f.paint(blue, "|"), strings.Repeat(" ", cells(before)), f.paint(color, strings.Repeat("^", cells(value))))
	}
	note := func(text string) { _, _ = fmt.Fprintf(f.out, "%s%s %s\n", margin, f.paint(blue, "="), text) }
	if v.GetField() != "" {
		note("in " + titleOf(document) + ", at " + v.GetField())
	}
	if v.Suggestion != nil {
		note("try: " + f.paint(bold, v.GetSuggestion()))
	}
	if v.Stage != nil {
		note(stageWords[v.GetStage()])
	}
	_ = f.out.WriteByte('\n')
}

const (
	// maxSourceLine keeps the search for a column from costing more than the rest of the check.
	maxSourceLine = 64 << 10
	shownAround   = 60
)

// excerpt cuts a line around the word or the quoted text at a column, and makes it safe to print.
func excerpt(line string, column int) (before, value, after string) {
	if len(line) > maxSourceLine || column < 1 || column > utf8.RuneCountInString(line) {
		return "", "", ""
	}
	runes := []rune(strings.ReplaceAll(line, "\t", " "))
	before, rest := string(runes[max(column-1-shownAround, 0):column-1]), string(runes[column-1:])
	if column-1 > shownAround {
		before = "…" + before
	}
	end := len(rest)
	if quote := rest[0]; quote == '"' || quote == '\'' {
		if length := strings.IndexByte(rest[1:], quote); length >= 0 {
			end = length + 2
		}
	} else {
		stops := []string{": ", " #"}
		if strings.ContainsAny(before, "[{,") {
			stops = append(stops, ",", "]", "}")
		}
		for _, stop := range stops {
			if at := strings.Index(rest+" ", stop); at > 0 {
				end = min(end, at)
			}
		}
	}
	return display.Escape(before), display.Escape(display.Clip(rest[:end], shownAround)), display.Escape(display.Clip(rest[end:], shownAround))
}

// cells returns how wide text is on a terminal.
func cells(text string) int {
	total := 0
	for _, r := range text {
		if total++; width.LookupRune(r).Kind() == width.EastAsianWide || width.LookupRune(r).Kind() == width.EastAsianFullwidth {
			total++
		}
	}
	return total
}

func (f textFormat) finish(t tally) error {
	_, err := fmt.Fprintln(f.out, t)
	return err
}
