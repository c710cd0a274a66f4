package main

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators"
)

// sourceLines gives the lines of a chunk, with its secrets hidden.
type sourceLines struct {
	firstLine int32
	documents []*validatordv1.Document
	lines     []string
}

// readSource keeps the lines of a chunk that has violations to show.
func (c *checked) readSource() {
	if !slices.ContainsFunc(c.documents, hasViolations) || !mayShow(c.chunk, c.documents) {
		return
	}
	c.source = sourceLines{c.chunk.Line, c.documents, strings.Split(c.masked(), "\n")}
}

// mayShow keeps back text that could not be read, unless its words say that it is of a kind that is checked.
func mayShow(chunk validators.Chunk, documents []*validatordv1.Document) bool {
	if slices.ContainsFunc(documents, func(d *validatordv1.Document) bool { return d.GetKind() != "" }) {
		return true
	}
	isNamed := func(kind validators.Kind) bool {
		return strings.Contains("\n"+chunk.Text, "\nkind: "+kind.Name) ||
			strings.Contains(chunk.Text, `"kind": "`+kind.Name+`"`)
	}
	return !strings.Contains(chunk.Text, "items") && slices.ContainsFunc(validators.Kinds(), isNamed)
}

// lineOf returns the line of a violation of the i-th document, or "" if there is nothing to see on it.
func (s *sourceLines) lineOf(i int, v *validatordv1.Violation) string {
	at := int(v.GetLine() - s.firstLine)
	if at < 0 || at >= len(s.lines) || len(s.documents) > 1 && s.documents[i].GetKind() == "" {
		return ""
	}
	line := strings.TrimRight(s.lines[at], "\r ")
	if len(line) > maxSourceLine || !strings.ContainsFunc(line, unicode.IsLetter) {
		return ""
	}
	if v.GetRule() == "schema.unknown-field" {
		return withoutValue(line, int(v.GetColumn()))
	}
	return line
}

// withoutValue ends a line after the key at a column. Nothing says what an unknown field holds, so it may be a secret.
func withoutValue(line string, column int) string {
	characters := []rune(line)
	start := min(max(column-1, 0), len(characters))
	key, _, hasValue := strings.Cut(string(characters[start:]), ":")
	if !hasValue {
		return line
	}
	return string(characters[:start]) + key + ": …"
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
	value, after = display.Clip(rest[:end], shownAround), display.Clip(rest[end:], shownAround)
	return display.Escape(before), display.Escape(value), display.Escape(after)
}
