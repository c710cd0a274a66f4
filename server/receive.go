package server

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"sync"
	"time"

	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

// mostDirectReceives bounds the calls that wait for their request in their own goroutine. That is the quickest way,
// but nothing can stop such a wait, so each of them may buffer a whole message.
const mostDirectReceives = 16

// receiver is a gRPC call's way to its next message.
type receiver = func(into any) error

// receiveUnary reads the request of a unary call.
func (c *call) receiveUnary(ctx context.Context, receive receiver, into proto.Message) error {
	direct := &c.server.directReceives
	if !direct.take(1) {
		return c.receive(ctx, receive, into, time.After(c.server.config.ReadTimeout))
	}
	c.connection.receiving.Add(1)
	err := receive(&c.request)
	direct.used.Add(-1)
	return c.accept(ctx, c.request.frames, err, into)
}

// receive reads a message, and gives up if its connection holds more than there is room for. timeout may be nil.
func (c *call) receive(ctx context.Context, receive receiver, into proto.Message, timeout <-chan time.Time) error {
	crowded := *c.connection.crowded.Load()
	c.connection.receiving.Add(1)
	request, done := new(undecoded), make(chan error, 1)
	// The end of the call ends this read, and frees what it has buffered.
	go func() { done <- receive(request) }()
	select {
	case err := <-done:
		return c.accept(ctx, request.frames, err, into)
	case <-crowded:
		return c.accept(ctx, nil, c.gate.refuse(), into)
	case <-timeout:
		return c.accept(ctx, nil, errSlow, into)
	}
}

// accept ends the wait for a message, and decodes it if it came and the gate lets it in.
func (c *call) accept(ctx context.Context, frames mem.BufferSlice, err error, into proto.Message) error {
	if err != nil {
		// How much had come is not known.
		c.connection.endReceiving(c.connection.messageBytes)
		return err
	}
	defer frames.Free()
	size := frames.Len()
	c.connection.endReceiving(int64(size))
	if err := c.lane.checkSize(int64(size)); err != nil {
		return err
	}
	if err := c.enter(ctx, size); err != nil {
		return err
	}
	c.method.received.Inc()
	// A copy that no pool takes back, since the request keeps it.
	return c.unmarshal(ctx, frames.Materialize(), into)
}

// gunzip inflates one large message at a time, since a few KiB may come to several MiB before the gate sees them.
type gunzip struct {
	mostBytes int64
	large     sync.Mutex
}

func (*gunzip) Type() string { return "gzip" }

func (g *gunzip) Do(compressed io.Reader) ([]byte, error) {
	reader, err := gzip.NewReader(compressed)
	if err != nil {
		return nil, err
	}
	start, err := io.ReadAll(io.LimitReader(reader, smallRequest))
	if err != nil || len(start) < smallRequest {
		return start, err
	}
	g.large.Lock()
	defer g.large.Unlock()
	// With one byte too many, grpc-go refuses the message.
	return io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(start), reader), g.mostBytes+1))
}
