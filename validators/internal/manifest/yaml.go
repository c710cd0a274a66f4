package manifest

import (
	"encoding/base64"
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/validatord/validatord/internal/display"
)

// yamlConverter turns the YAML library's nodes into ours.
type yamlConverter struct {
	limits Limits
	kindOf func(plain string) Kind
	// lines is the number of lines before the chunk.
	lines int32
	// anchors holds each anchored node once converted, and nil while it is being converted.
	anchors map[*yaml.Node]*Node
	// expanded is the size of all aliases so far.
	expanded int
}

var errTooDeep = errors.New("too deep")

// ParseYAML reads the documents of a chunk, up to the first problem. Readers of YAML differ on
// what an unquoted scalar is, so kindOf decides.
func ParseYAML(chunk Chunk, limits Limits, kindOf func(plain string) Kind) ([]Node, *Problem) {
	c := yamlConverter{limits: limits, kindOf: kindOf, lines: chunk.Line - 1}
	tooDeep := false
	loader, err := yaml.NewLoader(strings.NewReader(chunk.Text), yaml.WithPlugin(loaderlimits.New(
		loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
			if tooDeep = depth > limits.Depth; tooDeep {
				return errTooDeep
			}
			return nil
		}))))
	var roots []Node
	for err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err != nil || len(document.Content) == 0 {
			continue
		}
		var root Node
		if problem := c.convert(document.Content[0], &root); problem != nil {
			return roots, problem
		}
		roots = append(roots, root)
	}
	if errors.Is(err, io.EOF) {
		return roots, nil
	}
	problem := c.syntaxProblem(err, chunk)
	if tooDeep {
		problem = limits.tooDeep(problem.Line, problem.Column)
	}
	return roots, problem
}

func (c *yamlConverter) syntaxProblem(err error, chunk Chunk) *Problem {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return problem(SyntaxRule, chunk.Line, 1, "this is not YAML: %s", err.Error())
	}
	mark := failure.Mark
	// An unclosed bracket or quote shows only at the end, and a key with no colon on a later line.
	if atEnd := mark.Index >= len([]rune(strings.TrimRight(chunk.Text, jsonSpace))); failure.ContextMark.Line > 0 &&
		(atEnd || strings.Contains(failure.Message, "expected ':'")) {
		mark = failure.ContextMark
	}
	return problem(SyntaxRule, c.lines+int32(max(mark.Line, 1)), int32(max(mark.Column, 1)),
		"this is not YAML: %s", display.Clip(failure.Message, 120))
}

func (c *yamlConverter) convert(from *yaml.Node, node *Node) *Problem {
	node.Line, node.Column = c.lines+int32(from.Line), int32(from.Column)
	if from.Kind == yaml.AliasNode {
		return c.alias(from, node)
	}
	if from.Anchor != "" && c.anchors == nil {
		c.anchors = map[*yaml.Node]*Node{}
	}
	var failure *Problem
	switch from.Kind {
	case yaml.MappingNode:
		failure = c.mapping(from, node)
	case yaml.SequenceNode:
		node.Kind, node.Children = List, make([]Node, len(from.Content))
		for i := 0; i < len(from.Content) && failure == nil; i++ {
			failure = c.convert(from.Content[i], &node.Children[i])
		}
	default:
		failure = c.scalar(from, node)
	}
	if node.measure(); failure == nil && int(node.height) > c.limits.Depth {
		return c.limits.tooDeep(node.Line, node.Column)
	}
	if from.Anchor != "" {
		c.anchors[from] = new(*node)
	}
	return failure
}

func (c *yamlConverter) alias(from *yaml.Node, node *Node) *Problem {
	target := c.anchors[from.Alias]
	if target == nil {
		return problem(LimitRule, node.Line, node.Column, "alias %q is inside its own anchor, so it expands without end", from.Value)
	}
	if c.expanded += int(target.size); c.expanded > c.limits.Bytes {
		return c.limits.tooLarge(node.Line, node.Column, "what the aliases expand to")
	}
	target.markAliased()
	line, column := node.Line, node.Column
	*node = *target
	node.Line, node.Column = line, column
	return nil
}

func (n *Node) markAliased() {
	if n.flags&aliased != 0 {
		return
	}
	n.flags |= aliased
	for i := range n.Children {
		n.Children[i].markAliased()
	}
}

func (c *yamlConverter) mapping(from *yaml.Node, node *Node) *Problem {
	members := make([]Node, 0, len(from.Content))
	var merged map[int]bool
	for i := 0; i < len(from.Content); i += 2 {
		members = append(members, Node{}, Node{})
		key, value := &members[len(members)-2], &members[len(members)-1]
		if failure := c.convert(from.Content[i], key); failure != nil {
			return failure
		}
		if failure := c.convert(from.Content[i+1], value); failure != nil {
			return failure
		}
		if key.Kind == Null || key.Kind >= List {
			return problem(SyntaxRule, key.Line, key.Column, "a key is %s; write a name, in quotes if need be", key.Kind)
		}
		if key.Text != "<<" || from.Content[i].Style != 0 {
			continue
		}
		sources := []Node{*value}
		if value.Kind == List {
			sources = value.Children
		}
		members = members[:len(members)-2]
		if merged == nil {
			merged = map[int]bool{}
		}
		// The first source wins, so it comes last.
		for _, source := range slices.Backward(sources) {
			if source.Kind != Object {
				return problem(SyntaxRule, source.Line, source.Column, "<< merges objects, and this is %s", source.Kind)
			}
			for j := 0; j < len(source.Children); j += 2 {
				merged[len(members)+j] = true
			}
			members = append(members, source.Children...)
		}
	}
	node.Kind, node.Children = Object, dropRepeats(members, func(i int) bool { return merged[i] })
	return nil
}

var taggedKinds = map[string]Kind{"!!null": Null, "!!bool": Bool, "!!int": Number, "!!float": Number}

func (c *yamlConverter) scalar(from *yaml.Node, node *Node) *Problem {
	node.Kind, node.Text = String, from.Value
	if from.Style == 0 {
		node.Kind = c.kindOf(from.Value)
	} else if kind, typed := taggedKinds[from.Tag]; typed {
		if node.Kind = c.kindOf(from.Value); node.Kind != kind {
			return problem(SyntaxRule, node.Line, node.Column, "%q is tagged %s, and is not %s", from.Value, from.Tag, kind)
		}
	} else if from.Tag == "!!binary" {
		data, err := base64.StdEncoding.DecodeString(from.Value)
		if err != nil {
			return problem(SyntaxRule, node.Line, node.Column, "the value is tagged !!binary, and is not base64")
		}
		node.Text = strings.ToValidUTF8(string(data), "\ufffd")
	}
	if node.Kind == Number && isNotFinite(node.Text) {
		return problem(SyntaxRule, node.Line, node.Column, "%q is a number that JSON cannot hold; quote it", node.Text)
	}
	return nil
}
