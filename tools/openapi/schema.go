package main

import (
	"strings"

	"google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

// schema gives only types. With required fields, bounds or defaults, a client would refuse or change the very objects
// that it is meant to have checked.
type schema struct {
	Ref         string             `json:"$ref,omitempty"`
	Type        string             `json:"type,omitempty"`
	Format      string             `json:"format,omitempty"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	OneOf       []*schema          `json:"oneOf,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Additional  *schema            `json:"additionalProperties,omitempty"`
}

// schemas makes schemas, and keeps those that have a name.
type schemas struct {
	byName map[string]*schema
	// quantities holds the fields that are annotated as such.
	quantities map[protoreflect.FullName]bool
}

// named returns a reference to a schema, which it makes on first use.
func (all schemas) named(name string, describe func() *schema) *schema {
	if _, known := all.byName[name]; !known {
		// A message may hold itself.
		all.byName[name] = nil
		all.byName[name] = describe()
	}
	return &schema{Ref: "#/components/schemas/" + name}
}

const apiPackage = "validatord.v1"

// nameOf returns "Violation" for a type of the API, and "kube.Pod" for one of a kind.
func nameOf(descriptor protoreflect.Descriptor) string {
	name := strings.TrimPrefix(string(descriptor.FullName()), apiPackage+".")
	return strings.Replace(strings.TrimPrefix(name, "validatord."), ".v1.", ".", 1)
}

func (all schemas) ofMessage(message *protogen.Message) *schema {
	switch message.Desc.FullName() {
	case "google.protobuf.Value":
		return new(schema)
	case "google.protobuf.ListValue":
		return &schema{Type: "array", Items: new(schema)}
	case "google.protobuf.Struct", "google.protobuf.Any":
		return &schema{Type: "object", Additional: new(schema)}
	case "validatord.kube.v1.IntOrString":
		return all.named(nameOf(message.Desc), intOrString)
	}
	return all.named(nameOf(message.Desc), func() *schema {
		s := &schema{Type: "object", Properties: map[string]*schema{}}
		for _, field := range message.Fields {
			s.Properties[field.Desc.JSONName()] = all.ofField(field)
		}
		if strings.HasPrefix(string(message.Desc.FullName()), "validatord.") {
			s.Description = text(message.Comments) + describeChoices(message)
		}
		return s
	})
}

func describeChoices(message *protogen.Message) string {
	var sentences strings.Builder
	for _, choice := range message.Oneofs {
		var names []string
		for _, field := range choice.Fields {
			names = append(names, field.Desc.JSONName())
		}
		if len(names) > 1 {
			sentences.WriteString(" At most one of these is set: " + strings.Join(names, ", ") + ".")
		}
	}
	return sentences.String()
}

func intOrString() *schema {
	return &schema{
		Description: "A whole number or a string, such as 80, \"http\" or \"25%\".",
		OneOf:       []*schema{{Type: "integer", Format: "int32"}, {Type: "string"}},
	}
}

func quantity() *schema {
	return &schema{
		Description: `A quantity, such as 2, "500m" or "4Gi". A custom kind takes a fraction only as a string.`,
		OneOf:       []*schema{{Type: "string"}, {Type: "number", Format: "double"}},
	}
}

func (all schemas) ofField(field *protogen.Field) *schema {
	value := field
	if field.Desc.IsMap() {
		value = field.Message.Fields[1]
	}
	s := all.ofValue(value)
	if all.quantities[field.Desc.FullName()] {
		s = all.named("kube.Quantity", quantity)
	}
	switch {
	case field.Desc.IsMap():
		s = &schema{Type: "object", Additional: s}
	case field.Desc.IsList():
		s = &schema{Type: "array", Items: s}
	}
	// Nothing may stand beside a reference.
	if s.Ref == "" && strings.HasPrefix(string(field.Desc.FullName()), "validatord.") {
		s.Description = text(field.Comments)
	}
	return s
}

// ofValue describes a field's value, or one item if it is a list.
func (all schemas) ofValue(field *protogen.Field) *schema {
	switch kind := field.Desc.Kind(); kind {
	case protoreflect.MessageKind:
		return all.ofMessage(field.Message)
	case protoreflect.EnumKind:
		return all.named(nameOf(field.Enum.Desc), func() *schema { return ofEnum(field.Enum) })
	case protoreflect.BoolKind:
		return &schema{Type: "boolean"}
	case protoreflect.StringKind:
		return &schema{Type: "string"}
	case protoreflect.BytesKind:
		return &schema{Type: "string", Format: "byte"}
	case protoreflect.DoubleKind, protoreflect.FloatKind:
		return &schema{Type: "number", Format: kind.String()}
	case protoreflect.Int64Kind, protoreflect.Uint64Kind:
		if field.Desc.ParentFile().Package() == apiPackage {
			// The API's own messages are protobuf's JSON, which quotes these.
			return &schema{Type: "string", Format: kind.String()}
		}
		return &schema{Type: "integer", Format: "int64"}
	default:
		return &schema{Type: "integer", Format: "int32"}
	}
}

func ofEnum(enum *protogen.Enum) *schema {
	s := &schema{Type: "string", Description: text(enum.Comments)}
	for _, value := range enum.Values {
		s.Enum = append(s.Enum, string(value.Desc.Name()))
	}
	return s
}

// findQuantities reads our annotation by name, since its Go type is generated by the same run as this document.
// protogen resolves such options only in a file's raw descriptor.
func findQuantities(files []*protogen.File) map[protoreflect.FullName]bool {
	quantities := map[protoreflect.FullName]bool{}
	for _, file := range files {
		for _, message := range file.Proto.GetMessageType() {
			name := file.Desc.Package().Append(protoreflect.Name(message.GetName()))
			for _, field := range message.GetField() {
				quantities[name.Append(protoreflect.Name(field.GetName()))] = isQuantity(field.GetOptions())
			}
		}
	}
	return quantities
}

func isQuantity(options *descriptorpb.FieldOptions) bool {
	for option, value := range options.ProtoReflect().Range {
		if option.FullName() == "validatord.schema.v1.field" {
			format := option.Message().Fields().ByName("format")
			return value.Message().Get(format).Enum() == format.Enum().Values().ByName("FORMAT_QUANTITY").Number()
		}
	}
	return false
}
