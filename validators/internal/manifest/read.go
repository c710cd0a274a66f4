package manifest

import (
	"iter"
	"strings"

	"github.com/validatord/validatord/internal/display"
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
			if roots[i].Kind != Null && !limits.flatten(&roots[i], "", "", withSource) {
				return
			}
		}
		if problem != nil {
			yield(Document{Problem: explain(problem, c)})
		}
	}
}

// afterSeparator returns the chunk without its first line, if that is "---".
func (c Chunk) afterSeparator() (Chunk, *Problem) {
	rest, hasSeparator := strings.CutPrefix(c.Text, "---")
	if !hasSeparator {
		return c, nil
	}
	line, body, _ := strings.Cut(rest, "\n")
	line = strings.TrimSpace(line)
	if strings.Contains(line, "\r") {
		return c, problem(SyntaxRule, c.Line, 1, "lines end in a bare carriage return; save the file with LF or CRLF")
	}
	if line != "" && line[0] != '#' {
		return c, problem(SyntaxRule, c.Line, 4,
			"kubectl takes only a comment after ---; move the rest to the next line")
	}
	return Chunk{Text: body, Line: c.Line + 1}, nil
}

// parse returns the values before the first problem.
func (c Chunk) parse(limits Limits) ([]Node, *Problem) {
	body, problem := c.afterSeparator()
	if problem != nil {
		return nil, problem
	}
	startsWithBrace := strings.HasPrefix(strings.TrimLeft(body.Text, jsonSpace), "{")
	mayBeYAML := len(body.Text) <= limits.Bytes || mayBeList(body.Text)
	switch {
	case !startsWithBrace && !mayBeYAML:
		return nil, limits.tooLarge(body.Line, 1, "the text")
	case !startsWithBrace:
		return ParseYAML(body, limits, kubectlKind)
	}
	roots, jsonProblem := ParseJSON(body, limits)
	if jsonProblem == nil || jsonProblem.Rule != SyntaxRule || len(roots) > 1 || !mayBeYAML {
		return roots, jsonProblem
	}
	// A YAML document may start with a brace too.
	yamlRoots, yamlProblem := ParseYAML(body, limits, kubectlKind)
	if yamlProblem == nil || yamlProblem.Rule == LimitRule {
		return yamlRoots, yamlProblem
	}
	return roots, jsonProblem
}

// mayBeList reports whether YAML may be a list of objects, which may be larger than one document.
func mayBeList(text string) bool { return strings.Contains(text, "items:") }

// longestInherited is more than any valid apiVersion or kind. A longer one must not be read anew for each item.
const longestInherited = 320

// flatten yields an object, or its items if it is a list. apiVersion and kind are those of one that has neither.
func (l Limits) flatten(root *Node, apiVersion, kind string, yield func(Document) bool) bool {
	ownVersion, ownKind := root.Get("apiVersion").Str(), root.Get("kind").Str()
	if ownVersion != "" || ownKind != "" {
		apiVersion, kind = ownVersion, ownKind
	}
	itemKind, namesList := strings.CutSuffix(kind, "List")
	items := root.Get("items")
	if !namesList || items == nil || items.Kind != List && items.Kind != Null {
		if problem := l.checkSize(root); problem != nil {
			return yield(Document{Problem: problem})
		}
		return yield(Document{Root: root, APIVersion: apiVersion, Kind: kind})
	}
	apiVersion, itemKind = display.Clip(apiVersion, longestInherited), display.Clip(itemKind, longestInherited)
	for i := range items.Children {
		if !l.flatten(&items.Children[i], apiVersion, itemKind, yield) {
			return false
		}
	}
	return true
}

func (l Limits) checkSize(object *Node) *Problem {
	if int(object.size) > l.Bytes {
		return l.tooLarge(object.Line, object.Column, "the object, as JSON with aliases expanded,")
	}
	mostItems := l.Bytes / bytesPerItem
	if int(object.size) > mostItems && object.countItems() > mostItems {
		return problem(LimitRule, object.Line, object.Column,
			"the object holds more than the limit of %d items of lists and inner objects", mostItems)
	}
	return nil
}
