package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	"go.opentelemetry.io/otel/sdk/trace"

	"github.com/validatord/validatord/server"
)

const flushTimeout = 3 * time.Second

// startTracing gives the server a tracer if OpenTelemetry's variables ask for one. flush sends what is left.
func startTracing(ctx context.Context, config *server.Config) (flush func(), err error) {
	exporter, err := newExporter(ctx)
	if exporter == nil || err != nil {
		return func() {}, err
	}
	service, err := resource.New(ctx, resource.WithTelemetrySDK(),
		resource.WithAttributes(attribute.String("service.name", "validatord"), attribute.String("service.version", config.Version)),
		resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { config.Logger.Warn("tracing failed", "error", err) }))
	provider := trace.NewTracerProvider(trace.WithBatcher(exporter), trace.WithResource(service))
	config.Tracer = provider.Tracer("github.com/validatord/validatord/server")
	return func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
		defer cancel()
		if err := provider.Shutdown(ctx); err != nil {
			otel.Handle(err)
		}
	}, nil
}

// newExporter returns nil if tracing is not asked for.
func newExporter(ctx context.Context) (exporter trace.SpanExporter, err error) {
	otlp := func(name string) string {
		return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
	}
	switch kind, protocol := os.Getenv("OTEL_TRACES_EXPORTER"), otlp("PROTOCOL"); {
	case strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true"), kind == "none", kind == "" && otlp("ENDPOINT") == "":
	case kind != "" && kind != "otlp":
		err = fmt.Errorf("OTEL_TRACES_EXPORTER is %q; write otlp or none", kind)
	case protocol == "grpc":
		exporter, err = otlptracegrpc.New(ctx)
	case protocol == "" || protocol == "http/protobuf":
		exporter, err = otlptracehttp.New(ctx)
	default:
		err = fmt.Errorf("the OTLP protocol is %q; write grpc or http/protobuf", protocol)
	}
	return exporter, err
}
