package main

import (
	"slices"
	"strings"
	"unicode/utf8"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators"
)

// sourceLines gives the lines of a chunk that are safe to print.
type sourceLines struct {
	chunk     validators.Chunk
	documents []*validatordv1.Document
	lines     []string
}

func newSourceLines(chunk validators.Chunk, documents []*validatordv1.Document) *sourceLines {
	return &sourceLines{chunk, documents, strings.Split(chunk.Text, "\n")}
}

// lineOf returns the line of a violation of the i-th document, or "" if it must not be shown.
func (c *sourceLines) lineOf(i int, v *validatordv1.Violation) string {
	at := int(v.GetLine() - c.chunk.Line)
	if at < 0 || at >= len(c.lines) || !mayShowSource(c, i) {
		return ""
	}
	return strings.TrimRight(c.lines[at], "\r ")
}

// mayShowSource reports whether a document's lines are sure to hold nothing of another kind, such as a Secret.
func mayShowSource(c *sourceLines, i int) bool {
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
