package manifest

import "strings"

// position is a place in a file. Its lines end in LF, and its columns count characters.
type position struct{ line, column int32 }

// yamlLines turns the YAML library's positions into those of the file.
// They differ since YAML 1.1 also ends a line at a bare CR, and at three characters that come with pasted text.
type yamlLines struct {
	first int32
	// starts holds where each of the library's lines starts. It is nil if they are the file's own.
	starts []position
}

const (
	nextLine           = '\u0085'
	lineSeparator      = '\u2028'
	paragraphSeparator = '\u2029'
)

func newYAMLLines(chunk Chunk) yamlLines {
	lines := yamlLines{first: chunk.Line}
	// Files that were joined may have a byte order mark after a separator, and the library does not count it.
	text, hasMark := strings.CutPrefix(chunk.Text, "\ufeff")
	if !hasMark && !hasOtherBreaks(text) {
		return lines
	}
	next := position{chunk.Line, 1}
	if hasMark {
		next.column++
	}
	lines.starts = []position{next}
	for i, r := range text {
		next.column++
		if r == '\n' {
			next = position{next.line + 1, 1}
		}
		isBareCR := r == '\r' && !strings.HasPrefix(text[i:], "\r\n")
		if r == '\n' || isBareCR || r == nextLine || r == lineSeparator || r == paragraphSeparator {
			lines.starts = append(lines.starts, next)
		}
	}
	return lines
}

func hasOtherBreaks(text string) bool {
	return strings.Count(text, "\r") != strings.Count(text, "\r\n") || strings.ContainsRune(text, nextLine) ||
		strings.ContainsRune(text, lineSeparator) || strings.ContainsRune(text, paragraphSeparator)
}

// inFile takes a line and a column that count from 1.
func (l yamlLines) inFile(line, column int) (int32, int32) {
	if l.starts == nil {
		return l.first - 1 + int32(line), int32(column)
	}
	// The library may put the end of the text on a further line.
	start := l.starts[max(min(line, len(l.starts)), 1)-1]
	return start.line, start.column - 1 + int32(column)
}
