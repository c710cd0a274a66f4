package server

import (
	"cmp"
	"context"
	"math"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators"
)

// generated is a message of our API, with the methods that vtprotobuf writes for it.
type generated interface {
	proto.Message
	SizeVT() int
	MarshalVT() ([]byte, error)
	// UnmarshalVTUnsafe makes strings that share the data, which must then never change.
	UnmarshalVTUnsafe(data []byte) error
}

// codec leaves the messages of health and reflection to grpc-go's own.
type codec struct{ encoding.CodecV2 }

// undecoded is a request as it came. It is decoded only once the gate has let it in.
type undecoded struct{ frames mem.BufferSlice }

func (c codec) Unmarshal(data mem.BufferSlice, into any) error {
	request, ok := into.(*undecoded)
	if !ok {
		return c.CodecV2.Unmarshal(data, into)
	}
	data.Ref()
	request.frames = data
	return nil
}

func (c codec) Marshal(message any) (mem.BufferSlice, error) {
	switch message := message.(type) {
	case *encoded:
		return mem.BufferSlice{mem.NewBuffer(&message.data, message)}, nil
	case generated:
		data, err := message.MarshalVT()
		return mem.BufferSlice{mem.SliceBuffer(data)}, err
	}
	return c.CodecV2.Marshal(message)
}

// encoded is a reply that is counted on its connection. It is the pool of its own buffer, and so
// learns when grpc-go is done with it.
type encoded struct {
	data       []byte
	connection *connection
}

func (*encoded) Get(length int) *[]byte { return new(make([]byte, length)) }
func (e *encoded) Put(*[]byte)          { e.connection.leaving.add(-int64(len(e.data)), math.MaxInt64) }

// shortMessage is the size up to which a message costs too little to be worth counting.
const shortMessage = 4 << 10

// encode returns what to send for a reply. It sheds a long one if there is no room to keep it until it is read.
func (c *call) encode(reply generated) (any, error) {
	size := int64(reply.SizeVT())
	if size <= shortMessage {
		return reply, nil
	}
	leaving := &c.connection.leaving
	if leaving.bytes.Load()+size > freeBytes && leaving.room.used.Load() >= leaving.room.limit {
		return nil, c.gate.refuse()
	}
	data, err := reply.MarshalVT()
	if err != nil {
		return nil, err
	}
	leaving.add(size, math.MaxInt64)
	return &encoded{data, c.connection}, nil
}

func (c *call) unmarshal(ctx context.Context, data []byte, into proto.Message) error {
	if len(data) > shortMessage {
		values, err := countProtobuf(data, into.ProtoReflect().Descriptor(), maxProtoDepth)
		if err := cmp.Or(err, c.checkValues(ctx, values)); err != nil {
			return err
		}
	}
	ours, _ := into.(generated)
	if err := ours.UnmarshalVTUnsafe(data); err != nil {
		name := into.ProtoReflect().Descriptor().Name()
		return &validators.RequestError{Reason: display.Sprintf("the request is not a %s: %s", name, err.Error())}
	}
	return nil
}
