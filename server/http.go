package server

import (
	"bytes"
	"context"
	"crypto/tls"
	_ "embed"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"os"
	"strconv"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel/propagation"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc/codes"
	grpcstatus "google.golang.org/grpc/status"
)

//go:embed openapi.swagger.json
var openAPI []byte

type openedAtKey struct{}

func (s *Server) newHTTP(ctx context.Context) (*http.Server, error) {
	mux := http.NewServeMux()
	if err := s.addGateway(ctx, mux); err != nil {
		return nil, err
	}
	mux.Handle("POST /v1/admission", s.handle(s.metrics.methods[admissionMethod], s.admit))
	mux.Handle("GET /metrics", promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{DisableCompression: true}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	mux.HandleFunc("GET /readyz", s.serveReady)
	mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, openAPI) })
	if s.config.Pprof {
		mux.Handle("/debug/pprof/", s.guard(pprof.Index))
		mux.Handle("/debug/pprof/profile", s.guard(pprof.Profile))
		mux.Handle("/debug/pprof/trace", s.guard(pprof.Trace))
	}

	c := &s.config
	server := &http.Server{
		Handler: mux, Protocols: new(http.Protocols), MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: c.HeaderTimeout, ReadTimeout: c.ReadTimeout, WriteTimeout: c.WriteTimeout, IdleTimeout: c.IdleTimeout,
		HTTP2:    &http.HTTP2Config{MaxConcurrentStreams: maxStreamsPerConnection},
		ErrorLog: slog.NewLogLogger(c.Logger.Handler(), slog.LevelWarn),
		ConnContext: func(ctx context.Context, _ net.Conn) context.Context {
			return context.WithValue(ctx, openedAtKey{}, time.Now())
		},
	}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetHTTP2(true)
	server.Protocols.SetUnencryptedHTTP2(s.certificates == nil)
	if s.certificates != nil {
		// Probes and scrapers have no certificate, so each route asks for its own.
		server.TLSConfig = s.certificates.tlsConfig(tls.VerifyClientCertIfGiven, "h2", "http/1.1")
	}
	return server, nil
}

func (s *Server) serveReady(w http.ResponseWriter, _ *http.Request) {
	switch {
	case s.draining.Load():
		http.Error(w, "shutting down", http.StatusServiceUnavailable)
	case !s.ready.Load():
		http.Error(w, "waiting for the cluster's ResourceQuotas", http.StatusServiceUnavailable)
	default:
		_, _ = io.WriteString(w, "ok\n")
	}
}

func (s *Server) authenticate(r *http.Request) error {
	if s.config.ClientCAFile != "" && (r.TLS == nil || len(r.TLS.VerifiedChains) == 0) {
		return grpcstatus.Error(codes.Unauthenticated, "a client certificate is required")
	}
	return nil
}

func (s *Server) guard(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := s.authenticate(r); err != nil {
			writeError(w, err)
			return
		}
		next(w, r)
	}
}

// exchange is a call over HTTP. It stands for both the request's body and the reply's writer,
// which is how the gateway's hooks find it.
type exchange struct {
	http.ResponseWriter
	call
	body []byte
	err  error
	// badItems holds, by index, the items of a batch that could not be decoded.
	badItems map[int]*status.Status
}

func (*exchange) Read([]byte) (int, error) { return 0, io.EOF }
func (*exchange) Close() error             { return nil }

// handle reads a request's body under the gate, and runs its answer as a call.
func (s *Server) handle(m *method, answer func(*exchange, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		e := &exchange{ResponseWriter: w, call: call{server: s, method: m, protocol: overHTTP, headers: propagation.HeaderCarrier(r.Header)}}
		w.Header()[requestIDHeader] = []string{e.requestID()}
		if opened, _ := r.Context().Value(openedAtKey{}).(time.Time); s.draining.Load() || time.Since(opened) > s.config.ConnectionAge {
			w.Header().Set("Connection", "close")
		}
		err := e.run(r.Context(), func(ctx context.Context) error {
			if err := s.authenticate(r); err != nil {
				return err
			}
			if err := e.readBody(r); err != nil {
				return err
			}
			m.received.Inc()
			return answer(e, r.WithContext(ctx))
		})
		if err != nil && e.body == nil && !errors.Is(err, errSlow) {
			refuseUnread(w, r, err)
		} else if err != nil {
			writeError(w, err)
		}
	}
}

// maxDiscarded bounds what is read of a refused body, as the read timeout also does.
const maxDiscarded = 64 << 20

// refuseUnread answers at once, and then lets the body run out. Many clients read no reply until they have
// sent it all, and would otherwise see only a reset connection.
func refuseUnread(w http.ResponseWriter, r *http.Request, err error) {
	control := http.NewResponseController(w)
	discards := r.ProtoMajor == 1 && r.Header.Get("Expect") == "" && control.EnableFullDuplex() == nil
	if discards {
		w.Header().Set("Connection", "close")
	}
	if writeError(w, err); discards && control.Flush() == nil {
		_, _ = io.CopyN(io.Discard, r.Body, maxDiscarded)
	}
}

// readBody leaves the exchange with no body if it fails.
func (e *exchange) readBody(r *http.Request) error {
	var body []byte
	var err error
	if r.ContentLength >= 0 {
		if err := e.reserve(r.ContentLength); err != nil {
			return err
		}
		body = make([]byte, r.ContentLength)
		_, err = io.ReadFull(r.Body, body)
	} else if body, err = io.ReadAll(io.LimitReader(r.Body, smallRequest)); len(body) == smallRequest {
		// Of unknown length and not small, it may be as large as any.
		limit := int64(e.server.config.RequestBytes)
		if err := e.reserve(limit); err != nil {
			return err
		}
		body, err = io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(body), r.Body), limit+1))
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return errSlow
	case err != nil:
		return grpcstatus.Error(codes.InvalidArgument, "the body was cut off")
	case len(body) > e.server.config.RequestBytes:
		return e.reserve(int64(len(body)))
	}
	e.body = body
	return e.enter()
}

func writeError(w http.ResponseWriter, err error) {
	failure := grpcstatus.Convert(err)
	code := runtime.HTTPStatusFromCode(failure.Code())
	if errors.Is(err, errShed) {
		w.Header().Set("Retry-After", "1")
	} else if failure.Code() == codes.ResourceExhausted {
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
