package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"buf.build/gen/go/bufbuild/protovalidate/protocolbuffers/go/buf/validate"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	schemav1 "github.com/validatord/validatord/gen/validatord/schema/v1"
)

// facts are what a CRD or a proto says of one field, in the same words.
// Those of its items or values start with "each ".
type facts map[string]string

func (f facts) set(name string, holds bool) {
	if holds {
		f[name] = "set"
	}
}

func (f facts) text(name, value string) {
	if value != "" {
		f[name] = value
	}
}

func number[N int32 | int64 | uint64](f facts, name string, value *N) {
	if value != nil {
		f[name] = fmt.Sprint(*value)
	}
}

func sorted(words []string) string { return strings.Join(slices.Sorted(slices.Values(words)), ",") }

// quantityPattern is how CRDs know a quantity. The schema package has the same test in Go.
const quantityPattern = `^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))` +
	`(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$`

func factsOfCRD(schema *openAPI) facts {
	f := facts{}
	f.set("nullable", schema.Nullable)
	f.set("unique", schema.ListType == "set")
	f.set("free form", schema.FreeForm)
	f.text("list keys", sorted(schema.ListKeys))
	if value := strings.Trim(string(schema.Default), `"`); value != "" {
		f["default"] = value
	}
	number(f, "least count", cmp.Or(schema.MinItems, schema.MinProperties))
	number(f, "greatest count", cmp.Or(schema.MaxItems, schema.MaxProperties))
	switch {
	case schema.Items != nil:
		f["type"] = "list"
		f.valueOfCRD("each ", schema.Items)
	case schema.AdditionalProperties != nil:
		f["type"] = "map"
		f.valueOfCRD("each ", schema.AdditionalProperties)
	default:
		f.valueOfCRD("", schema)
	}
	return f
}

func (f facts) valueOfCRD(prefix string, schema *openAPI) {
	kind, pattern := cmp.Or(schema.Format, schema.Type), schema.Pattern
	switch {
	case schema.IntOrString && pattern == quantityPattern:
		kind, pattern = "quantity", ""
	case schema.IntOrString:
		kind = "int or string"
	case kind == "integer":
		kind = "int64"
	}
	f[prefix+"type"] = kind
	f.text(prefix+"pattern", pattern)
	f.text(prefix+"enum", sorted(schema.Enum))
	number(f, prefix+"minimum", schema.Minimum)
	number(f, prefix+"maximum", schema.Maximum)
	number(f, prefix+"least length", schema.MinLength)
	number(f, prefix+"greatest length", schema.MaxLength)
	for _, validation := range schema.Validations {
		if validation.Rule == "self != ''" {
			f[prefix+"least length"] = "1"
		}
	}
}

func factsOfProto(field protoreflect.FieldDescriptor) facts {
	rules, _ := proto.GetExtension(field.Options(), validate.E_Field).(*validate.FieldRules)
	extra, _ := proto.GetExtension(field.Options(), schemav1.E_Field).(*schemav1.Field)
	f := facts{}
	f.set("required", rules.GetRequired() || extra.GetRequired())
	f.set("unique", rules.GetRepeated().GetUnique())
	f.set("free form", extra.GetFreeForm() || field.Message() != nil && field.Message().Name() == "Struct")
	f.text("list keys", sorted(extra.GetListKeys()))
	f.text("default", extra.GetDefaultJson())
	if field.HasDefault() {
		f.text("default", field.Default().String())
	}
	switch {
	case field.IsList():
		f["type"] = "list"
		list := cmp.Or(rules.GetRepeated(), new(validate.RepeatedRules))
		number(f, "least count", list.MinItems)
		number(f, "greatest count", list.MaxItems)
		f.valueOfProto("each ", field, list.GetItems(), extra)
	case field.IsMap():
		f["type"] = "map"
		entries := cmp.Or(rules.GetMap(), new(validate.MapRules))
		number(f, "least count", entries.MinPairs)
		number(f, "greatest count", entries.MaxPairs)
		f.valueOfProto("each ", field.MapValue(), entries.GetValues(), extra)
	default:
		f.valueOfProto("", field, rules, extra)
	}
	return f
}

func (f facts) valueOfProto(
	prefix string, field protoreflect.FieldDescriptor, rules *validate.FieldRules, extra *schemav1.Field,
) {
	kind := field.Kind().String()
	switch {
	case extra.GetFormat() == schemav1.Format_FORMAT_QUANTITY:
		kind = "quantity"
	case extra.GetFormat() == schemav1.Format_FORMAT_DATE_TIME:
		kind = "date-time"
	case kind == "double":
		kind = "number"
	case kind == "bool":
		kind = "boolean"
	case kind == "message" && field.Message().Name() == "IntOrString":
		kind = "int or string"
	case kind == "message":
		kind = "object"
	}
	f[prefix+"type"] = kind
	if text := rules.GetString(); text != nil {
		f.text(prefix+"pattern", text.GetPattern())
		f.text(prefix+"enum", sorted(text.GetIn()))
		number(f, prefix+"least length", text.MinLen)
		number(f, prefix+"greatest length", text.MaxLen)
	}
	if narrow, wide := rules.GetInt32(), rules.GetInt64(); narrow.HasGte() || wide.HasGte() {
		number(f, prefix+"minimum", new(int64(narrow.GetGte())+wide.GetGte()))
	}
	if narrow, wide := rules.GetInt32(), rules.GetInt64(); narrow.HasLte() || wide.HasLte() {
		number(f, prefix+"maximum", new(int64(narrow.GetLte())+wide.GetLte()))
	}
}
