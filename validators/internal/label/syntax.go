// Package label holds the syntax of labels and of Kubernetes' other names.
//
// A Fault function returns what is wrong with a text, in words that follow it in a sentence,
// or "" if nothing is. It does not allocate for a valid text.
package label

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// class is a set of kinds of character.
type class uint8

const (
	lower class = 1 << iota
	upper
	digit
	dash
	underscore
	dot
	other

	alphanumeric = lower | upper | digit
)

var classes = func() (table [256]class) {
	for c := range table {
		table[c] = other
	}
	for c := range byte(26) {
		table['a'+c], table['A'+c] = lower, upper
	}
	for c := range byte(10) {
		table['0'+c] = digit
	}
	table['-'], table['_'], table['.'] = dash, underscore, dot
	return table
}()

// Syntax is one kind of name.
type Syntax struct {
	// Max is the greatest length.
	Max                int
	first, inner, last class
	// dotted names are made of parts between dots, each with a first and a last character.
	dotted bool
	words  string
}

const (
	lowerCaseWords = "lower-case letters, digits and '-'"
	nameWords      = "letters, digits, '-', '_' and '.'"
)

// The kinds of name.
var (
	// Name is a label's value, or the part of its key after the prefix.
	Name = &Syntax{
		Max: 63, first: alphanumeric, inner: alphanumeric | dash | underscore | dot, last: alphanumeric,
		words: nameWords,
	}
	// DNSLabel names namespaces, containers and volumes.
	DNSLabel = &Syntax{
		Max: 63, first: lower | digit, inner: lower | digit | dash, last: lower | digit, words: lowerCaseWords,
	}
	// ServiceName is a DNSLabel that starts with a letter, as in RFC 1035.
	ServiceName = &Syntax{
		Max: 63, first: lower, inner: lower | digit | dash, last: lower | digit, words: lowerCaseWords,
	}
	// Subdomain names most objects, and is the prefix of a label's key.
	Subdomain = &Syntax{
		Max: 253, first: lower | digit, inner: lower | digit | dash | dot, last: lower | digit, dotted: true,
		words: "lower-case letters, digits, '-' and '.'",
	}
	// DataKey is a key of a ConfigMap or a Secret.
	DataKey = &Syntax{Max: 253, first: Name.inner, inner: Name.inner, last: Name.inner, words: nameWords}
	// PortName names a port.
	PortName = &Syntax{
		Max: 15, first: lower | digit, inner: lower | digit | dash, last: lower | digit, words: lowerCaseWords,
	}
)

// Fault says what is wrong with a name.
func (s *Syntax) Fault(text string) string {
	if text == "" {
		return "is empty"
	}
	// One pass gathers the classes, and whether a dot has a neighbour that is no letter or digit.
	var present, besideDot, previous class
	for _, c := range []byte(text) {
		own := classes[c]
		if pair := own | previous; pair&dot != 0 {
			besideDot |= pair&^dot | own&previous
		}
		present, previous = present|own, own
	}
	hasGoodEnds := classes[text[0]]&s.first != 0 && previous&s.last != 0
	hasGoodDots := !s.dotted || besideDot&^alphanumeric == 0
	if present&^s.inner == 0 && len(text) <= s.Max && hasGoodEnds && hasGoodDots {
		return ""
	}
	return s.explain(text)
}

func (s *Syntax) explain(text string) string {
	stray := strings.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || classes[r]&s.inner == 0 })
	switch {
	case stray >= 0:
		r, _ := utf8.DecodeRuneInString(text[stray:])
		return fmt.Sprintf("contains %q; use only %s", r, s.words)
	case len(text) > s.Max:
		return fmt.Sprintf("has %d characters; the most is %d", len(text), s.Max)
	case classes[text[0]]&s.first == 0 && s.first == lower:
		return fmt.Sprintf("starts with %q; start with a letter", text[0])
	case classes[text[0]]&s.first == 0:
		return fmt.Sprintf("starts with %q; start with a letter or a digit", text[0])
	case classes[text[len(text)-1]]&s.last == 0:
		return fmt.Sprintf("ends with %q; end with a letter or a digit", text[len(text)-1])
	}
	return "has a dot beside another dot or a '-'; put a letter or a digit on each side of a dot"
}

// Mend returns a valid name that is close to text, or "" if none is obvious.
func (s *Syntax) Mend(text string) string {
	if len(text) > 2*s.Max || strings.ContainsAny(text, "{}") {
		return ""
	}
	if s.inner&upper == 0 {
		text = strings.ToLower(text)
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r < utf8.RuneSelf && classes[r]&s.inner == 0 })
	mended := strings.Trim(strings.Join(words, "-"), "-_.")
	if s.Fault(mended) != "" {
		return ""
	}
	return mended
}

// ValueFault says what is wrong with a label's value, which may be empty.
func ValueFault(value string) string {
	if value == "" {
		return ""
	}
	return Name.Fault(value)
}

// KeyFault says what is wrong with a Kubernetes label key: a name, after an optional domain and "/".
func KeyFault(key string) string {
	prefix, name, prefixed := strings.Cut(key, "/")
	if !prefixed {
		return Name.Fault(key)
	}
	if fault := Subdomain.Fault(prefix); fault != "" {
		return "has a prefix that " + fault
	}
	return NameAfterPrefixFault(name)
}

// NameAfterPrefixFault says what is wrong with a key, given the part after its prefix.
func NameAfterPrefixFault(name string) string {
	if fault := Name.Fault(name); fault != "" {
		return "has a name after its prefix that " + fault
	}
	return ""
}

// IsAlphanumeric reports whether c is an ASCII letter or digit.
func IsAlphanumeric(c byte) bool { return classes[c]&alphanumeric != 0 }
