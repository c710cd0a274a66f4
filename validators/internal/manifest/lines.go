package manifest

import (
	"strings"
	"unicode/utf8"
)

// position is a place in a file. Its lines end in LF, and its columns count characters.
type position struct{ line, column int32 }

// yamlLines turns the YAML library's positions into those of the file.
// They differ since YAML 1.1 also ends a line at a bare CR, and at three characters that come with pasted text.
// It only moves forward, since a table of lines would take many times the memory of the text.
type yamlLines struct {
	// differ is false if the library's lines are the file's own.
	differ bool
	// line is one of the library's. It starts at start, and rest is the text that has not been passed.
	line  int
	start position
	rest  string
}

const (
	nextLine           = '\u0085'
	lineSeparator      = '\u2028'
	paragraphSeparator = '\u2029'
)

func newYAMLLines(chunk Chunk) yamlLines {
	// Files that were joined may have a byte order mark after a separator, and the library does not count it.
	text, hasMark := strings.CutPrefix(chunk.Text, "\ufeff")
	lines := yamlLines{differ: hasMark || hasOtherBreaks(text), line: 1, start: position{chunk.Line, 1}, rest: text}
	if hasMark {
		lines.start.column++
	}
	return lines
}

func hasOtherBreaks(text string) bool {
	return strings.Count(text, "\r") != strings.Count(text, "\r\n") || strings.ContainsRune(text, nextLine) ||
		strings.ContainsRune(text, lineSeparator) || strings.ContainsRune(text, paragraphSeparator)
}

// inFile takes a line and a column that count from 1. Call it in the order of the text.
func (l *yamlLines) inFile(line, column int) (int32, int32) {
	if !l.differ {
		return l.start.line - 1 + int32(line), int32(column)
	}
	// The library may put the end of the text on a further line, so the text can run out first.
	for next := l.start; l.line < line && l.rest != ""; {
		r, size := utf8.DecodeRuneInString(l.rest)
		l.rest = l.rest[size:]
		next.column++
		if r == '\n' {
			next = position{next.line + 1, 1}
		}
		isBareCR := r == '\r' && !strings.HasPrefix(l.rest, "\n")
		if r == '\n' || isBareCR || r == nextLine || r == lineSeparator || r == paragraphSeparator {
			l.line, l.start = l.line+1, next
		}
	}
	return l.start.line, l.start.column - 1 + int32(column)
}
