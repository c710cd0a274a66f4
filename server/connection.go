package server

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/peer"
)

// grpc-go buffers a whole message before a handler sees it, and keeps a reply after the handler has returned.
// So those bytes are counted on the connection, where they can be seen.

// freeBytes is how much a connection may hold in each direction without taking room.
const freeBytes = 256 << 10

// connection is a gRPC client's connection.
type connection struct {
	net.Conn
	// arriving counts the bytes that were read and are not yet a message, and leaving the replies not yet written.
	arriving, leaving backlog
	// receiving counts the calls that are waiting for a message.
	receiving    atomic.Int64
	messageBytes int64
	// crowded is closed, and replaced, whenever the connection reads more than there is room for.
	crowded atomic.Pointer[chan struct{}]
}

type countingListener struct {
	net.Listener
	server *Server
}

func (l countingListener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	gate, config := l.server.gate, &l.server.config
	c := &connection{Conn: accepted, messageBytes: int64(config.mostMessageBytes())}
	c.arriving = backlog{connection: c, room: &gate.calls.arriving, timeout: config.ReadTimeout}
	c.leaving = backlog{connection: c, room: &gate.replies, timeout: config.WriteTimeout}
	c.crowded.Store(new(make(chan struct{})))
	return c, nil
}

// localAddr leads from a call to its connection, since grpc-go tells a handler the address and nothing else of it.
type localAddr struct {
	net.Addr
	connection *connection
}

func (c *connection) LocalAddr() net.Addr { return localAddr{c.Conn.LocalAddr(), c} }

func connectionOf(ctx context.Context) *connection {
	caller, _ := peer.FromContext(ctx)
	addr, _ := caller.LocalAddr.(localAddr)
	return addr.connection
}

func (c *connection) Read(buffer []byte) (int, error) {
	length, err := c.Conn.Read(buffer)
	bytes := c.arriving.add(int64(length), c.mostArriving())
	if room := c.arriving.room; bytes > freeBytes && room.used.Load() > room.limit {
		close(*c.crowded.Swap(new(make(chan struct{}))))
	}
	return length, err
}

// mostArriving leaves out what no call is waiting for. Flow control keeps that small.
func (c *connection) mostArriving() int64 { return c.receiving.Load() * c.messageBytes }

// endReceiving takes a message off the count, together with what its headers and frames may have taken.
func (c *connection) endReceiving(size int64) {
	c.receiving.Add(-1)
	// Headers must not add up over time, nor may many small calls hide a large one.
	const usualHeaderBytes = 256
	headers := int64(usualHeaderBytes)
	if c.arriving.bytes.Load()-size <= freeBytes {
		headers = maxHeaderBytes
	}
	c.arriving.add(-size-headers, c.mostArriving())
}

func (c *connection) Close() error {
	c.arriving.end()
	c.leaving.end()
	return c.Conn.Close()
}

// backlog counts a connection's bytes in one direction. Those past freeBytes take room,
// and the connection is closed if they stay for the whole timeout.
type backlog struct {
	connection *connection
	room       *room
	timeout    time.Duration
	bytes      atomic.Int64

	mu    sync.Mutex
	taken int64
	timer *time.Timer
	ended bool
}

// add changes the count, keeps it from 0 to most, and returns it.
func (b *backlog) add(change, most int64) int64 {
	for {
		before := b.bytes.Load()
		after := min(max(before+change, 0), most)
		if !b.bytes.CompareAndSwap(before, after) {
			continue
		}
		if max(before, after) > freeBytes {
			b.settle()
		}
		return after
	}
}

// settle makes the room that is taken match the count.
func (b *backlog) settle() {
	b.mu.Lock()
	defer b.mu.Unlock()
	needed := max(b.bytes.Load()-freeBytes, 0)
	if b.ended {
		needed = 0
	}
	hasMoved := needed < b.taken
	if hasMoved {
		b.timer.Stop()
	}
	if needed > 0 && (hasMoved || b.taken == 0) {
		b.timer = time.AfterFunc(b.timeout, func() { _ = b.connection.Close() })
	}
	b.room.used.Add(needed - b.taken)
	b.taken = needed
}

func (b *backlog) end() {
	b.mu.Lock()
	b.ended = true
	b.mu.Unlock()
	b.settle()
}
