package main

import (
	"regexp"
	"slices"
	"strings"
)

// protos holds the files that describe objects, and their messages by full name.
type protos struct {
	files    []*file
	messages map[string]*message
}

type file struct {
	path, protoPackage, goPackage string
	messages                      []*message
	// updated says that upstream was read for the file, so that it is written back.
	updated bool
}

type message struct {
	file          *file
	name, comment string
	fields        []*field
	// source is the option that names a kind's CRD or Go type, or nil.
	source *source
	// versions say how each served version of a CRD differs from the message.
	versions []version
}

type source struct{ crd, goType string }

type version struct {
	name                    string
	lacks, requires, waives []string
}

type field struct {
	name, jsonName, comment string
	number                  int
	shape                   shape
	// element is the type of the field, or of its items: a scalar's name, or a message's full name.
	element string
	// options are "name = value", sorted.
	options []string
}

type shape uint8

const (
	single shape = iota
	list
	entries
)

const (
	kubePackage  = "validatord.kube.v1"
	fieldOption  = "(validatord.schema.v1.field)."
	rulesOption  = "(buf.validate.field)."
	intOrString  = kubePackage + ".IntOrString"
	objectMeta   = kubePackage + ".ObjectMeta"
	templateMeta = kubePackage + ".TemplateMeta"
	anyObject    = "google.protobuf.Struct"
)

func (m *message) fullName() string { return m.file.protoPackage + "." + m.name }

func (m *message) field(jsonName string) *field {
	i := slices.IndexFunc(m.fields, func(f *field) bool { return f.jsonName == jsonName })
	if i < 0 {
		return nil
	}
	return m.fields[i]
}

// ensureField returns a field, which it adds if need be. A new field gets the wanted number if that is free.
func (m *message) ensureField(jsonName string, wanted int) *field {
	if known := m.field(jsonName); known != nil {
		return known
	}
	number := max(wanted, 1)
	for slices.ContainsFunc(m.fields, func(f *field) bool { return f.number == number }) {
		number++
	}
	added := &field{name: snakeCase(jsonName), jsonName: jsonName, number: number}
	m.fields = append(m.fields, added)
	return added
}

func (p *protos) addMessage(in *file, name, comment string) *message {
	added := &message{file: in, name: name, comment: " " + name + " " + comment + "\n"}
	in.messages = append(in.messages, added)
	p.messages[added.fullName()] = added
	return added
}

// setOptions replaces the options that come from upstream, and keeps ours.
func (f *field) setOptions(upstream []string) {
	f.options = slices.DeleteFunc(f.options, func(option string) bool { return !isOurs(option) })
	f.options = append(f.options, upstream...)
	sortOptions(f.options)
}

// isOurs reports whether an option says what no CRD can.
func isOurs(option string) bool {
	return strings.HasPrefix(option, fieldOption+"form =") ||
		strings.HasPrefix(option, fieldOption+"format = FORMAT_DURATION") ||
		strings.HasPrefix(option, fieldOption+"unchecked =")
}

// sortOptions keeps the order of one option's values, in which messages list them.
func sortOptions(options []string) {
	name := func(option string) string { return strings.SplitN(option, " =", 2)[0] }
	slices.SortStableFunc(options, func(a, b string) int { return strings.Compare(name(a), name(b)) })
}

var (
	wordStart    = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	afterAcronym = regexp.MustCompile(`([A-Z])([A-Z][a-z]{2})`)
)

func snakeCase(name string) string {
	name = afterAcronym.ReplaceAllString(name, "${1}_$2")
	return strings.ToLower(wordStart.ReplaceAllString(name, "${1}_$2"))
}

// defaultJSONName is the JSON name that protobuf gives a field by itself.
func defaultJSONName(name string) string {
	words := strings.Split(name, "_")
	for i := 1; i < len(words); i++ {
		words[i] = capitalize(words[i])
	}
	return strings.Join(words, "")
}

func capitalize(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
