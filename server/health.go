package server

import (
	"context"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
)

// healthService ends each Watch when the server stops. A client never ends one, so it would hold up the shutdown.
type healthService struct {
	*health.Server
	stopped    context.Context //nolint:containedctx // It is a signal, and belongs to no call.
	endWatches context.CancelFunc
}

func newHealthService() healthService {
	stopped, endWatches := context.WithCancel(context.Background())
	return healthService{health.NewServer(), stopped, endWatches}
}

func (h healthService) Watch(request *healthv1.HealthCheckRequest, stream healthv1.Health_WatchServer) error {
	ctx, cancel := context.WithCancel(stream.Context())
	defer cancel()
	defer context.AfterFunc(h.stopped, cancel)()
	watch := &healthWatch{Health_WatchServer: stream, ctx: ctx}
	err := h.Server.Watch(request, watch)
	if h.stopped.Err() == nil {
		return err
	}
	// With no shutdown delay, the end may overtake the news of it.
	if watch.last == healthv1.HealthCheckResponse_SERVING {
		_ = stream.Send(&healthv1.HealthCheckResponse{Status: healthv1.HealthCheckResponse_NOT_SERVING})
	}
	return status.Error(codes.Unavailable, "the server is shutting down")
}

type healthWatch struct {
	healthv1.Health_WatchServer
	ctx  context.Context //nolint:containedctx // A stream has one.
	last healthv1.HealthCheckResponse_ServingStatus
}

func (w *healthWatch) Context() context.Context { return w.ctx }

func (w *healthWatch) Send(response *healthv1.HealthCheckResponse) error {
	w.last = response.GetStatus()
	return w.Health_WatchServer.Send(response)
}
