package main

import (
	"encoding/json"
	"strconv"
	"strings"
)

// markers holds a Go field's "+name=value" comments.
type markers map[string][]string

func readMarkers(doc string) markers {
	found := markers{}
	for line := range strings.Lines(doc) {
		if marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok {
			name, value, _ := strings.Cut(strings.TrimPrefix(marker, "kubebuilder:validation:"), "=")
			found[name] = append(found[name], value)
		}
	}
	return found
}

func (m markers) has(name string) bool { return len(m[name]) > 0 }

func (m markers) first(name string) string {
	if !m.has(name) {
		return ""
	}
	return m[name][0]
}

func (m markers) number(name string) *int64 {
	value, err := strconv.ParseInt(m.first(name), 10, 64)
	if err != nil {
		return nil
	}
	return &value
}

// requires reports whether a CRD would require the field, given the flags of its JSON tag.
func (m markers) requires(jsonFlags string) bool {
	optional := m.has("optional") || strings.Contains(jsonFlags, "omitempty")
	return !optional || m.has("required") || m.has("Required")
}

func (m markers) applyTo(s *schema) {
	// controller-gen passes over a default that names a constant.
	if value := m.first("default"); value != "" && !strings.HasPrefix(value, "ref(") {
		s.Default = json.RawMessage(value)
	}
	s.ListKeys, s.ListType = m["listMapKey"], m.first("listType")
	s.Minimum, s.MinLength, s.MaxLength = m.number("Minimum"), m.number("MinLength"), m.number("MaxLength")
	if m.has("Pattern") {
		s.Pattern = strings.Trim(m.first("Pattern"), "`")
	}
	if m.has("Enum") {
		s.Enum = strings.Split(m.first("Enum"), ";")
	}
}
