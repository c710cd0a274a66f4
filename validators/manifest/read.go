package manifest

import (
	"iter"
	"strings"
)

// Document is one object of a file, or the reason why it could not be read.
type Document struct {
	Root    *Node
	Problem *Problem
	// List is the list that the object is an item of, if any.
	List *Node
}

// Documents reads a chunk. It leaves out empty documents, and yields a list's items in its place.
func (c Chunk) Documents(limits Limits) iter.Seq[Document] {
	return func(yield func(Document) bool) {
		roots, problem := c.parse(limits)
		for i := range roots {
			if roots[i].Kind != Null && !flatten(Document{Root: &roots[i]}, limits, yield) {
				return
			}
		}
		if problem != nil {
			yield(Document{Problem: explain(problem, c)})
		}
	}
}

// parse returns the values before the first problem.
func (c Chunk) parse(limits Limits) ([]Node, *Problem) {
	if rest, ok := strings.CutPrefix(c.Text, "---"); ok {
		line, body, _ := strings.Cut(rest, "\n")
		if line = strings.TrimSpace(line); strings.Contains(line, "\r") {
			return nil, problem(SyntaxRule, c.Line, 1, "lines end in a bare carriage return; save the file with LF or CRLF")
		}
		if line != "" && line[0] != '#' {
			return nil, problem(SyntaxRule, c.Line, 4, "kubectl takes only a comment after ---; move the rest to the next line")
		}
		c = Chunk{Text: body, Line: c.Line + 1}
	}
	isJSON := strings.HasPrefix(strings.TrimLeft(c.Text, jsonSpace), "{")
	// A list, or JSON objects in a row, may be larger than one document.
	if len(c.Text) > limits.Bytes && !isJSON && !strings.Contains(c.Text, "\nitems:") && !strings.HasPrefix(c.Text, "items:") {
		return nil, limits.tooLarge(c.Line, 1, "the text")
	}
	if !isJSON {
		return ParseYAML(c, limits, kubectlKind)
	}
	roots, jsonProblem := ParseJSON(c, limits)
	if jsonProblem != nil && jsonProblem.Rule == SyntaxRule && len(roots) <= 1 && len(c.Text) <= limits.Bytes {
		// A YAML document may start with a brace too.
		if roots, yamlProblem := ParseYAML(c, limits, kubectlKind); yamlProblem == nil || yamlProblem.Rule == LimitRule {
			return roots, yamlProblem
		}
	}
	return roots, jsonProblem
}

// flatten yields a document, or its items if it is a list.
func flatten(document Document, limits Limits, yield func(Document) bool) bool {
	root := document.Root
	if items := root.Get("items"); items != nil && strings.HasSuffix(root.Get("kind").Str(), "List") && (items.Kind == List || items.Kind == Null) {
		for i := range items.Children {
			if !flatten(Document{Root: &items.Children[i], List: root}, limits, yield) {
				return false
			}
		}
		return true
	}
	if int(root.size) > limits.Bytes {
		return yield(Document{Problem: limits.tooLarge(root.Line, root.Column, "the object, as JSON with aliases expanded,")})
	}
	return yield(document)
}
