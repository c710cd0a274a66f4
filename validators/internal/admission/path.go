package admission

import (
	"strconv"
	"strings"

	"github.com/validatord/validatord/validators/internal/manifest"
)

// path is a violation's field, such as spec.taints[0].key, in its parts.
type path []step

type step struct {
	name string
	// inBrackets is set for a map's key and a list's index.
	inBrackets bool
}

func parsePath(field string) path {
	var p path
	for field != "" {
		rest, inBrackets := strings.CutPrefix(field, "[")
		var name string
		if inBrackets {
			name, rest, _ = strings.Cut(rest, "]")
		} else {
			end := strings.IndexAny(field+".", ".[")
			name, rest = field[:end], field[end:]
		}
		p = append(p, step{name, inBrackets})
		field = strings.TrimPrefix(rest, ".")
	}
	return p
}

func (p path) parent() path { return p[:max(len(p)-1, 0)] }

func (p path) withoutIndexes() string {
	var names []string
	for _, s := range p {
		if _, isIndex := s.index(); !isIndex {
			names = append(names, s.name)
		}
	}
	return strings.Join(names, ".")
}

func (s step) index() (int, bool) {
	i, err := strconv.Atoi(s.name)
	return i, s.inBrackets && err == nil && i >= 0
}

// from returns the part of a value that the step names, or nil.
func (s step) from(value *manifest.Node) *manifest.Node {
	i, isIndex := s.index()
	if isIndex && value != nil && value.Kind == manifest.List && i < len(value.Children) {
		return &value.Children[i]
	}
	return value.Get(s.name)
}

// follow returns the value at the path, or else the last one on the way.
func (p path) follow(root *manifest.Node) (value *manifest.Node, found bool) {
	value = root
	for _, s := range p {
		next := s.from(value)
		if next == nil {
			return value, false
		}
		value = next
	}
	return value, value != nil
}

// object returns the innermost object at or above the path.
func (p path) object(root *manifest.Node) *manifest.Node {
	innermost, value := root, root
	for _, s := range p {
		value = s.from(value)
		if value != nil && value.Kind == manifest.Object {
			innermost = value
		}
	}
	return innermost
}
