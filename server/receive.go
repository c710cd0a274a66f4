package server

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/validatord/validatord/validators"
	"github.com/validatord/validatord/validators/report"
)

// wire is the part of grpc-go's transport stream that its own RecvMsg reads from. RecvMsg buffers a
// whole message before anything can refuse it, so 200 clients could make us hold 200 large ones.
// Reading the length first lets the gate decide. Every gRPC test fails if an upgrade changes these methods.
type wire interface {
	ReadMessageHeader(header []byte) error
	Read(n int) (mem.BufferSlice, error)
}

// receive reads the next message of a gRPC call, if the gate has room for it. It returns io.EOF if there is none.
func (c *call) receive(ctx context.Context, into proto.Message) error {
	stream, ok := grpc.ServerTransportStreamFromContext(ctx).(wire)
	if !ok {
		return status.Error(codes.Internal, "this build's grpc-go does not let validatord read a message's length")
	}
	// A flag for compression, then the length.
	if err := stream.ReadMessageHeader(c.prefix[:]); err != nil {
		return readError(err)
	}
	if c.prefix[0] != 0 {
		return status.Error(codes.Unimplemented, "compressed messages are not supported")
	}
	size := binary.BigEndian.Uint32(c.prefix[1:])
	if err := c.reserve(int64(size)); err != nil {
		return err
	}
	frames, err := c.readFrames(stream, int(size))
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return readError(err)
	}
	defer frames.Free()
	if err := c.enter(); err != nil {
		return err
	}
	c.method.received.Inc()
	buffer := frames.MaterializeToBuffer(mem.DefaultBufferPool())
	defer buffer.Free()
	return c.unmarshal(buffer.ReadOnlyData(), into)
}

// readFrames gives up on a large message that comes too slowly, since it holds room in the gate.
func (c *call) readFrames(stream wire, size int) (mem.BufferSlice, error) {
	if size <= smallRequest {
		return stream.Read(size)
	}
	var frames mem.BufferSlice
	done := make(chan error, 1)
	go func() {
		var err error
		frames, err = stream.Read(size)
		done <- err
	}()
	select {
	case err := <-done:
		return frames, err
	case <-time.After(c.server.config.ReadTimeout):
		// The end of the call ends the read.
		return nil, errSlow
	}
}

var errSlow = status.Error(codes.DeadlineExceeded, "the request did not arrive within the read timeout")

func readError(err error) error {
	if _, isStatus := status.FromError(err); isStatus || errors.Is(err, io.EOF) {
		return err
	}
	return status.Error(codes.Canceled, "the request was cut off")
}

// bytesPerMessage sets how many nested messages a request may have. An empty one takes two bytes
// to send, and hundreds to hold.
const bytesPerMessage = 16

// maxProtoDepth allows 100 levels in a Struct, each of which is three messages.
const maxProtoDepth = 300

func (c *call) unmarshal(data []byte, into proto.Message) error {
	most := c.server.config.RequestBytes / bytesPerMessage
	if len(data) > 2*most && countMessages(data, into.ProtoReflect().Descriptor(), maxProtoDepth) > most {
		return &validators.RequestError{Reason: report.Sprintf("the request holds more than the limit of %d nested messages", most), OverLimit: true}
	}
	if err := (proto.UnmarshalOptions{RecursionLimit: maxProtoDepth}).Unmarshal(data, into); err != nil {
		return &validators.RequestError{Reason: report.Sprintf("the request is not a %s: %s", into.ProtoReflect().Descriptor().Name(), err.Error())}
	}
	return nil
}

// countMessages leaves malformed data for the decoder to refuse.
func countMessages(data []byte, message protoreflect.MessageDescriptor, depth int) int {
	count := 1
	for len(data) > 0 && depth > 0 {
		number, kind, length := protowire.ConsumeField(data)
		if length < 0 {
			break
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
