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

// Split cuts a file that is in memory. The result can be ranged over many times.
func Split(file []byte) iter.Seq[Chunk] {
	// The decoder replaces what it cannot read, so it never fails.
	data, _, _ := transform.Append(decoder(), make([]byte, 0, len(file)), file)
	text := unsafe.String(unsafe.SliceData(data), len(data)) //nolint:gosec // The data is ours, and never changes.
	return func(yield func(Chunk) bool) {
		cutter := cutter{line: 1}
		for start := 0; start < len(data); {
			length, _, _ := cutter.split(data[start:], true)
			if !yield(cutter.chunk(text[start : start+length])) {
				return
			}
			start += length
		}
	}
}

// Scan cuts a file as it reads it, holding one chunk at a time.
func Scan(file io.Reader) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		cutter := cutter{line: 1}
		scanner := bufio.NewScanner(Decode(file))
		scanner.Buffer(nil, math.MaxInt32)
		scanner.Split(cutter.split)
		for scanner.Scan() {
			if !yield(cutter.chunk(scanner.Text()), nil) {
				return
			}
		}
		if err := scanner.Err(); err != nil {
			yield(Chunk{}, err)
		}
	}
}

var separator = []byte("---")

// cutter starts a chunk at each line that starts with "---", as kubectl does, and between JSON
// objects that stand on lines of their own. So a broken document hides no other.
type cutter struct {
	line int32
	// searched is how much of the data is known to hold no cut.
	searched int
}

// split is a bufio.SplitFunc.
func (c *cutter) split(data []byte, atEOF bool) (int, []byte, error) {
	isJSON := startsObject(data)
	for {
		end := bytes.IndexByte(data[c.searched:], '\n')
		if end < 0 {
			c.searched = len(data)
			break
		}
		next := c.searched + end + 1
		rest := data[next:]
		if len(rest) < len(separator) && !atEOF {
			c.searched += end
			break
		}
		if bytes.HasPrefix(rest, separator) ||
			isJSON && len(rest) > 0 && rest[0] == '{' && bytes.HasSuffix(bytes.TrimSpace(data[:next]), []byte("}")) {
			return next, data[:next], nil
		}
		c.searched = next
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func (c *cutter) chunk(text string) Chunk {
	chunk := Chunk{Text: text, Line: c.line}
	c.line += int32(strings.Count(text, "\n"))
	c.searched = 0
	return chunk
}

func startsObject(data []byte) bool {
	data = bytes.TrimLeft(data, jsonSpace)
	return len(data) > 0 && data[0] == '{'
}
