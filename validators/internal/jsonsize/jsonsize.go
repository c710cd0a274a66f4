// Package jsonsize tells how long a message is as JSON, without writing it.
package jsonsize

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

const (
	// separator is a comma, and the space that protojson may put after it.
	separator = len(", ")
	brackets  = len("{}")
	quotes    = len(`""`)
)

// Of returns at least the length of a message in a list, as protojson writes it with default values.
func Of(message proto.Message) int { return ofMessage(message.ProtoReflect()) + separator }

func ofMessage(message protoreflect.Message) int {
	size := brackets
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if field.HasPresence() && !message.Has(field) {
			continue
		}
		size += quotes + len(field.JSONName()) + len(":") + ofField(field, message.Get(field)) + separator
	}
	return size
}

func ofField(field protoreflect.FieldDescriptor, value protoreflect.Value) int {
	size := brackets
	switch {
	case field.IsList():
		list := value.List()
		for i := range list.Len() {
			size += ofValue(field, list.Get(i)) + separator
		}
	case field.IsMap():
		for key, entry := range value.Map().Range {
			size += ofString(key.String()) + len(":") + ofValue(field.MapValue(), entry) + separator
		}
	default:
		return ofValue(field, value)
	}
	return size
}

func ofValue(field protoreflect.FieldDescriptor, value protoreflect.Value) int {
	switch field.Kind() {
	case protoreflect.MessageKind:
		return ofMessage(value.Message())
	case protoreflect.StringKind:
		return ofString(value.String())
	case protoreflect.BytesKind:
		// In replies, bytes are only the details of a status. Those are written as a message of printable text.
		const names = 128
		return names + 2*len(value.Bytes())
	case protoreflect.BoolKind:
		return len("false")
	case protoreflect.Int32Kind:
		return ofInteger(value.Int())
	case protoreflect.EnumKind:
		if known := field.Enum().Values().ByNumber(value.Enum()); known != nil {
			return quotes + len(known.Name())
		}
		return ofInteger(int64(value.Enum()))
	default:
		return len("-0.0000012345678901234567")
	}
}

func ofInteger(number int64) int {
	size := len("-")
	for ; number != 0; number /= 10 {
		size++
	}
	return size
}

func ofString(text string) int {
	size := quotes + len(text)
	for _, c := range []byte(text) {
		switch {
		case c < ' ':
			size += len("u0000")
		case c == '"' || c == '\\':
			size++
		}
	}
	return size
}
