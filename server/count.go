package server

import (
	"bytes"
	"context"
	"strings"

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
// A typed object is no document, so this stands in for the limit on a document's list items.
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
		number, content, length := nextField(data)
		if length < 0 {
			return 0, &validators.RequestError{Reason: "the request is not protobuf, or was cut off"}
		}
		values, err := countField(content, fields.ByNumber(number), depth)
		if err != nil {
			return 0, err
		}
		count, data = count+values, data[length:]
	}
	return count, nil
}

// nextField returns a field's number, its content if it has any, and its whole length.
// That is negative if it is broken.
func nextField(data []byte) (number protowire.Number, content []byte, length int) {
	number, kind, tagLength := protowire.ConsumeTag(data)
	if tagLength < 0 || kind != protowire.BytesType {
		number, _, length = protowire.ConsumeField(data)
		return number, nil, length
	}
	content, length = protowire.ConsumeBytes(data[tagLength:])
	if length < 0 {
		return number, nil, length
	}
	return number, content, tagLength + length
}

// countField counts one field, or one item or entry of it, as a manifest's would be counted.
func countField(content []byte, field protoreflect.FieldDescriptor, depth int) (int, error) {
	const keyAndValue = 2
	if field == nil {
		return keyAndValue, nil
	}
	inner, isRepeated := field.Message(), field.Cardinality() == protoreflect.Repeated
	count := keyAndValue
	switch {
	case inner == nil && !isRepeated:
		return keyAndValue, nil
	case inner == nil && field.IsPacked():
		return validators.ValuesPerItem * max(len(content), 1), nil
	case inner == nil:
		return validators.ValuesPerItem, nil
	case inner.FullName() == "validatord.v1.ValidateLabelsRequest":
		// Batches of labels are the hot path, and their length tells enough.
		const bytesPerValue = 4
		return keyAndValue + len(content)/bytesPerValue, nil
	case !isRepeated && isOurs(field):
	case !isRepeated:
		count = validators.ValuesPerItem
	case inner.IsMapEntry() && field.MapValue().Message() == nil:
		return keyAndValue, nil
	case isOurs(field):
		count = validators.ValuesPerItem
	default:
		count = valuesPerTypedItem
	}
	nested, err := countProtobuf(content, inner, depth-1)
	return count + nested, err
}

// isOurs reports whether a field is a request's own, and not one of an object in it.
func isOurs(field protoreflect.FieldDescriptor) bool {
	return strings.HasPrefix(string(field.FullName()), "validatord.v1.")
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
