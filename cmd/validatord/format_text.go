package main

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
)

// textFormat prints as a compiler does.
type textFormat struct {
	out *bufio.Writer
	palette
}

func (f textFormat) add(c checked) {
	for i, document := range c.documents {
		for _, v := range slices.SortedStableFunc(slices.Values(document.GetViolations()), byPosition) {
			f.violation(document, v, c.source.lineOf(i, v), c.renderedBy)
		}
		if document.Omitted != nil {
			_, _ = fmt.Fprintf(f.out, "%s:%d: %s has %d more; raise --max-violations to see them\n\n",
				display.Escape(c.file), document.GetLine(), titleOf(document), document.GetOmitted())
		}
	}
}

func hasViolations(document *validatordv1.Document) bool { return len(document.GetViolations()) > 0 }

func byPosition(a, b *validatordv1.Violation) int {
	return cmp.Or(cmp.Compare(a.GetLine(), b.GetLine()), cmp.Compare(a.GetColumn(), b.GetColumn()))
}

func (f textFormat) violation(document *validatordv1.Document, v *validatordv1.Violation, line, renderedBy string) {
	color := yellow
	if isError(v) {
		color = red
	}
	position := fmt.Sprintf("%s:%d:%d:", display.Escape(document.GetFile()), v.GetLine(), v.GetColumn())
	title := severityWord(v.GetSeverity()) + "[" + v.GetRule() + "]:"
	_, _ = fmt.Fprintf(f.out, "%s %s %s\n", f.paint(bold, position), f.paint(color, title), v.GetMessage())

	number := strconv.Itoa(int(v.GetLine()))
	margin := strings.Repeat(" ", len(number)+3)
	before, value, after := excerpt(line, int(v.GetColumn()))
	if value != "" {
		underline := strings.Repeat(" ", cells(before)) + f.paint(color, strings.Repeat("^", cells(value)))
		_, _ = fmt.Fprintf(f.out, "  %s %s%s%s\n", f.paint(blue, number+" |"), before, value, after)
		_, _ = fmt.Fprintf(f.out, "%s%s %s\n", margin, f.paint(blue, "|"), underline)
	}
	note := func(text string) { _, _ = fmt.Fprintf(f.out, "%s%s %s\n", margin, f.paint(blue, "="), text) }
	if v.GetField() != "" {
		note("in " + titleOf(document) + ", at " + v.GetField())
	}
	if renderedBy != "" {
		note("the line is that of the object as `" + display.Escape(renderedBy) + "` prints it")
	}
	if v.Suggestion != nil {
		note("try: " + f.paint(bold, v.GetSuggestion()))
	}
	if v.Stage != nil {
		note(stageWords[v.GetStage()])
	}
	_ = f.out.WriteByte('\n')
}

// cells returns how wide text is on a terminal.
func cells(text string) int {
	total := 0
	for _, r := range text {
		switch width.LookupRune(r).Kind() {
		case width.EastAsianWide, width.EastAsianFullwidth:
			total += 2
		default:
			total++
		}
	}
	return total
}

func (f textFormat) finish(t tally) error {
	_, err := fmt.Fprintln(f.out, t)
	return err
}
