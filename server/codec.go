package server

import (
	"math"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators"
)

// generated is a message of our API, with the methods that vtprotobuf writes for it.
type generated interface {
	MarshalVT() ([]byte, error)
	// UnmarshalVTUnsafe makes strings that share the data, which must then never change.
	UnmarshalVTUnsafe(data []byte) error
}

// codec leaves the messages of health and reflection to grpc-go's own.
type codec struct{ encoding.CodecV2 }

func (c codec) Marshal(message any) (mem.BufferSlice, error) {
	if ours, ok := message.(generated); ok {
		data, err := ours.MarshalVT()
		return mem.BufferSlice{mem.SliceBuffer(data)}, err
	}
	return c.CodecV2.Marshal(message)
}

const (
	// bytesPerMessage sets how many nested messages a request may have. An empty one takes two
	// bytes to send, and hundreds to hold.
	bytesPerMessage = 32
	// maxProtoDepth allows 100 levels in a Struct, each of which is three messages.
	maxProtoDepth = 300
	// unscanned is the size up to which no request can cost much, whatever it holds.
	unscanned = 32 << 10
)

func unmarshal(data []byte, into proto.Message, mostMessages int) error {
	if len(data) > unscanned && countMessages(data, into.ProtoReflect().Descriptor(), maxProtoDepth) > mostMessages {
		return &validators.RequestError{
			Reason: display.Sprintf("the request is over the limit of %d nested messages, or of %d levels of them", mostMessages, maxProtoDepth), OverLimit: true,
		}
	}
	ours, _ := into.(generated)
	if err := ours.UnmarshalVTUnsafe(data); err != nil {
		return &validators.RequestError{Reason: display.Sprintf("the request is not a %s: %s", into.ProtoReflect().Descriptor().Name(), err.Error())}
	}
	return nil
}

// countMessages returns more than any limit for data that nests too deep or is malformed.
func countMessages(data []byte, message protoreflect.MessageDescriptor, depth int) int {
	const tooMany = math.MaxInt32
	count := 1
	for len(data) > 0 && count < tooMany {
		number, kind, length := protowire.ConsumeField(data)
		if length < 0 || depth == 0 {
			return tooMany
		}
		if field := message.Fields().ByNumber(number); kind == protowire.BytesType && field != nil && field.Message() != nil {
			_, _, tag := protowire.ConsumeTag(data)
			inner, _ := protowire.ConsumeBytes(data[tag:])
			count += countMessages(inner, field.Message(), depth-1)
		}
		data = data[length:]
	}
	return count
}
