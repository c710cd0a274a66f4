// Package server serves the validators over gRPC, REST and as an admission webhook. It holds no rules.
package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"

	"github.com/validatord/validatord/gen/validatord/v1/rpc"
	"github.com/validatord/validatord/validators"
)

// Server holds the two listeners, and all that they share.
type Server struct {
	config    Config
	validator *validators.Validator
	metrics   *metrics
	gate      *gate
	// directReceives counts the gRPC calls that wait for their request in their own goroutine.
	directReceives room
	certificates   *certificates
	health         healthService
	ready          atomic.Bool
	draining       atomic.Bool

	grpc                       *grpc.Server
	http                       *http.Server
	grpcListener, httpListener net.Listener
}

// Listen opens the listeners. Serve must follow.
func Listen(ctx context.Context, config Config) (*Server, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	config.scaleLimits()
	validator, err := config.newValidator()
	if err != nil {
		return nil, err
	}
	s := &Server{config: config, validator: validator, health: newHealthService()}
	if err := s.checkAdmissionRules(); err != nil {
		return nil, err
	}
	validators.Warm()
	s.gate, s.directReceives.limit = newGate(&s.config), mostDirectReceives
	if config.CertFile != "" {
		s.certificates, err = loadCertificates(&s.config)
		if err != nil {
			return nil, err
		}
	}
	s.metrics = newMetrics(s)
	s.setReady(false)
	s.http, err = s.newHTTP(ctx)
	if err != nil {
		return nil, err
	}
	s.grpcListener, err = listen(ctx, config.GRPCAddr)
	if err != nil {
		return nil, err
	}
	s.httpListener, err = listen(ctx, config.HTTPAddr)
	if err != nil {
		return nil, errors.Join(err, s.grpcListener.Close())
	}
	s.grpc = s.newGRPC()
	return s, nil
}

// GRPCAddr returns where gRPC is served.
func (s *Server) GRPCAddr() net.Addr { return s.grpcListener.Addr() }

// HTTPAddr returns where REST, the webhook, probes and metrics are served.
func (s *Server) HTTPAddr() net.Addr { return s.httpListener.Addr() }

// Serve answers calls until the context ends, and then drains them.
func (s *Server) Serve(ctx context.Context) error {
	var running sync.WaitGroup
	defer running.Wait()
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()

	if s.config.Quotas == nil {
		s.setReady(true)
	} else {
		running.Go(func() { s.config.Quotas.Run(background) })
		running.Go(func() { s.awaitQuotas(background) })
	}
	failed := make(chan error, 2)
	running.Go(func() { failed <- s.grpc.Serve(countingListener{s.grpcListener, s}) })
	running.Go(func() {
		if s.certificates != nil {
			failed <- s.http.ServeTLS(s.httpListener, "", "")
		} else {
			failed <- s.http.Serve(s.httpListener)
		}
	})
	s.config.Logger.InfoContext(ctx, "serving", "grpc", s.GRPCAddr().String(), "http", s.HTTPAddr().String(),
		"tls", s.certificates != nil, "version", s.config.Version)

	select {
	case err := <-failed:
		s.drain(background, 0)
		return fmt.Errorf("a listener failed: %w", err)
	case <-ctx.Done():
	}
	if errors.Is(context.Cause(ctx), ErrInterrupted) {
		s.drain(background, 0)
	} else {
		s.drain(background, s.config.ShutdownDelay)
	}
	return nil
}

// ErrInterrupted is a cause for Serve's context that skips the delay: no load balancer is waited for.
var ErrInterrupted = errors.New("interrupted")

func (s *Server) awaitQuotas(ctx context.Context) {
	tick := time.NewTicker(50 * time.Millisecond)
	defer tick.Stop()
	for !s.config.Quotas.Synced() {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
	}
	s.setReady(true)
}

func (s *Server) setReady(ready bool) {
	s.ready.Store(ready)
	status := healthv1.HealthCheckResponse_NOT_SERVING
	if ready {
		status = healthv1.HealthCheckResponse_SERVING
	}
	s.health.SetServingStatus("", status)
	s.health.SetServingStatus(rpc.ValidatorService_ServiceDesc.ServiceName, status)
}

// settle is how long a connection that was just accepted has to send its request.
const settle = 100 * time.Millisecond

func (s *Server) drain(ctx context.Context, delay time.Duration) {
	s.draining.Store(true)
	s.health.Shutdown()
	s.config.Logger.InfoContext(ctx, "draining", "delay", delay.String())
	time.Sleep(delay)
	s.health.endWatches()

	ctx, cancel := context.WithTimeout(ctx, s.config.ShutdownTimeout)
	defer cancel()
	var stopping sync.WaitGroup
	stopping.Go(s.grpc.GracefulStop)
	// net/http drops a request that it reads after Shutdown, so the listener closes a little earlier.
	_ = s.httpListener.Close()
	time.Sleep(min(settle, delay))
	stopping.Go(func() { _ = s.http.Shutdown(ctx) })

	force := context.AfterFunc(ctx, func() {
		_ = s.http.Close()
		s.grpc.Stop()
	})
	stopping.Wait()
	if !force() {
		s.config.Logger.WarnContext(ctx, "calls were still open at the shutdown timeout, and were cut off")
	}
}
