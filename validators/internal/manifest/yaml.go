package manifest

import (
	"encoding/base64"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/validatord/validatord/internal/display"
)

// yamlConverter turns the YAML library's nodes into ours.
type yamlConverter struct {
	yamlFeed
	lines  yamlLines
	kindOf func(plain string) Kind
	// anchors holds each anchored node once it is converted.
	anchors map[*yaml.Node]*Node
	// expanded is the size of all aliases so far.
	expanded int
}

// ParseYAML reads the documents of a chunk, up to the first problem. Readers of YAML differ on
// what an unquoted scalar is, so kindOf decides.
func ParseYAML(chunk Chunk, limits Limits, kindOf func(plain string) Kind) ([]Node, *Problem) {
	feed := yamlFeed{chunk: chunk, limits: limits, quoted: longStrings(chunk, limits)}
	c := &yamlConverter{yamlFeed: feed, lines: newYAMLLines(chunk), kindOf: kindOf}
	roots, problem := c.documents()
	return limits.metered(chunk, roots, problem)
}

func (c *yamlConverter) documents() ([]Node, *Problem) {
	loader, err := c.newLoader()
	if err != nil {
		return nil, c.loadProblem(err)
	}
	var roots []Node
	for {
		var document yaml.Node
		err := loader.Load(&document)
		switch {
		case errors.Is(err, io.EOF):
			return roots, nil
		case err != nil:
			return roots, c.loadProblem(err)
		case len(document.Content) == 0:
			continue
		}
		var root Node
		if problem := c.convert(document.Content[0], &root); problem != nil {
			return roots, problem
		}
		roots = append(roots, root)
	}
}

func (c *yamlConverter) loadProblem(err error) *Problem {
	if c.problem != nil {
		return c.problem
	}
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return problem(SyntaxRule, c.chunk.Line, 1, "this is not YAML: %s", err.Error())
	}
	mark := failure.Mark
	// An unclosed bracket or quote shows only at the end, and a key with no colon on a later line.
	atEnd := mark.Index >= utf8.RuneCountInString(strings.TrimRight(c.chunk.Text, jsonSpace))
	if failure.ContextMark.Line > 0 && (atEnd || strings.Contains(failure.Message, "expected ':'")) {
		mark = failure.ContextMark
	}
	line, column := c.lines.inFile(max(mark.Line, 1), max(mark.Column, 1))
	if c.tooDeep {
		return c.limits.tooDeep(line, column)
	}
	return problem(SyntaxRule, line, column, "this is not YAML: %s", display.Clip(failure.Message, 120))
}

func (c *yamlConverter) convert(from *yaml.Node, node *Node) *Problem {
	node.Line, node.Column = c.lines.inFile(from.Line, from.Column)
	var failure *Problem
	switch from.Kind {
	case yaml.AliasNode:
		return c.alias(from, node)
	case yaml.MappingNode:
		failure = c.mapping(from, node)
	case yaml.SequenceNode:
		failure = c.sequence(from, node)
	default:
		failure = c.scalar(from, node)
	}
	if failure != nil {
		return failure
	}
	node.measure()
	if int(node.height) > c.limits.Depth {
		return c.limits.tooDeep(node.Line, node.Column)
	}
	if from.Anchor != "" {
		if c.anchors == nil {
			c.anchors = map[*yaml.Node]*Node{}
		}
		c.anchors[from] = new(*node)
	}
	return nil
}

func (c *yamlConverter) sequence(from *yaml.Node, node *Node) *Problem {
	node.Kind, node.Children = List, make([]Node, len(from.Content))
	for i, item := range from.Content {
		if failure := c.convert(item, &node.Children[i]); failure != nil {
			return failure
		}
	}
	return nil
}

func (c *yamlConverter) alias(from *yaml.Node, node *Node) *Problem {
	target := c.anchors[from.Alias]
	if target == nil {
		return problem(LimitRule, node.Line, node.Column,
			"an alias is inside its own anchor, so it expands without end")
	}
	c.expanded += int(target.size)
	if c.expanded > c.limits.Bytes {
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
			return problem(SyntaxRule, key.Line, key.Column,
				"a key is %s; write a name, in quotes if need be", key.Kind)
		}
		if key.Text != "<<" || from.Content[i].Style != 0 {
			continue
		}
		merging, failure := c.membersToMerge(*value)
		if failure != nil {
			return failure
		}
		members = members[:len(members)-2]
		if merged == nil {
			merged = map[int]bool{}
		}
		for j := 0; j < len(merging); j += 2 {
			merged[len(members)+j] = true
		}
		members = append(members, merging...)
	}
	node.Kind, node.Children = Object, dropRepeats(members, func(i int) bool { return merged[i] })
	return nil
}

// membersToMerge returns the keys and values that the value of a "<<" key stands for.
func (c *yamlConverter) membersToMerge(value Node) ([]Node, *Problem) {
	sources := []Node{value}
	if value.Kind == List {
		sources = value.Children
	}
	var members []Node
	// The first source wins, so it comes last.
	for _, source := range slices.Backward(sources) {
		if source.Kind != Object {
			return nil, problem(SyntaxRule, source.Line, source.Column,
				"<< merges objects, and this is %s", source.Kind)
		}
		// An alias shares its nodes, but a merge copies them.
		c.nodes += len(source.Children)
		if c.nodes > c.mostNodes {
			return nil, tooDense(c.chunk, c.mostNodes)
		}
		if !c.limits.spend(len(source.Children)) {
			return nil, stopped(c.chunk)
		}
		members = append(members, source.Children...)
	}
	return members, nil
}

// taggedKind returns the kind that a tag such as !!int demands.
func taggedKind(tag string) Kind {
	switch tag {
	case "!!null":
		return Null
	case "!!bool":
		return Bool
	case "!!int", "!!float":
		return Number
	}
	return String
}

// scalar quotes nothing of the text in a problem, since the text may be a Secret's.
func (c *yamlConverter) scalar(from *yaml.Node, node *Node) *Problem {
	node.Kind, node.Text = String, from.Value
	switch {
	case from.Style == 0:
		node.Kind = c.kindOf(from.Value)
	case from.Tag == "!!binary":
		data, err := base64.StdEncoding.DecodeString(from.Value)
		if err != nil {
			return problem(SyntaxRule, node.Line, node.Column, "the value is tagged !!binary, and is not base64")
		}
		node.Text = strings.ToValidUTF8(string(data), "\ufffd")
	case taggedKind(from.Tag) != String:
		node.Kind = taggedKind(from.Tag)
		if c.kindOf(from.Value) != node.Kind {
			return problem(SyntaxRule, node.Line, node.Column,
				"the value is tagged %s, and is not %s", from.Tag, node.Kind)
		}
	}
	if node.Kind == Number && isNotFinite(node.Text) {
		return problem(SyntaxRule, node.Line, node.Column, "this is a number that JSON cannot hold; quote it")
	}
	return nil
}
