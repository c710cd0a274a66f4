package server

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"go.opentelemetry.io/otel/trace"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators"
)

// Config is all that a Server is set up with. Start from DefaultConfig.
type Config struct {
	// GRPCAddr and HTTPAddr are HOST:PORT or unix:PATH.
	GRPCAddr, HTTPAddr string
	// With a certificate and its key, both listeners speak only TLS. With a client CA, callers need a certificate.
	CertFile, KeyFile, ClientCAFile string

	// KubernetesVersion, such as "1.35", is assumed for reviews, and for requests that give none.
	KubernetesVersion string

	Limits validators.Limits
	// RequestBytes bounds one body or message.
	RequestBytes int
	// InFlightRequests bounds the requests that are being answered, and InFlightBytes the large ones among them.
	InFlightRequests, InFlightBytes int

	HeaderTimeout, ReadTimeout, WriteTimeout, IdleTimeout time.Duration
	// ConnectionAge is when a client is asked to reconnect, so that replicas share load.
	ConnectionAge time.Duration
	// ShutdownDelay is how long calls are still taken once not ready. ShutdownTimeout then bounds the drain.
	ShutdownDelay, ShutdownTimeout time.Duration

	// AdmissionWarnOnly turns the webhook's denials into warnings.
	AdmissionWarnOnly bool
	// AdmissionDisable lists the rules that the webhook does not apply.
	AdmissionDisable []string
	// Quotas, if set, has the webhook enforce ResourceQuotas.
	Quotas QuotaSource

	Pprof   bool
	Version string
	Logger  *slog.Logger
	// Tracer, if set, makes a span of each call.
	Tracer trace.Tracer
}

// QuotaSource holds a cluster's ResourceQuotas.
type QuotaSource interface {
	// Run keeps them current until the context ends.
	Run(ctx context.Context)
	Synced() bool
	In(namespace string) []*kubev1.ResourceQuota
}

// DefaultConfig returns the settings of `validatord serve`.
func DefaultConfig() Config {
	return Config{
		GRPCAddr: "127.0.0.1:9090", HTTPAddr: "127.0.0.1:8080",
		Limits:       validators.DefaultLimits(),
		RequestBytes: 4 << 20, InFlightRequests: 1024, InFlightBytes: 8 << 20,
		HeaderTimeout: 5 * time.Second, ReadTimeout: 15 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute,
		ConnectionAge: 5 * time.Minute, ShutdownDelay: 3 * time.Second, ShutdownTimeout: 20 * time.Second,
		Logger: slog.Default(),
	}
}

func (c *Config) check() error {
	switch {
	case c.GRPCAddr == "" || c.HTTPAddr == "":
		return errors.New("each listener needs an address: HOST:PORT or unix:PATH")
	case (c.CertFile == "") != (c.KeyFile == ""):
		return errors.New("TLS needs both a certificate and its key")
	case c.ClientCAFile != "" && c.CertFile == "":
		return errors.New("client certificates need TLS: give a certificate and its key too")
	case min(c.RequestBytes, c.InFlightRequests, c.InFlightBytes) <= 0:
		return errors.New("the limits on requests must be above 0")
	case c.InFlightBytes < c.RequestBytes:
		return errors.New("the limit on bytes in flight is below that on one request, which could then never be answered")
	case min(c.HeaderTimeout, c.ReadTimeout, c.WriteTimeout, c.IdleTimeout, c.ConnectionAge, c.ShutdownTimeout) <= 0:
		return errors.New("timeouts and the connection age must be above 0")
	}
	return nil
}
