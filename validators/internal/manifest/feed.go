package manifest

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
)

// yamlFeed hands a text to the YAML library, and cuts it off once the library would hold too much.
//
// The library builds its whole tree before it returns, and tells only when it goes a level deeper. So the feed
// counts the punctuation that could start a node. It does not know a comma in a string from any other, but it
// does know when no bracket can be open, and then counts no commas: a file of CSV in a ConfigMap costs nothing.
type yamlFeed struct {
	chunk  Chunk
	limits Limits
	// quoted holds parts of the text, in order, that are known to make no nodes.
	quoted []span

	// counted and given are offsets in the text. The library has read what is between them since the last count.
	counted, given int
	// nodes is about the most that the text up to counted can make.
	nodes, mostNodes int
	// mayBeInFlow says that a bracket may be open now.
	mayBeInFlow bool
	// hadFlow and hadBlock say that a bracket may have been open since the last count, and that for a time none was.
	hadFlow, hadBlock bool

	tooDeep bool
	// problem is why the feed was cut off.
	problem *Problem
}

// valuesPerYAMLNode is what a node of the library counts as while it is held, since it is three times our own.
const valuesPerYAMLNode = 3

// shortText is too little to matter, however dense it is. Its values are counted once it has been read.
const shortText = 4 << 10

var errCutOff = errors.New("cut off at a limit")

func (f *yamlFeed) newLoader() (*yaml.Loader, error) {
	f.mostNodes = f.limits.mostNodes(f.chunk.Text)
	return yaml.NewLoader(f, yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthFunc(f.deepen))))
}

func (f *yamlFeed) Read(buffer []byte) (int, error) {
	if len(f.chunk.Text) > shortText {
		f.count()
	}
	switch {
	case f.nodes > f.mostNodes:
		f.problem = tooDense(f.chunk, f.mostNodes)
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
	f.mayBeInFlow = context.Kind == yaml.DepthKindFlow
	f.hadFlow, f.hadBlock = f.hadFlow || f.mayBeInFlow, f.hadBlock || !f.mayBeInFlow
	f.nodes++
	if depth > f.limits.Depth {
		f.tooDeep = true
		return errCutOff
	}
	return nil
}

// count adds what the library has read since the last count.
func (f *yamlFeed) count() {
	for len(f.quoted) > 0 && f.quoted[0].end < f.given {
		f.quoted = f.quoted[1:]
	}
	text, read := f.chunk.Text, span{f.counted, f.given}
	switch {
	case len(f.quoted) > 0 && f.quoted[0].start <= read.start:
	case f.hadFlow && !f.hadBlock:
		f.nodes += countInLongFlow(text[read.start:read.end])
	default:
		f.nodes += countInBlock(text, read, f.hadFlow)
	}
	f.counted, f.hadFlow, f.hadBlock = f.given, f.mayBeInFlow, !f.mayBeInFlow
}

// countInBlock returns how many nodes a part of a text can make, where any bracket is soon closed.
func countInBlock(text string, part span, hasBrackets bool) int {
	// The library compares each %TAG directive with all before it.
	const nodesPerDirective = 4096
	nodes := 0
	for i := part.start; i < part.end; i++ {
		switch text[i] {
		case ',':
			if hasBrackets {
				nodes += 2
			}
		case ':', '?':
			if hasBrackets || endsIndicator(text, i+1) {
				nodes += 2
			}
		case '-':
			if endsIndicator(text, i+1) {
				nodes++
			}
		case '%':
			if strings.HasPrefix(text[i:], "%TAG") && endsIndicator(text, i+len("%TAG")) {
				nodes += nodesPerDirective
			}
		}
	}
	return nodes
}

// countInLongFlow counts tokens, since the library may keep each of them until the outermost bracket is closed.
func countInLongFlow(text string) int {
	nodes := 0
	for _, c := range []byte(text) {
		switch c {
		case ':', '?':
			nodes += 3
		case ',':
			nodes += 5
		case '[', ']', '{', '}', '!', '&', '*', '#', '%':
			nodes += 2
		case '"', '\'':
			nodes++
		}
	}
	return nodes
}

// endsIndicator reports whether a blank or a line break may start at an offset. Some breaks are outside ASCII.
func endsIndicator(text string, offset int) bool {
	const nextLineLead, separatorLead = 0xC2, 0xE2
	return offset == len(text) || text[offset] <= ' ' || text[offset] == nextLineLead || text[offset] == separatorLead
}
