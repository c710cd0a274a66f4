package report

import (
	"strings"

	"github.com/validatord/validatord/internal/display"
)

// Placeholder returns the first ${…} or {{…}} in text, or "".
func Placeholder(text string) string {
	for _, marks := range [...][2]string{{"{{", "}}"}, {"${", "}"}} {
		if start := strings.Index(text, marks[0]); start >= 0 {
			if length := strings.Index(text[start:], marks[1]); length >= 0 {
				return text[start : start+length+len(marks[1])]
			}
		}
	}
	return ""
}

// placeholderHint names the likely cause when a message echoes a value that was never expanded.
func placeholderHint(args []any) string {
	for _, arg := range args {
		if text, ok := arg.(string); ok && Placeholder(text) != "" {
			return display.Sprintf("; %q is an unexpanded placeholder, so render the file first", Placeholder(text))
		}
	}
	return ""
}
