// Package field finds the field that a violation names in a YAML document.
package field

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Path is the keys and list indexes that lead to a field.
type Path []string

// Parse reads a path as violations and Kustomize write it: spec.containers[0].resources.limits[nvidia.com/gpu].
func Parse(text string) Path {
	var path Path
	for text != "" {
		var step string
		switch end := strings.IndexAny(text, ".["); {
		case text[0] == '[':
			step, text, _ = strings.Cut(text[1:], "]")
		case end < 0:
			step, text = text, ""
		default:
			step, text = text[:end], text[end:]
		}
		path = append(path, step)
		text = strings.TrimPrefix(text, ".")
	}
	return path
}

// Documents returns the documents of a text, up to the first that cannot be parsed.
func Documents(text []byte) []*yaml.Node {
	var roots []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			return roots
		}
		roots = append(roots, document.Content...)
	}
}

// Find returns the value at a path, or nil if it is absent or null. It takes a nil node.
func Find(node *yaml.Node, path ...string) *yaml.Node {
	for _, step := range path {
		node = Child(node, step)
	}
	if node == nil || node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" {
		return nil
	}
	return node
}

// Text returns the scalar at a path, or "".
func Text(node *yaml.Node, path ...string) string {
	if found := Find(node, path...); found != nil && found.Kind == yaml.ScalarNode {
		return found.Value
	}
	return ""
}

// Items returns the items of the list at a path, or nothing.
func Items(node *yaml.Node, path ...string) []*yaml.Node {
	if found := Find(node, path...); found != nil && found.Kind == yaml.SequenceNode {
		return found.Content
	}
	return nil
}

// Child returns the value of one key or index, which may be null, or nil if there is none.
func Child(node *yaml.Node, step string) *yaml.Node {
	switch {
	case node == nil:
	case node.Kind == yaml.AliasNode:
		return Child(node.Alias, step)
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			if pair[0].Value == step {
				return pair[1]
			}
		}
	case node.Kind == yaml.SequenceNode:
		i, err := strconv.Atoi(step)
		if err == nil && i >= 0 && i < len(node.Content) {
			return node.Content[i]
		}
	}
	return nil
}
