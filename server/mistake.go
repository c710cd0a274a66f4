package server

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators"
)

// unmarshalJSON is protojson, with an error that names the field. protojson gives no position but in its words,
// which may also quote a secret. So after a failure, each part of the text is tried by itself.
func unmarshalJSON(text []byte, into proto.Message) error {
	if decodes(text, into.ProtoReflect()) {
		return nil
	}
	if reason := syntaxMistake(text); reason != "" {
		return &validators.RequestError{Reason: reason}
	}
	path, reason := mistakeInMessage(text, into.ProtoReflect())
	const longestPath = 400
	field := display.Escape(display.Clip(strings.Join(path, "."), longestPath))
	return &validators.RequestError{Field: field, Reason: reason}
}

func decodes(text []byte, into protoreflect.Message) bool {
	return protojson.UnmarshalOptions{RecursionLimit: maxProtoDepth}.Unmarshal(text, into.Interface()) == nil
}

// syntaxMistake returns why a text is not one JSON value, or "".
func syntaxMistake(text []byte) string {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenient)
	for {
		_, err := decoder.ReadToken()
		syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return "the body cannot be read as JSON: it ends before a bracket or a quote is closed"
		case isSyntax && !utf8.Valid(text):
			return "the body is not JSON, since it is not UTF-8"
		case isSyntax:
			return "the body is not JSON at " + position(text, syntax.ByteOffset)
		case decoder.StackDepth() > maxProtoDepth:
			return fmt.Sprintf("the body is over the limit on recursion depth, which is %d levels", maxProtoDepth)
		case decoder.StackDepth() > 0:
			continue
		}
		if end := decoder.InputOffset(); len(bytes.TrimSpace(text[end:])) > 0 {
			return "the body goes on after its JSON value ends, at " + position(text, end)
		}
		return ""
	}
}

func position(text []byte, offset int64) string {
	before := text[:min(offset, int64(len(text)))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("line %d, column %d", 1+bytes.Count(before, []byte("\n")), 1+utf8.RuneCount(line))
}

const repeatedName = "this is given more than once; keep one"

// mistakeInMessage returns the path of the first mistake in a text that does not decode, and what is wrong there.
func mistakeInMessage(text jsontext.Value, message protoreflect.Message) (path []string, reason string) {
	const tooFree = "the value repeats a key, holds a number that is too large, or nests too deep"
	switch {
	case message.Descriptor().ParentFile().Package() == "google.protobuf":
		return nil, tooFree
	case text.Kind() != '{':
		return nil, "write an object"
	}
	seen := map[protoreflect.Descriptor]bool{}
	for name, value := range partsOf(text) {
		field := fieldNamed(message.Descriptor(), name)
		switch {
		case field == nil:
			return []string{name}, display.Sprintf("unknown field %q", name)
		case seen[field]:
			return []string{name}, repeatedName
		case !decodesAs(value, message, field):
			path, reason = mistakeInField(value, message, field)
			return append([]string{name}, path...), reason
		}
		seen[field] = true
		oneof := field.ContainingOneof()
		if oneof == nil || value.Kind() == 'n' {
			continue
		}
		if seen[oneof] {
			return []string{string(oneof.Name())}, moreThanOne
		}
		seen[oneof] = true
	}
	return nil, tooFree
}

// decodesAs reports whether a value would do for one field of a message.
func decodesAs(value jsontext.Value, message protoreflect.Message, field protoreflect.FieldDescriptor) bool {
	return decodes(objectOf(field.JSONName(), value), message.New())
}

func objectOf(name string, value jsontext.Value) jsontext.Value {
	// The name was read from JSON, so it can be written.
	quoted, _ := json.Marshal(name)
	return slices.Concat([]byte("{"), quoted, []byte(":"), value, []byte("}"))
}

func mistakeInField(
	text jsontext.Value, message protoreflect.Message, field protoreflect.FieldDescriptor,
) (path []string, reason string) {
	empty := message.New().NewField(field)
	switch {
	case field.IsList() && text.Kind() != '[':
		return nil, "write a list"
	case field.IsMap() && text.Kind() != '{':
		return nil, "write an object"
	case !field.IsList() && !field.IsMap():
		return mistakeInValue(text, field, empty)
	}
	seen := map[string]bool{}
	for name, part := range partsOf(text) {
		switch {
		case seen[name]:
			return []string{name}, repeatedName
		case field.IsList() && !decodesAs(slices.Concat([]byte("["), part, []byte("]")), message, field):
			path, reason = mistakeInValue(part, field, empty.List().NewElement())
			return append([]string{name}, path...), reason
		case field.IsMap() && !decodesAs(objectOf(name, part), message, field):
			path, reason = mistakeInValue(part, field.MapValue(), empty.Map().NewValue())
			return append([]string{name}, path...), reason
		}
		seen[name] = true
	}
	return nil, "the value cannot be read"
}

// mistakeInValue takes an empty value of the type that the text should have.
func mistakeInValue(
	text jsontext.Value, field protoreflect.FieldDescriptor, empty protoreflect.Value,
) (path []string, reason string) {
	switch field.Kind() {
	case protoreflect.MessageKind:
		return mistakeInMessage(text, empty.Message())
	case protoreflect.EnumKind:
		values := field.Enum().Values()
		names := make([]string, values.Len())
		for i := range names {
			names[i] = string(values.Get(i).Name())
		}
		return nil, "write " + display.Or(names)
	case protoreflect.StringKind:
		return nil, "write a string"
	case protoreflect.BytesKind:
		return nil, "write a string of base64"
	case protoreflect.BoolKind:
		return nil, "write true or false"
	case protoreflect.DoubleKind, protoreflect.FloatKind:
		return nil, "write a number"
	default:
		return nil, "write a whole number that fits " + field.Kind().String()
	}
}

// partsOf yields the members of a well-formed object by name, or the items of a list by index.
func partsOf(text jsontext.Value) iter.Seq2[string, jsontext.Value] {
	return func(yield func(string, jsontext.Value) bool) {
		decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenient)
		_, _ = decoder.ReadToken()
		for i := 0; decoder.PeekKind() != '}' && decoder.PeekKind() != ']'; i++ {
			name := strconv.Itoa(i)
			if text.Kind() == '{' {
				token, _ := decoder.ReadToken()
				name = token.String()
			}
			value, err := decoder.ReadValue()
			if err != nil || !yield(name, value) {
				return
			}
		}
	}
}
