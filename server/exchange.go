package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"go.opentelemetry.io/otel/propagation"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc/codes"
	grpcstatus "google.golang.org/grpc/status"
)

// exchange is a call over HTTP. It stands for both the request's body and the reply's writer,
// which is how the gateway's hooks find it.
type exchange struct {
	http.ResponseWriter
	call
	body []byte
	// isRead says that the whole body has come.
	isRead bool
	err    error
	// badItems holds, by index, the items of a batch that could not be decoded.
	badItems map[int]*status.Status
}

func (*exchange) Read([]byte) (int, error) { return 0, io.EOF }
func (*exchange) Close() error             { return nil }

// Write sends the whole reply. A client that is slow to read it holds room for the reply, and nothing else.
func (e *exchange) Write(reply []byte) (int, error) {
	e.release()
	e.body = nil
	if len(reply) > smallRequest && !e.isReview() {
		share := int64(len(reply))
		if !e.gate.replies.take(share) {
			e.err = e.gate.refuse()
			return len(reply), nil
		}
		defer e.gate.replies.give(&share)
	}
	return e.ResponseWriter.Write(reply)
}

// handle reads a request's body under the gate, and runs its answer as a call.
func (s *Server) handle(m *method, answer func(*exchange, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		e := &exchange{ResponseWriter: w, call: s.newCall(m, overHTTP, propagation.HeaderCarrier(r.Header))}
		w.Header()[requestIDHeader] = []string{e.requestID()}
		opened, _ := r.Context().Value(openedAtKey{}).(time.Time)
		if s.draining.Load() || time.Since(opened) > s.config.ConnectionAge {
			w.Header().Set("Connection", "close")
		}
		err := e.run(r.Context(), func(ctx context.Context) error {
			if err := s.authenticate(r); err != nil {
				return err
			}
			if err := e.readBody(ctx, r); err != nil {
				return err
			}
			m.received.Inc()
			return answer(e, r.WithContext(ctx))
		})
		switch {
		case err == nil:
		case e.isRead || errors.Is(err, errSlow):
			writeError(w, err)
		default:
			refuseUnread(w, r, err)
		}
	}
}

// maxDiscarded bounds what is read of a refused body, as the read timeout also does.
const maxDiscarded = 64 << 20

// refuseUnread answers at once, and then lets the body run out. Many clients read no reply until they have
// sent it all, and would otherwise see only a reset connection.
func refuseUnread(w http.ResponseWriter, r *http.Request, err error) {
	control := http.NewResponseController(w)
	// A client that waits for "100 Continue" sends nothing of a body whose length is refused.
	isWithheld := r.Header.Get("Expect") != "" && !errors.Is(err, errShed)
	discards := r.ProtoMajor == 1 && !isWithheld && control.EnableFullDuplex() == nil
	if discards {
		w.Header().Set("Connection", "close")
	}
	writeError(w, err)
	if discards && control.Flush() == nil {
		_, _ = io.CopyN(io.Discard, r.Body, maxDiscarded)
	}
}

// readBody takes room for a large body as it comes, and not for the length that its header claims.
func (e *exchange) readBody(ctx context.Context, r *http.Request) error {
	if err := e.lane.checkSize(r.ContentLength); err != nil {
		return err
	}
	// The last byte is for a read that finds the end.
	most, first := int(r.ContentLength)+1, smallRequest+1
	if r.ContentLength < 0 {
		most, first = e.lane.requestBytes+1, shortMessage
	}
	body := make([]byte, 0, min(first, most))
	for {
		length, err := r.Body.Read(body[len(body):cap(body)])
		body = body[:len(body)+length]
		if err := cmp.Or(e.lane.checkSize(int64(len(body))), bodyError(err)); err != nil {
			return err
		}
		if err != nil {
			e.body, e.isRead = body, true
			return e.enter(ctx, len(body))
		}
		if len(body) < cap(body) {
			continue
		}
		size := min(2*len(body), most)
		if size > smallRequest {
			more := int64(min(size, e.lane.requestBytes)) - e.arriving
			if err := e.grow(ctx, more, e.server.config.ReadTimeout); err != nil {
				return err
			}
		}
		body = append(make([]byte, 0, size), body...)
	}
}

// bodyError returns nil for the end of a body.
func bodyError(err error) error {
	switch {
	case err == nil, errors.Is(err, io.EOF):
		return nil
	case errors.Is(err, os.ErrDeadlineExceeded):
		return errSlow
	}
	return grpcstatus.Error(codes.InvalidArgument, "the body was cut off")
}

func writeError(w http.ResponseWriter, err error) {
	failure := grpcstatus.Convert(err)
	code := runtime.HTTPStatusFromCode(failure.Code())
	switch {
	case errors.Is(err, errShed):
		code = http.StatusTooManyRequests
		w.Header().Set("Retry-After", "1")
	case failure.Code() == codes.ResourceExhausted:
		code = http.StatusRequestEntityTooLarge
	}
	body, _ := marshalJSON(failure.Proto())
	writeJSON(w, code, body)
}

func writeJSON(w http.ResponseWriter, code int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(code)
	// A client that has gone needs no answer.
	_, _ = w.Write(body)
}
