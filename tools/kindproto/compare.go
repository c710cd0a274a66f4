package main

import (
	"fmt"
	"slices"
	"strings"
)

// comparison holds how one version of a CRD differs from the messages.
type comparison struct {
	*protos
	version
	// conflicts are the differences that a version cannot list.
	conflicts []string
}

func (p *protos) compare(m *message, object *schema) *comparison {
	c := &comparison{protos: p}
	c.message(m, object)
	return c
}

// isNewerOrSame reports whether the messages differ only in having more fields.
func (c *comparison) isNewerOrSame() bool { return len(c.conflicts)+len(c.requires)+len(c.waives) == 0 }

func (c *comparison) message(m *message, object *schema) {
	for name := range object.Properties {
		if m.field(name) == nil {
			c.conflicts = append(c.conflicts, fmt.Sprintf("%s has no field %s", m.name, name))
		}
	}
	for _, f := range m.fields {
		path := m.name + "." + f.jsonName
		switch property := object.Properties[f.jsonName]; {
		case f.element == objectMeta:
		case property == nil && slices.Contains(f.options, rulesOption+"required = true"):
			c.conflicts = append(c.conflicts, path+" is required, and the CRD lacks it")
		case property == nil:
			c.lacks = append(c.lacks, path)
		default:
			c.field(path, f, property, slices.Contains(object.Required, f.jsonName))
		}
	}
}

func (c *comparison) field(path string, f *field, property *schema, required bool) {
	ours := slices.DeleteFunc(slices.Clone(f.options), func(option string) bool {
		return isOurs(option) || isAboutReleases(option) || strings.HasPrefix(option, fieldOption+"free_form")
	})
	switch theirs := property.options(required); {
	case slices.Equal(ours, theirs):
	case slices.Equal(ours, property.options(false)):
		c.requires = append(c.requires, path)
	case slices.Equal(ours, property.options(true)):
		c.waives = append(c.waives, path)
	default:
		c.conflicts = append(c.conflicts, fmt.Sprintf("%s has %q, and the CRD %q", path, ours, theirs))
	}
	element, known := property.element(), c.messages[f.element]
	scalar := element.scalarType()
	hasFields := scalar == "" && !element.FreeForm
	switch {
	case f.shape != property.shape(), scalar != "" && scalar != f.element, hasFields && known == nil:
		c.conflicts = append(c.conflicts, path+" has another type")
	case hasFields:
		c.message(known, element)
	}
}
