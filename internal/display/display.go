// Package display makes users' text safe to print: short, and free of whatever could steer a terminal.
package display

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxListed is how many items of a list a message shows.
const MaxListed = 8

const (
	maxQuoted = 80
	maxEchoed = 640
)

// Sprintf formats a message. With %q, a string is cut short and a []string becomes a short list.
// Whatever could steer a terminal is escaped.
func Sprintf(format string, args ...any) string {
	safe := slices.Clone(args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			safe[i] = echo{arg}
		case []string:
			safe[i] = echo(arg)
		}
	}
	return Escape(fmt.Sprintf(format, safe...))
}

// echo is text that may come from a user.
type echo []string

func (e echo) Format(out fmt.State, verb rune) {
	for i, text := range e[:min(len(e), MaxListed)] {
		if verb == 'q' {
			text = strconv.Quote(Clip(text, maxQuoted))
		}
		if i > 0 {
			_, _ = io.WriteString(out, ", ")
		}
		_, _ = io.WriteString(out, Clip(text, maxEchoed))
	}
	if len(e) > MaxListed {
		_, _ = fmt.Fprintf(out, " and %d more", len(e)-MaxListed)
	}
}

// Clip cuts text to at most limit bytes, at a character's edge, and marks the cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// Escape writes each character that does not print, and each byte that is not UTF-8, as Go would.
func Escape(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r == utf8.RuneError || !strconv.IsPrint(r) }) {
		return text
	}
	var escaped strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if strconv.IsPrint(r) && r != utf8.RuneError {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		}
		text = text[size:]
	}
	return escaped.String()
}

// Or lists words as alternatives: "a, b or c".
func Or(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}
