package manifest

import (
	"slices"
	"strconv"
	"strings"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/report"
)

// source is the text of a chunk, which its documents share.
type source struct {
	Chunk
	// characters and lineStarts are made when a violation first needs them, since columns count characters.
	characters []rune
	lineStarts []int32
}

func (s *source) index() {
	s.characters = []rune(s.Text)
	s.lineStarts = make([]int32, 1, strings.Count(s.Text, "\n")+2)
	for i, r := range s.characters {
		if r == '\n' {
			s.lineStarts = append(s.lineStarts, int32(i+1))
		}
	}
	// The last line ends as if a line break followed.
	s.lineStarts = append(s.lineStarts, int32(len(s.characters)+1))
}

// from returns the rest of a line, or nothing if there is no such position.
func (s *source) from(line, column int32) []rune {
	if s.lineStarts == nil {
		s.index()
	}
	i := int(line - s.Line)
	if i < 0 || i+1 >= len(s.lineStarts) || column < 1 {
		return nil
	}
	end := s.lineStarts[i+1] - 1
	return s.characters[min(s.lineStarts[i]+column-1, end):end]
}

// token returns how many characters a scalar takes in the text, and its quote, if it has one.
// The length is 0 unless the scalar stands on one line just as it reads: with no escape, tag, anchor or alias.
func (s *source) token(scalar *Node) (length int32, quote string) {
	rest := s.from(scalar.Line, scalar.Column)
	if len(rest) > 0 && (rest[0] == '"' || rest[0] == '\'') {
		quote = string(rest[0])
	}
	written := []rune(quote + scalar.Text + quote)
	if len(rest) < len(written) || !slices.Equal(rest[:len(written)], written) {
		return 0, ""
	}
	return int32(len(written)), quote
}

// Locate returns the position of a path's value or key, or of the problem if the text could not be read.
func (d *Document) Locate(path report.Path, onKey bool) (line, column int32) {
	if d.Problem != nil {
		return d.Problem.Line, d.Problem.Column
	}
	return d.Root.Locate(path, onKey)
}

// LocateInside turns a position in the string at a path into one in the text.
// Only a literal block keeps its lines, so in any other string the position is the string's own.
func (d *Document) LocateInside(path report.Path, line, column int32) (int32, int32) {
	_, value, found := d.Root.follow(path)
	header := d.source.from(value.Line, value.Column)
	if !found || len(header) == 0 || header[0] != '|' {
		return value.Line, value.Column
	}
	// The block's indentation is what its first line has more in the text than in the value.
	content := strings.TrimLeft(value.Text, "\n")
	first, _, _ := strings.Cut(content, "\n")
	firstLine := value.Line + 1 + int32(len(value.Text)-len(content))
	written := strings.TrimSuffix(string(d.source.from(firstLine, 1)), "\r")
	return value.Line + line, column + int32(max(len(written)-len(first), 0))
}

// Edit returns the span and the replacement that change one value or key, and keep its quotes.
func (d *Document) Edit(path report.Path, change report.Change) *validatordv1.Fix {
	if d.Problem != nil {
		return nil
	}
	key, target, found := d.Root.follow(path)
	if change.OnKey {
		target = key
	}
	if !found || target.Kind == Null || target.Kind >= List || (key.flags|target.flags)&(aliased|repeated) != 0 {
		return nil
	}
	if change.OnKey && d.hasSibling(path, change.Text) {
		return nil
	}
	length, quote := d.source.token(target)
	if length == 0 {
		return nil
	}
	replacement := change.Text
	if !change.Verbatim {
		replacement = spell(change.Text, target.Kind, quote)
	}
	return &validatordv1.Fix{
		Line: target.Line, Column: target.Column, EndColumn: target.Column + length, Replacement: replacement,
	}
}

// hasSibling reports whether a key would take the place of another.
func (d *Document) hasSibling(path report.Path, name string) bool {
	_, parent, _ := d.Root.follow(path[:max(len(path)-1, 0)])
	return parent.Get(name) != nil
}

// spell writes text in the place of a scalar, with that scalar's quotes where they will do.
func spell(text string, was Kind, quote string) string {
	switch {
	case quote != "" && !strings.ContainsAny(text, `"'\`):
		return quote + text + quote
	case quote == "" && isPlain(text) && (was != String || kubectlKind(text) == String):
		return text
	}
	return strconv.Quote(text)
}

// isPlain reports whether text is safe with no quotes, even between brackets.
func isPlain(text string) bool {
	hasSyntax := strings.ContainsAny(text, " ,[]{}#&*!|>'\"%@`?") || strings.HasSuffix(text, ":")
	return !hasSyntax && text != "" && text != "-"
}
