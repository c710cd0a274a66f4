package manifest

import (
	"errors"
	"io"

	"go.yaml.in/yaml/v4"
)

// yamlFeed hands a text to the YAML library, and cuts it off once the library would hold too much.
//
// The library builds its whole tree before it returns, and tells only when it goes a level deeper. So the feed
// counts the punctuation that could start a node. It does not know a comma in a string from any other, but it
// does know when no bracket can be open, and then counts no commas: a file of CSV in a ConfigMap costs nothing.
type yamlFeed struct {
	chunk  Chunk
	limits Limits

	// counted and given are offsets in the text. The library has read what is between them since the last count.
	counted, given int
	// nodes is about the most that the text up to counted can make.
	nodes int
	// inFlow says that a bracket may be open now, and wasInFlow that one may have been since the last count.
	inFlow, wasInFlow bool

	tooDeep bool
	// problem is why the feed was cut off.
	problem *Problem
}

// valuesPerYAMLNode is what a node of the library counts as while it is held, since it is three times our own.
const valuesPerYAMLNode = 3

var errCutOff = errors.New("cut off at a limit")

func (f *yamlFeed) Read(buffer []byte) (int, error) {
	f.nodes += countNodes(f.chunk.Text, f.counted, f.given, f.wasInFlow)
	f.counted, f.wasInFlow = f.given, f.inFlow
	switch {
	case f.nodes > f.limits.mostNodes(f.chunk):
		f.problem = f.limits.tooDense(f.chunk)
		return 0, errCutOff
	case !f.limits.expect(f.nodes * valuesPerYAMLNode):
		f.problem = stopped(f.chunk)
		return 0, errCutOff
	case f.given == len(f.chunk.Text):
		return 0, io.EOF
	}
	length := copy(buffer, f.chunk.Text[f.given:])
	f.given += length
	return length, nil
}

// deepen is called by the library at each opening bracket, and at each deeper indentation outside brackets.
func (f *yamlFeed) deepen(depth int, context *yaml.DepthContext) error {
	f.inFlow = context.Kind == yaml.DepthKindFlow
	f.wasInFlow = f.wasInFlow || f.inFlow
	f.nodes++
	if depth > f.limits.Depth {
		f.tooDeep = true
		return errCutOff
	}
	return nil
}

// countNodes returns how many nodes the punctuation in a part of a text can make.
// Between brackets it counts for more, since there the library may also keep each token until the last one closes.
func countNodes(text string, from, to int, inFlow bool) int {
	nodes := 0
	for i := from; i < to; i++ {
		switch text[i] {
		case ',':
			if inFlow {
				nodes += 3
			}
		case ':', '?':
			if inFlow || endsIndicator(text, i+1) {
				nodes += 2
			}
		case '-':
			if endsIndicator(text, i+1) {
				nodes++
			}
		}
	}
	return nodes
}

// endsIndicator reports whether a blank or a line break may start at an offset. Some breaks are outside ASCII.
func endsIndicator(text string, offset int) bool {
	const nextLine, separators = 0xC2, 0xE2
	return offset == len(text) || text[offset] <= ' ' || text[offset] == nextLine || text[offset] == separators
}
