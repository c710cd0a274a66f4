package server_test

import (
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/validatord/validatord/server"
)

func TestAnOpenWatchDoesNotHoldUpShutdown(t *testing.T) {
	r := start(t, func(c *server.Config) { c.ShutdownTimeout = time.Hour })
	watch, err := healthv1.NewHealthClient(r.conn).Watch(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if health, err := watch.Recv(); health.GetStatus() != healthv1.HealthCheckResponse_SERVING {
		t.Fatal(health, err)
	}
	r.stop()
	if health, err := watch.Recv(); health.GetStatus() != healthv1.HealthCheckResponse_NOT_SERVING {
		t.Error(health, err)
	}
	if _, err := watch.Recv(); status.Code(err) != codes.Unavailable {
		t.Error(err)
	}
}
