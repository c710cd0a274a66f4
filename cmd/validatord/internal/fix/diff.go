package fix

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators"
)

const contextLines = 3

// Diff returns a unified diff of a file before and after its fixes, with asterisks in the place of secrets.
// A fix adds and removes no line, so the lines pair up. A diff of the masked texts could miss a change.
func Diff(name string, before, after []byte) string {
	oldLines, newLines := linesOf(before), linesOf(after)
	var changed []int
	for i := range oldLines {
		if oldLines[i].text != newLines[i].text {
			changed = append(changed, i)
		}
	}
	if len(changed) == 0 {
		return ""
	}
	if bytes.HasPrefix(before, []byte(byteOrderMark)) {
		oldLines[0].mark, newLines[0].mark = byteOrderMark, byteOrderMark
	}
	var diff strings.Builder
	fmt.Fprintf(&diff, "--- %[1]s\n+++ %[1]s\n", display.Escape(name))
	for len(changed) > 0 {
		// Changes whose contexts would meet share a hunk.
		last := 0
		for last+1 < len(changed) && changed[last+1]-changed[last] <= 2*contextLines+1 {
			last++
		}
		start, end := max(changed[0]-contextLines, 0), min(changed[last]+contextLines+1, len(oldLines))
		fmt.Fprintf(&diff, "@@ -%[1]d,%[2]d +%[1]d,%[2]d @@\n", start+1, end-start)
		for i := start; i < end; i++ {
			if oldLines[i].text == newLines[i].text {
				diff.WriteString(" " + oldLines[i].String())
			} else {
				diff.WriteString("-" + oldLines[i].String() + "+" + newLines[i].String())
			}
		}
		changed = changed[last+1:]
	}
	return diff.String()
}

const byteOrderMark = "\ufeff"

// line is a line with its end, as it is and as it may be shown.
type line struct{ mark, text, masked string }

func linesOf(file []byte) []line {
	var lines []line
	for chunk := range validators.Split(file) {
		masked := strings.SplitAfter(validators.Mask(chunk), "\n")
		for i, text := range slices.Collect(strings.Lines(chunk.Text)) {
			lines = append(lines, line{text: text, masked: masked[i]})
		}
	}
	return lines
}

// String escapes what could steer a terminal. It keeps tabs and the line's end, so that patch can apply the diff.
func (l line) String() string {
	content := strings.TrimRight(l.masked, "\r\n")
	cells := strings.Split(content, "\t")
	for i, cell := range cells {
		cells[i] = display.Escape(cell)
	}
	shown := l.mark + strings.Join(cells, "\t")
	switch {
	case strings.HasSuffix(l.text, "\r\n"):
		return shown + "\r\n"
	case strings.HasSuffix(l.text, "\n"):
		return shown + "\n"
	}
	return shown + "\n\\ No newline at end of file\n"
}
