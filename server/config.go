package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc"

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
	// InstanceTypes, if set, is the output of `aws ec2 describe-instance-types`, in place of the built-in table.
	InstanceTypes []byte

	// Limits.Values and Limits.ReplyBytes follow RequestBytes if they are zero.
	Limits validators.Limits
	// RequestBytes bounds one body or message. A review holds two versions of an object, and may be twice as long.
	RequestBytes int
	// InFlightRequests bounds the requests that are being answered.
	InFlightRequests int
	// InFlightBytes bounds each of these: large requests that are arriving, those that have arrived,
	// large replies that have not been read, and large reviews.
	InFlightBytes int
	// LargeRequests bounds the large requests that are worked on at once, and apart from them the large reviews.
	LargeRequests int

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

	// GRPCOptions, such as interceptors, are added to the gRPC server's own.
	GRPCOptions []grpc.ServerOption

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
	limits := validators.DefaultLimits()
	limits.Values, limits.ReplyBytes = 0, 0
	return Config{
		GRPCAddr: "127.0.0.1:9090",
		HTTPAddr: "127.0.0.1:8080",

		Limits:           limits,
		RequestBytes:     usualRequestBytes,
		InFlightRequests: 1024,
		InFlightBytes:    32 << 20,
		LargeRequests:    2,

		HeaderTimeout:   5 * time.Second,
		ReadTimeout:     15 * time.Second,
		WriteTimeout:    30 * time.Second,
		IdleTimeout:     2 * time.Minute,
		ConnectionAge:   5 * time.Minute,
		ShutdownDelay:   3 * time.Second,
		ShutdownTimeout: 20 * time.Second,

		Logger: slog.Default(),
	}
}

const usualRequestBytes = 4 << 20

// scaleLimits lets the one limit on bytes size the server: it sets the limits that follow from it.
func (c *Config) scaleLimits() {
	usual := validators.DefaultLimits()
	values := int(float64(usual.Values) * float64(max(c.RequestBytes, smallRequest)) / usualRequestBytes)
	c.Limits.Values = cmp.Or(c.Limits.Values, values)
	c.Limits.ReplyBytes = cmp.Or(c.Limits.ReplyBytes, max(usual.ReplyBytes, c.RequestBytes))
}

func (c *Config) newValidator() (*validators.Validator, error) {
	validator, err := validators.New(c.Limits).ForKubernetes(c.KubernetesVersion)
	if err != nil || c.InstanceTypes == nil {
		return validator, err
	}
	return validator.WithInstanceTypes(c.InstanceTypes)
}

// mostMessageBytes is the longest message that grpc-go reads. It refuses a longer one in its own words,
// so one that is only somewhat over the limit is read, to be refused with our details.
func (c *Config) mostMessageBytes() int { return 2 * c.RequestBytes }

func (c *Config) check() error {
	switch {
	case c.GRPCAddr == "" || c.HTTPAddr == "":
		return errors.New("each listener needs an address: HOST:PORT or unix:PATH")
	case (c.CertFile == "") != (c.KeyFile == ""):
		return errors.New("TLS needs both a certificate and its key")
	case c.ClientCAFile != "" && c.CertFile == "":
		return errors.New("client certificates need TLS: give a certificate and its key too")
	case min(c.RequestBytes, c.InFlightRequests, c.InFlightBytes, c.LargeRequests) <= 0:
		return errors.New("the limits on requests must be above 0")
	case c.InFlightBytes < c.RequestBytes:
		return errors.New("the limit on bytes in flight is below the limit on one request")
	case min(c.HeaderTimeout, c.ReadTimeout, c.WriteTimeout, c.IdleTimeout, c.ConnectionAge, c.ShutdownTimeout) <= 0:
		return errors.New("timeouts and the connection age must be above 0")
	}
	return nil
}
