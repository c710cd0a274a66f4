package manifest

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"math"
	"strings"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Chunk is a part of a file that can be parsed by itself: a YAML document, or some JSON objects.
type Chunk struct {
	Text string
	// Line is the number of its first line in the file.
	Line int32
}

// Decode returns a file's bytes as UTF-8, honouring a byte order mark, as kubectl does.
func Decode(file io.Reader) io.Reader {
	return transform.NewReader(file, decoder())
}

func decoder() transform.Transformer {
	return unicode.BOMOverride(unicode.UTF8.NewDecoder())
}

// Split divides a file that is in memory. The result can be ranged over many times.
func Split(file []byte) iter.Seq[Chunk] {
	// The decoder replaces what it cannot read, so it never fails.
	data, _, _ := transform.Append(decoder(), make([]byte, 0, len(file)), file)
	text := unsafe.String(unsafe.SliceData(data), len(data)) //nolint:gosec // Nothing changes the data.
	return func(yield func(Chunk) bool) {
		lines := splitter{line: 1}
		for start := 0; start < len(data); {
			length, _, _ := lines.split(data[start:], true)
			if !yield(lines.chunk(text[start : start+length])) {
				return
			}
			start += length
		}
	}
}

// Scan divides a file as it reads it, holding one chunk at a time.
func Scan(file io.Reader) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		lines := splitter{line: 1}
		scanner := bufio.NewScanner(Decode(file))
		scanner.Buffer(nil, math.MaxInt32)
		scanner.Split(lines.split)
		for scanner.Scan() {
			if !yield(lines.chunk(scanner.Text()), nil) {
				return
			}
		}
		if err := scanner.Err(); err != nil {
			yield(Chunk{}, err)
		}
	}
}

const separator = "---"

// splitter starts a chunk at each line that starts with "---", as kubectl does, and between JSON
// objects that stand on lines of their own. So a broken document hides no other.
type splitter struct {
	line int32
	// searched is how much of the data is known to belong to the chunk.
	searched int
	// first is the chunk's first byte that is not a blank, or 0 while there is none.
	first byte
}

// split is a bufio.SplitFunc. It looks at each byte a fixed number of times, however the data arrives.
func (s *splitter) split(data []byte, atEOF bool) (int, []byte, error) {
	if s.first == 0 {
		if content := bytes.TrimLeft(data[s.searched:], jsonSpace); len(content) > 0 {
			s.first = max(content[0], 1)
		}
	}
	for {
		end := bytes.IndexByte(data[s.searched:], '\n')
		if end < 0 {
			s.searched = len(data)
			break
		}
		next := s.searched + end + 1
		if len(data)-next < len(separator) && !atEOF {
			s.searched += end
			break
		}
		if s.divides(data[:next], data[next:]) {
			return next, data[:next], nil
		}
		s.searched = next
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// divides reports whether a new chunk starts at the start of a line.
func (s *splitter) divides(before, after []byte) bool {
	// No JSON starts with two braces, but a template's lines do.
	if s.first == '{' && bytes.HasPrefix(after, []byte("{")) && !bytes.HasPrefix(after, []byte("{{")) {
		return bytes.HasSuffix(bytes.TrimRight(before, jsonSpace), []byte("}"))
	}
	return bytes.HasPrefix(after, []byte(separator))
}

func (s *splitter) chunk(text string) Chunk {
	chunk := Chunk{Text: text, Line: s.line}
	*s = splitter{line: s.line + int32(strings.Count(text, "\n"))}
	return chunk
}
