package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
)

// schema is what a CRD says of one value. Go types are turned into the same.
type schema struct {
	Type, Format, Pattern string
	Default               json.RawMessage
	Enum, Required        []string
	Properties            map[string]*schema
	Items                 *schema
	AdditionalProperties  *schema

	Minimum, Maximum, MinLength, MaxLength, MinItems, MaxItems, MinProperties, MaxProperties *int64

	IntOrString bool      `json:"x-kubernetes-int-or-string"`
	FreeForm    bool      `json:"x-kubernetes-preserve-unknown-fields"`
	ListType    string    `json:"x-kubernetes-list-type"`
	ListKeys    []string  `json:"x-kubernetes-list-map-keys"`
	Validations []celRule `json:"x-kubernetes-validations"`
}

type celRule struct{ Rule string }

// quantityPattern is how a CRD marks a quantity.
const quantityPattern = `^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))` +
	`(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$`

func (s *schema) isQuantity() bool { return s.IntOrString && s.Pattern == quantityPattern }

func (s *schema) shape() shape {
	switch {
	case s.Items != nil:
		return list
	case s.AdditionalProperties != nil:
		return entries
	}
	return single
}

// element returns the schema of a list's items or a map's values, or else the schema itself.
func (s *schema) element() *schema { return cmp.Or(s.Items, s.AdditionalProperties, s) }

// scalarType returns the protobuf type of a value, or "" for an object.
func (s *schema) scalarType() string {
	switch {
	case s.isQuantity():
		return "string"
	case s.IntOrString:
		return intOrString
	case s.Type == "integer":
		return cmp.Or(s.Format, "int64")
	}
	return map[string]string{"string": "string", "boolean": "bool", "number": "double"}[s.Type]
}

// options returns the annotations that say the same as the schema of a field.
func (s *schema) options(required bool) []string {
	var o optionList
	isCollection := s.shape() != single
	switch {
	case s.Default != nil && (isCollection || s.scalarType() == "" || s.scalarType() == intOrString):
		o.text(fieldOption+"default_json", string(s.Default))
	case s.Default != nil:
		o.add("default", string(s.Default))
	case required && isCollection:
		o.add(fieldOption+"required", "true")
	case required:
		o.add(rulesOption+"required", "true")
	}
	for _, key := range s.ListKeys {
		o.text(fieldOption+"list_keys", key)
	}
	if s.ListType == "set" {
		o.add(rulesOption+"repeated.unique", "true")
	}
	o.number(rulesOption+"repeated.min_items", s.MinItems)
	o.number(rulesOption+"repeated.max_items", s.MaxItems)
	o.number(rulesOption+"map.min_pairs", s.MinProperties)
	o.number(rulesOption+"map.max_pairs", s.MaxProperties)
	o.ofValue(rulesOption+[...]string{list: "repeated.items.", entries: "map.values."}[s.shape()], s.element())
	sortOptions(o)
	return o
}

type optionList []string

func (o *optionList) add(name, literal string) { *o = append(*o, name+" = "+literal) }

func (o *optionList) text(name, value string) { o.add(name, strconv.Quote(value)) }

func (o *optionList) number(name string, value *int64) {
	if value != nil {
		o.add(name, fmt.Sprint(*value))
	}
}

func (o *optionList) ofValue(rules string, s *schema) {
	switch {
	case s.isQuantity():
		o.add(fieldOption+"format", "FORMAT_QUANTITY")
	case s.Format == "date-time":
		o.add(fieldOption+"format", "FORMAT_DATE_TIME")
	case s.Pattern != "":
		o.text(rules+"string.pattern", s.Pattern)
	}
	for _, value := range s.Enum {
		o.text(rules+"string.in", value)
	}
	leastLength := s.MinLength
	for _, validation := range s.Validations {
		if validation.Rule == "self != ''" {
			leastLength = new(int64(1))
		}
	}
	o.number(rules+"string.min_len", leastLength)
	o.number(rules+"string.max_len", s.MaxLength)
	o.number(rules+s.scalarType()+".gte", s.Minimum)
	o.number(rules+s.scalarType()+".lte", s.Maximum)
}
