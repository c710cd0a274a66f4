package server

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators"
)

const (
	// smallRequest is the size up to which a request needs no room, and waits for no other, unless it proves costly.
	smallRequest = 64 << 10
	// longestWait is how long a large call waits for its turn before it is shed.
	longestWait = 10 * time.Second
)

var (
	errShed = status.Error(codes.Unavailable, "the server is at its limit of requests in flight; try again shortly")
	errSlow = status.Error(codes.DeadlineExceeded, "the request did not arrive within the read timeout")
)

// gate bounds the memory and the cores that requests take. A large request needs room while it arrives,
// room while it waits, a turn while it is worked on, and room for its reply until the client has read it.
type gate struct {
	// Reviews have a lane of their own, so that no other caller can keep the API server waiting.
	calls, reviews lane
	// requests counts the calls that have been read and not yet answered.
	requests room
	replies  room
	shed     atomic.Int64
}

// lane holds the room and the turns for one sort of request.
type lane struct {
	// requestBytes bounds one request.
	requestBytes      int
	arriving, waiting room
	// turns holds a token for each large request that is being worked on.
	turns chan struct{}
	// overdraft lets one review at a time go on when there is no room. Without it, they could all wait for each other.
	overdraft chan struct{}
}

func newGate(config *Config) *gate {
	g := new(gate)
	g.requests.limit, g.replies.limit = int64(config.InFlightRequests), int64(config.InFlightBytes)
	for _, l := range [...]*lane{&g.calls, &g.reviews} {
		l.arriving.limit, l.waiting.limit = int64(config.InFlightBytes), int64(config.InFlightBytes)
		l.turns = make(chan struct{}, min(config.LargeRequests, runtime.GOMAXPROCS(0)))
	}
	// A review holds two versions of an object.
	g.calls.requestBytes, g.reviews.requestBytes = config.RequestBytes, 2*config.RequestBytes
	g.reviews.overdraft = make(chan struct{}, 1)
	return g
}

// bytes returns all the room that is taken.
func (g *gate) bytes() int64 {
	return g.calls.arriving.used.Load() + g.calls.waiting.used.Load() +
		g.reviews.arriving.used.Load() + g.replies.used.Load()
}

func (g *gate) refuse() error {
	g.shed.Add(1)
	return errShed
}

func (l *lane) checkSize(size int64) error {
	if size <= int64(l.requestBytes) {
		return nil
	}
	reason := display.Sprintf("the request is over the limit of %d bytes", l.requestBytes)
	return &validators.RequestError{Reason: reason, OverLimit: true}
}

// room is an amount that requests share.
type room struct {
	used  atomic.Int64
	limit int64
}

// take reports whether there was room. An empty room takes any amount, or that amount could never be had.
func (r *room) take(amount int64) bool {
	for {
		before := r.used.Load()
		if before > 0 && before+amount > r.limit {
			return false
		}
		if r.used.CompareAndSwap(before, before+amount) {
			return true
		}
	}
}

// give returns what a holder has, and leaves it none.
func (r *room) give(share *int64) {
	if *share != 0 {
		r.used.Add(-*share)
		*share = 0
	}
}

// ticket is one request's share of the gate.
type ticket struct {
	gate *gate
	lane *lane

	counted, arriving, waiting int64
	hasTurn, hasOverdraft      bool
}

func (t *ticket) isReview() bool { return t.lane == &t.gate.reviews }

// grow makes room for more of a body that is arriving. So a stalled upload holds only about what it has sent.
func (t *ticket) grow(ctx context.Context, bytes int64, timeout time.Duration) error {
	if t.lane.arriving.take(bytes) {
		t.arriving += bytes
		return nil
	}
	if !t.isReview() {
		return t.gate.refuse()
	}
	if !t.hasOverdraft {
		t.hasOverdraft = acquire(ctx, t.lane.overdraft, time.After(timeout))
	}
	if !t.hasOverdraft {
		return errSlow
	}
	t.lane.arriving.used.Add(bytes)
	t.arriving += bytes
	return nil
}

// enter counts a request once it has been read, so that a silent client takes no other's place.
func (t *ticket) enter(ctx context.Context, size int) error {
	if !t.isReview() {
		t.lane.arriving.give(&t.arriving)
		if !t.gate.requests.take(1) {
			return t.gate.refuse()
		}
		t.counted = 1
	}
	if size <= smallRequest {
		return nil
	}
	return t.waitForTurn(ctx, int64(size))
}

// Wait is for a request that is short, and proves costly. It makes a ticket a validators.Queue.
func (t *ticket) Wait(ctx context.Context) error { return t.waitForTurn(ctx, smallRequest) }

func (t *ticket) waitForTurn(ctx context.Context, size int64) error {
	if t.hasTurn {
		return nil
	}
	// A review waits for as long as the API server does.
	var timeout <-chan time.Time
	if !t.isReview() {
		if !t.lane.waiting.take(size) {
			return t.gate.refuse()
		}
		t.waiting += size
		timeout = time.After(longestWait)
	}
	t.hasTurn = acquire(ctx, t.lane.turns, timeout)
	if t.hasTurn || ctx.Err() != nil {
		return ctx.Err()
	}
	return t.gate.refuse()
}

// acquire puts a token into a channel, first come first served, and reports whether it could.
func acquire(ctx context.Context, tokens chan<- struct{}, timeout <-chan time.Time) bool {
	select {
	case tokens <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	case <-timeout:
		return false
	}
}

// release gives back all that the request holds. It may be called more than once.
func (t *ticket) release() {
	t.gate.requests.give(&t.counted)
	t.lane.arriving.give(&t.arriving)
	t.lane.waiting.give(&t.waiting)
	if t.hasTurn {
		<-t.lane.turns
	}
	if t.hasOverdraft {
		<-t.lane.overdraft
	}
	t.hasTurn, t.hasOverdraft = false, false
}

// queueContext hands a ticket to the validators. Unlike context.WithValue, it takes no allocation of its own.
type queueContext struct {
	context.Context //nolint:containedctx // It is a context itself.
	ticket          *ticket
}

func (c *queueContext) Value(key any) any {
	if _, isQueue := key.(validators.QueueKey); isQueue {
		return c.ticket
	}
	return c.Context.Value(key)
}
