package manifest

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

const jsonSpace = " \t\r\n"

// jsonParser builds trees from jsontext's tokens. Strings are slices of the text where they can be.
type jsonParser struct {
	decoder jsontext.Decoder
	input   bytes.Buffer
	limits  Limits
	chunk   Chunk
	// nodes counts those that have been built.
	nodes, mostNodes int
	// open holds the children of the lists and objects that are being read.
	open []Node
	// offset, line and column are one position, which only moves forward.
	offset       int
	line, column int32
}

// maxPooledText keeps one huge document from pinning its memory.
const maxPooledText = 64 << 10

var jsonParsers = sync.Pool{New: func() any { return new(jsonParser) }}

// ParseJSON reads JSON values in a row, up to the first problem.
func ParseJSON(chunk Chunk, limits Limits) ([]Node, *Problem) {
	p, _ := jsonParsers.Get().(*jsonParser)
	defer p.recycle()
	p.input.Reset()
	p.input.WriteString(chunk.Text)
	p.decoder.Reset(&p.input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	p.limits, p.chunk, p.open = limits, chunk, p.open[:0]
	p.nodes, p.mostNodes = 0, limits.mostNodes(chunk.Text)
	p.offset, p.line, p.column = 0, chunk.Line, 1
	roots, problem := p.values()
	return limits.metered(chunk, roots, problem)
}

func (p *jsonParser) values() ([]Node, *Problem) {
	var roots []Node
	for strings.TrimLeft(p.chunk.Text[p.decoder.InputOffset():], jsonSpace) != "" {
		root, _, problem := p.value(1)
		if problem != nil {
			return roots, problem
		}
		roots = append(roots, root)
	}
	return roots, nil
}

func (p *jsonParser) recycle() {
	if len(p.chunk.Text) <= maxPooledText {
		p.limits, p.chunk = Limits{}, Chunk{}
		jsonParsers.Put(p)
	}
}

// count adds a node, and now and then asks whether there is room for more.
func (p *jsonParser) count() *Problem {
	// While a list or an object is open, its children are held twice.
	const interval, valuesPerJSONNode = 1024, 2
	p.nodes++
	switch {
	case p.nodes%interval != 0:
		return nil
	case p.nodes > p.mostNodes:
		return tooDense(p.chunk, p.mostNodes)
	case !p.limits.expect(p.nodes * valuesPerJSONNode):
		return stopped(p.chunk)
	}
	return nil
}

// value reads the next value, or the bracket that closes its parent.
func (p *jsonParser) value(depth int) (node Node, closed bool, _ *Problem) {
	start := int(p.decoder.InputOffset())
	token, err := p.decoder.ReadToken()
	if err != nil {
		return node, false, p.syntaxProblem(err)
	}
	for c := p.chunk.Text[start]; c <= ' ' || c == ',' || c == ':'; c = p.chunk.Text[start] {
		start++
	}
	p.advance(start)
	node.Line, node.Column = p.line, p.column
	raw := p.chunk.Text[start:p.decoder.InputOffset()]
	switch raw[0] {
	case '}', ']':
		return node, true, nil
	case '{', '[':
		if depth > p.limits.Depth {
			return node, false, p.limits.tooDeep(node.Line, node.Column)
		}
		if problem := p.children(&node, raw[0] == '{', depth); problem != nil {
			return node, false, problem
		}
	case '"':
		node.Kind, node.Text = String, raw[1:len(raw)-1]
		if strings.IndexByte(raw, '\\') >= 0 {
			node.Text = token.String()
		}
	case 't', 'f':
		node.Kind, node.Text = Bool, raw
	case 'n':
		node.Text = raw
	default:
		node.Kind, node.Text = Number, raw
	}
	node.measure()
	return node, false, p.count()
}

func (p *jsonParser) children(parent *Node, isObject bool, depth int) *Problem {
	first := len(p.open)
	for {
		child, closed, problem := p.value(depth + 1)
		if problem != nil {
			return problem
		}
		if closed {
			break
		}
		p.open = append(p.open, child)
	}
	parent.Kind, parent.Children = List, slices.Clone(p.open[first:])
	p.open = p.open[:first]
	if isObject {
		parent.Kind, parent.Children = Object, dropRepeats(parent.Children, func(int) bool { return false })
	}
	return nil
}

func (p *jsonParser) advance(to int) {
	line, column := p.line, p.column
	for _, c := range []byte(p.chunk.Text[p.offset:to]) {
		if c == '\n' {
			line, column = line+1, 1
		} else if utf8.RuneStart(c) {
			column++
		}
	}
	p.offset, p.line, p.column = to, line, column
}

func (p *jsonParser) syntaxProblem(err error) *Problem {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		p.advance(max(p.offset, len(strings.TrimRight(p.chunk.Text, jsonSpace))))
		return problem(SyntaxRule, p.line, p.column, "the JSON ends too early; a bracket or a quote is not closed")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		p.advance(max(p.offset, min(int(syntax.ByteOffset), len(p.chunk.Text))))
		err = syntax.Err
	}
	return problem(SyntaxRule, p.line, p.column, "this is not JSON: %s", err.Error())
}
