package server

import (
	"sync/atomic"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators"
)

// smallRequest is the size up to which only the count limits requests. So a few large
// uploads, however slow, never keep out a scheduler or an API server.
const smallRequest = 64 << 10

// gate bounds the requests in flight. It never waits.
type gate struct {
	config          *Config
	requests, bytes atomic.Int64
	shed            atomic.Int64
}

var errShed = status.Error(codes.ResourceExhausted, "the server is at its limit of requests in flight; try again shortly")

// ticket is one request's share of the gate.
type ticket struct {
	gate    *gate
	counted bool
	bytes   int64
}

// reserve makes room for a request before it is read.
func (t *ticket) reserve(size int64) error {
	if limit := t.gate.config.RequestBytes; size > int64(limit) {
		return &validators.RequestError{Reason: display.Sprintf("the request is over the limit of %d bytes", limit), OverLimit: true}
	}
	if size <= smallRequest {
		return nil
	}
	if !t.gate.take(&t.gate.bytes, size, t.gate.config.InFlightBytes) {
		return errShed
	}
	t.bytes += size
	return nil
}

// enter counts a request once it has been read, so that a silent client takes no other's turn.
func (t *ticket) enter() error {
	if t.counted = t.gate.take(&t.gate.requests, 1, t.gate.config.InFlightRequests); !t.counted {
		return errShed
	}
	return nil
}

func (t *ticket) release() {
	if t.counted {
		t.gate.requests.Add(-1)
	}
	if t.bytes > 0 {
		t.gate.bytes.Add(-t.bytes)
	}
	t.counted, t.bytes = false, 0
}

func (g *gate) take(used *atomic.Int64, amount int64, limit int) bool {
	for {
		before := used.Load()
		if before+amount > int64(limit) {
			g.shed.Add(1)
			return false
		}
		if used.CompareAndSwap(before, before+amount) {
			return true
		}
	}
}
