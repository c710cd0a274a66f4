package manifest

import (
	"iter"
	"strings"
)

// Document is one object of a file, or the reason why it could not be read.
type Document struct {
	Root    *Node
	Problem *Problem
	// APIVersion and Kind are the object's own or, if it has neither, those of the typed list that holds it.
	APIVersion, Kind string
	source           *source
}

// Documents reads a chunk. It leaves out empty documents, and yields a list's items in its place.
func (c Chunk) Documents(limits Limits) iter.Seq[Document] {
	return func(yield func(Document) bool) {
		roots, problem := c.parse(limits)
		text := &source{Chunk: c}
		withSource := func(document Document) bool {
			document.source = text
			return yield(document)
		}
		for i := range roots {
			if roots[i].Kind != Null && !flatten(&roots[i], "", "", limits, withSource) {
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

// flatten yields an object, or its items if it is a list. apiVersion and kind are those of one that has neither.
func flatten(root *Node, apiVersion, kind string, limits Limits, yield func(Document) bool) bool {
	if ownVersion, ownKind := root.Get("apiVersion").Str(), root.Get("kind").Str(); ownVersion != "" || ownKind != "" {
		apiVersion, kind = ownVersion, ownKind
	}
	if itemKind, isList := strings.CutSuffix(kind, "List"); isList {
		if items := root.Get("items"); items != nil && (items.Kind == List || items.Kind == Null) {
			for i := range items.Children {
				if !flatten(&items.Children[i], apiVersion, itemKind, limits, yield) {
					return false
				}
			}
			return true
		}
	}
	switch most := limits.Bytes / bytesPerItem; {
	case int(root.size) > limits.Bytes:
		return yield(Document{Problem: limits.tooLarge(root.Line, root.Column, "the object, as JSON with aliases expanded,")})
	case int(root.size) > most && root.countItems() > most:
		return yield(Document{Problem: problem(LimitRule, root.Line, root.Column, "the object's lists hold more than the limit of %d items in all", most)})
	}
	return yield(Document{Root: root, APIVersion: apiVersion, Kind: kind})
}

// bytesPerItem sets how many list items a document may have. An empty one takes three bytes to write, and a thousand to check.
const bytesPerItem = 32

func (n *Node) countItems() int {
	count := 0
	if n.Kind == List {
		count = len(n.Children)
	}
	for i := range n.Children {
		count += n.Children[i].countItems()
	}
	return count
}
