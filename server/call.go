package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	otelcodes "go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/validatord/validatord/validators"
)

const requestIDHeader = "X-Request-Id"

type protocol uint8

const (
	overGRPC protocol = iota
	overHTTP
)

func (p protocol) String() string { return [...]string{"grpc", "http"}[p] }

// call is one call over either protocol. Shedding, recovery, metrics, logs and traces all pass through it.
type call struct {
	ticket
	server   *Server
	method   *method
	protocol protocol
	headers  propagation.TextMapCarrier
	id       string
	// withQueue is the context that the call is answered in.
	withQueue queueContext
	// connection and request are for gRPC.
	connection *connection
	request    undecoded
}

func (s *Server) newCall(m *method, over protocol, headers propagation.TextMapCarrier) call {
	lane := &s.gate.calls
	if m.name == admissionMethod {
		lane = &s.gate.reviews
	}
	return call{ticket: ticket{gate: s.gate, lane: lane}, server: s, method: m, protocol: over, headers: headers}
}

// run answers the call, and returns its error as a status.
func (c *call) run(ctx context.Context, answer func(context.Context) error) (err error) {
	start := time.Now()
	c.method.started.Inc()
	var span trace.Span
	if tracer := c.server.config.Tracer; tracer != nil {
		ctx = propagation.TraceContext{}.Extract(ctx, c.headers)
		ctx, span = tracer.Start(ctx, c.method.fullName, trace.WithSpanKind(trace.SpanKindServer))
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = c.recovered(ctx, cause)
		}
		c.release()
		err = asStatus(err)
		code, elapsed := status.Code(err), time.Since(start)
		c.method.observe(c.protocol, code, elapsed)
		c.log(ctx, err, elapsed)
		if span != nil {
			c.endSpan(span, code)
		}
	}()
	c.withQueue = queueContext{ctx, &c.ticket}
	return answer(&c.withQueue)
}

func (c *call) endSpan(span trace.Span, code codes.Code) {
	span.SetAttributes(
		attribute.String("rpc.response.status_code", code.String()),
		attribute.String("validatord.protocol", c.protocol.String()),
	)
	if code == codes.Internal {
		span.SetStatus(otelcodes.Error, "")
	}
	span.End()
}

func (c *call) recovered(ctx context.Context, cause any) error {
	c.server.metrics.panics.Inc()
	// Only the runtime's own words are sure to hold nothing of a manifest.
	what := fmt.Sprintf("%T", cause)
	if fault, ok := cause.(runtime.Error); ok {
		what = fault.Error()
	}
	c.server.config.Logger.ErrorContext(ctx, "panic",
		"request_id", c.requestID(), "method", c.method.name, "cause", what, "stack", string(debug.Stack()))
	return status.Error(codes.Internal,
		"validatord failed on this request; its log has the details under request id "+c.requestID())
}

func asStatus(err error) error {
	if err == nil {
		return nil
	}
	if bad, ok := errors.AsType[*validators.RequestError](err); ok {
		return status.ErrorProto(bad.Status())
	}
	if _, ok := status.FromError(err); ok {
		return err
	}
	return status.FromContextError(err).Err()
}

// log never writes an error's words, which may quote the request.
func (c *call) log(ctx context.Context, err error, elapsed time.Duration) {
	level := slog.LevelInfo
	if err == nil || errors.Is(err, errShed) {
		level = slog.LevelDebug
	}
	if logger := c.server.config.Logger; logger.Enabled(ctx, level) {
		attributes := []slog.Attr{
			slog.String("request_id", c.requestID()),
			slog.String("method", c.method.name),
			slog.String("protocol", c.protocol.String()),
			slog.String("code", status.Code(err).String()),
			slog.Float64("seconds", elapsed.Seconds()),
		}
		if span := trace.SpanContextFromContext(ctx); span.IsValid() {
			attributes = append(attributes, slog.String("trace_id", span.TraceID().String()))
		}
		logger.LogAttrs(ctx, level, "call", attributes...)
	}
}

// requestID returns the caller's id if it is plain text, or else a new one.
func (c *call) requestID() string {
	if c.id != "" {
		return c.id
	}
	const longest = 128
	isOdd := func(r rune) bool { return r <= ' ' || r > '~' }
	c.id = c.headers.Get(requestIDHeader)
	if c.id == "" || len(c.id) > longest || strings.ContainsFunc(c.id, isOdd) {
		c.id = strconv.FormatUint(rand.Uint64()|1<<63, 16) //nolint:gosec // It names a log line, and guards nothing.
	}
	return c.id
}
