package server

import (
	"context"
	"crypto/tls"
	_ "embed"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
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
	metricsPage := promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{DisableCompression: true})
	mux.Handle("GET /metrics", metricsPage)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "ok\n")
	})
	mux.HandleFunc("GET /readyz", s.serveReady)
	mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, openAPI)
	})
	if s.config.Pprof {
		mux.Handle("/debug/pprof/", s.guard(pprof.Index))
		mux.Handle("/debug/pprof/profile", s.guard(pprof.Profile))
		mux.Handle("/debug/pprof/trace", s.guard(pprof.Trace))
	}

	c := &s.config
	server := &http.Server{
		Handler: mux, Protocols: new(http.Protocols), MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: c.HeaderTimeout, ReadTimeout: c.ReadTimeout,
		WriteTimeout: c.WriteTimeout, IdleTimeout: c.IdleTimeout,
		HTTP2: &http.HTTP2Config{
			MaxConcurrentStreams: maxStreamsPerConnection,
			// Reviews that wait for room must not use up the window of the one that has it.
			MaxReceiveBufferPerStream:     smallRequest,
			MaxReceiveBufferPerConnection: maxStreamsPerConnection * smallRequest,
		},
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
