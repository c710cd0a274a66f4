package fix

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators"
)

// Diff returns a unified diff of a file before and after its fixes, with asterisks in the place of secrets.
// It has no lines of context, since any line may hold a secret that nothing marks as one.
// A fix adds and removes no line, so the lines pair up. A diff of the masked texts could miss a change.
func Diff(name string, before, after []byte) string {
	oldLines, newLines := linesOf(before), linesOf(after)
	var hunks strings.Builder
	for i := range oldLines {
		if oldLines[i].text == newLines[i].text {
			continue
		}
		mark := ""
		if i == 0 && bytes.HasPrefix(before, []byte(byteOrderMark)) {
			mark = byteOrderMark
		}
		fmt.Fprintf(&hunks, "@@ -%[1]d +%[1]d @@\n-%[2]s%[3]s+%[2]s%[4]s", i+1, mark, oldLines[i], newLines[i])
	}
	if hunks.Len() == 0 {
		return ""
	}
	return fmt.Sprintf("--- %[1]s\n+++ %[1]s\n%[2]s", display.Escape(name), hunks.String())
}

const byteOrderMark = "\ufeff"

// line is a line with its end, as it is and as it may be shown.
type line struct{ text, masked string }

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
	shown := strings.Join(cells, "\t")
	switch {
	case strings.HasSuffix(l.text, "\r\n"):
		return shown + "\r\n"
	case strings.HasSuffix(l.text, "\n"):
		return shown + "\n"
	}
	return shown + "\n\\ No newline at end of file\n"
}
