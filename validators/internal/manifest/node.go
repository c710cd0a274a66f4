// Package manifest reads YAML and JSON as kubectl does, into trees that know their positions.
package manifest

import (
	"math"
	"strconv"
	"strings"

	"github.com/validatord/validatord/validators/internal/report"
)

// Kind is a value's JSON type.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
)

// String names the kind for a message.
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "a list", "an object"}[k]
}

// Node is one value. Aliases share their children, so a tree must not be changed.
type Node struct {
	// Text is a scalar as it was written, without quotes and escapes.
	Text string
	// Children holds a list's items, or an object's keys and values in turn. No key comes twice.
	Children     []Node
	Line, Column int32
	// size is about the value's length as JSON, with aliases expanded.
	size  int32
	Kind  Kind
	flags flags
	// height counts the levels of lists and objects, this one included.
	height uint16
}

type flags uint8

const (
	// repeated marks a key that was given more than once.
	repeated flags = 1 << iota
	// aliased marks what stands under an anchor that is used, so that a change to it would show in several places.
	aliased
)

// Members yields an object's keys and values.
func (n *Node) Members(yield func(key, value *Node) bool) {
	if n == nil || n.Kind != Object {
		return
	}
	for i := 0; i < len(n.Children) && yield(&n.Children[i], &n.Children[i+1]); i += 2 {
		continue
	}
}

// Get returns an object's value for a key, or nil. It takes a nil node.
func (n *Node) Get(name string) *Node {
	_, value := n.member(name)
	return value
}

func (n *Node) member(name string) (key, value *Node) {
	for key, value := range n.Members {
		if key.Key() == name {
			return key, value
		}
	}
	return nil, nil
}

// Str returns a string's text, or "" for any other node, nil included.
func (n *Node) Str() string {
	if n == nil || n.Kind != String {
		return ""
	}
	return n.Text
}

// Key returns the text that a key has in JSON: YAML's `on` becomes "true", and 0x10 "16".
func (n *Node) Key() string {
	switch n.Kind {
	case Bool:
		return strconv.FormatBool(n.True())
	case Number:
		if whole, ok := n.Int(); ok {
			return strconv.FormatInt(whole, 10)
		}
		return strconv.FormatFloat(n.Float(), 'g', -1, 32)
	default:
		return n.Text
	}
}

// True returns a boolean's value.
func (n *Node) True() bool {
	return n.Text[0]|0x20 == 't' || n.Text[0]|0x20 == 'y' || strings.EqualFold(n.Text, "on")
}

// Int returns a number's value, if the API server takes it as a whole number.
func (n *Node) Int() (int64, bool) {
	if whole, err := strconv.ParseInt(withoutUnderscores(n.Text), 0, 64); err == nil {
		return whole, true
	}
	value := n.Float()
	return int64(value), value == math.Trunc(value) && math.Abs(value) < 1<<53
}

// Float returns a number's value.
func (n *Node) Float() float64 {
	if whole, err := strconv.ParseInt(withoutUnderscores(n.Text), 0, 64); err == nil {
		return float64(whole)
	}
	value, _ := strconv.ParseFloat(withoutUnderscores(n.Text), 64)
	return value
}

func withoutUnderscores(text string) string { return strings.ReplaceAll(text, "_", "") }

// Locate returns the position of a path's value or key. A missing field is placed at the key of its parent.
func (n *Node) Locate(path report.Path, onKey bool) (line, column int32) {
	key, value, found := n.follow(path)
	if !found || onKey || value.Kind >= List || value.Kind == Null {
		return key.Line, key.Column
	}
	return value.Line, value.Column
}

// follow returns the key and the value at a path, or the last ones on the way. A list's item is its own key.
func (n *Node) follow(path report.Path) (key, value *Node, found bool) {
	key, value = n, n
	for _, step := range path {
		var nextKey, next *Node
		if step.Index < 0 {
			nextKey, next = value.member(step.Name)
		} else if value.Kind == List && int(step.Index) < len(value.Children) {
			nextKey, next = &value.Children[step.Index], &value.Children[step.Index]
		}
		if next == nil {
			return key, value, false
		}
		key, value = nextKey, next
	}
	return key, value, true
}

// fewKeys is the most keys for which comparing each pair is quicker than a map.
const fewKeys = 32

// dropRepeats keeps the last of the members that share a key. merged says which members, by
// position, came from a merge key: to replace one of those is no mistake.
func dropRepeats(members []Node, merged func(int) bool) []Node {
	if len(members) <= 2*fewKeys && !mayRepeat(members) {
		return members
	}
	places := make(map[string]int, len(members)/2)
	written := make([]bool, 0, len(members)/2)
	kept := members[:0]
	for i := 0; i < len(members); i += 2 {
		key, value := members[i], members[i+1]
		place, seen := places[key.Key()]
		if !seen {
			places[key.Key()] = len(kept)
			kept, written = append(kept, key, value), append(written, !merged(i))
			continue
		}
		key.flags &^= repeated
		if written[place/2] {
			key.flags |= repeated
		}
		kept[place], kept[place+1], written[place/2] = key, value, !merged(i)
	}
	return kept
}

// mayRepeat reports whether two keys are equal, or one is not a string and so may have another spelling.
func mayRepeat(members []Node) bool {
	for i := 0; i < len(members); i += 2 {
		key := &members[i]
		if key.Kind != String {
			return true
		}
		for j := 0; j < i; j += 2 {
			if key.Text == members[j].Text {
				return true
			}
		}
	}
	return false
}

// measure sets a node's size and height from its text and children.
func (n *Node) measure() {
	size := int64(len(n.Text)) + 1
	if n.Kind >= String {
		size += 2
	}
	for i := range n.Children {
		size += int64(n.Children[i].size)
		n.height = max(n.height, n.Children[i].height)
	}
	if n.Kind >= List {
		n.height++
	}
	n.size = int32(min(size, math.MaxInt32))
}

// NewObject returns an object with the given keys and values in turn. Of equal keys the last wins.
func NewObject(members []Node) Node {
	return Node{Kind: Object, Children: dropRepeats(members, func(int) bool { return false }), Line: 1, Column: 1}
}
