package server

import (
	"bytes"
	"context"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators"
)

// A request's values are counted before it is decoded: an empty message takes two bytes to send, and hundreds to hold.

// maxProtoDepth allows 100 levels in a Struct, each of which is three messages.
const maxProtoDepth = 300

// valuesPerTypedItem is the count for an object in a list or a map of a typed object.
const valuesPerTypedItem = 3 * validators.ValuesPerItem

// checkValues refuses a request with too many values, and has one with many wait for its turn.
func (c *call) checkValues(ctx context.Context, values int) error {
	switch limits := &c.server.config.Limits; {
	case values > limits.Values:
		return limits.TooManyValues()
	case values > validators.SmallValues:
		return c.Wait(ctx)
	}
	return nil
}

// countProtobuf counts the values in a message.
func countProtobuf(data []byte, message protoreflect.MessageDescriptor, depth int) (int, error) {
	if depth == 0 {
		reason := display.Sprintf("the request is over the limit of %d levels of nested messages", maxProtoDepth)
		return 0, &validators.RequestError{Reason: reason, OverLimit: true}
	}
	fields := message.Fields()
	count := 0
	for len(data) > 0 {
		number, kind, length := protowire.ConsumeField(data)
		if length < 0 {
			return 0, &validators.RequestError{Reason: "the request is not protobuf, or was cut off"}
		}
		var content []byte
		if kind == protowire.BytesType {
			content, _ = protowire.ConsumeBytes(data[tagLength(data):])
		}
		values, err := countField(content, fields.ByNumber(number), depth)
		if err != nil {
			return 0, err
		}
		count, data = count+values, data[length:]
	}
	return count, nil
}

func tagLength(data []byte) int {
	_, _, length := protowire.ConsumeTag(data)
	return length
}

// countField counts one field, or one item or entry of it, as a manifest's would be counted.
func countField(content []byte, field protoreflect.FieldDescriptor, depth int) (int, error) {
	const keyAndValue = 2
	switch {
	case field == nil, field.IsMap() && field.MapValue().Message() == nil:
		return keyAndValue, nil
	case field.IsPacked():
		return validators.ValuesPerItem * max(len(content), 1), nil
	}
	count, inner := keyAndValue, field.Message()
	if field.IsList() || field.IsMap() {
		count = validators.ValuesPerItem
	}
	// A typed object is no document, so this stands in for the limit on a document's list items.
	if inner != nil && field.ParentFile().Package() != "validatord.v1" && count > keyAndValue {
		count = valuesPerTypedItem
	}
	switch {
	case inner == nil:
		return count, nil
	case inner.Name() == "ValidateLabelsRequest":
		// Batches of labels are the hot path, and their length tells enough.
		const bytesPerValue = 4
		return count + len(content)/bytesPerValue, nil
	}
	nested, err := countProtobuf(content, inner, depth-1)
	return count + nested, err
}

// countJSON counts the values in a body, up to any mistake in it. For a small count it may return more.
func countJSON(body []byte) int {
	items := bytes.Count(body, []byte(",")) + bytes.Count(body, []byte("["))
	most := 1 + validators.ValuesPerItem*items + 2*bytes.Count(body, []byte(":"))
	if most <= validators.SmallValues {
		return most
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(body), lenient)
	count := 0
	for {
		parent, _ := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		switch {
		case err != nil:
			return count
		case token.Kind() == ']' || token.Kind() == '}':
		case parent == '[':
			count += validators.ValuesPerItem
		default:
			count++
		}
	}
}
