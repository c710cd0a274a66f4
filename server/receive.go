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
	"google.golang.org/protobuf/proto"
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
	// A copy that no pool takes back, since the request keeps it.
	return unmarshal(frames.Materialize(), into, c.server.config.RequestBytes/bytesPerMessage)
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
