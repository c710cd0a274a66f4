package main

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/exporters/stdout/stdouttrace"
	"go.opentelemetry.io/otel/sdk/resource"
	"go.opentelemetry.io/otel/sdk/trace"

	"github.com/validatord/validatord/server"
)

// OpenTelemetry's specification has its variables read in any case, and a value that is not understood logged and
// passed over. Its package autoexport does neither, and would bring in the exporters of metrics and logs.

const flushTimeout = 3 * time.Second

// startTracing gives the server a tracer if OpenTelemetry's variables ask for one. flush sends what is left.
func startTracing(ctx context.Context, config *server.Config) (flush func(), err error) {
	logger := config.Logger
	names := exporterNames(logger)
	if len(names) == 0 {
		return func() {}, nil
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { logger.Warn("tracing failed", "error", err) }))
	options := []trace.TracerProviderOption{trace.WithResource(describeService(ctx, config))}
	for _, name := range names {
		exporter, err := newExporter(ctx, name, logger)
		if err != nil {
			return nil, err
		}
		options = append(options, trace.WithBatcher(exporter))
	}
	provider := trace.NewTracerProvider(options...)
	config.Tracer = provider.Tracer("github.com/validatord/validatord/server")
	return func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
		defer cancel()
		if err := provider.Shutdown(ctx); err != nil {
			otel.Handle(err)
		}
	}, nil
}

func describeService(ctx context.Context, config *server.Config) *resource.Resource {
	name, version := attribute.String("service.name", "validatord"), attribute.String("service.version", config.Version)
	// With an error, the resource still has each attribute that could be read.
	service, err := resource.New(ctx,
		resource.WithTelemetrySDK(), resource.WithAttributes(name, version), resource.WithFromEnv())
	if err != nil {
		config.Logger.WarnContext(ctx, "OTEL_RESOURCE_ATTRIBUTES has an item that is not key=value; it is passed over")
	}
	return service
}

// exporterNames returns none if tracing is not asked for.
func exporterNames(logger *slog.Logger) []string {
	if normalizeSetting(os.Getenv("OTEL_SDK_DISABLED")) == "true" {
		return nil
	}
	var names []string
	for name := range strings.SplitSeq(os.Getenv("OTEL_TRACES_EXPORTER"), ",") {
		name = normalizeSetting(name)
		switch name {
		case "":
		case "none":
			return nil
		case "otlp", "console":
			names = append(names, name)
		default:
			logger.Warn("OTEL_TRACES_EXPORTER names an exporter that is not otlp, console or none; it is passed over")
		}
	}
	if len(names) == 0 && otlpVariable("ENDPOINT") != "" {
		return []string{"otlp"}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func newExporter(ctx context.Context, name string, logger *slog.Logger) (trace.SpanExporter, error) {
	if name == "console" {
		return stdouttrace.New()
	}
	switch normalizeSetting(otlpVariable("PROTOCOL")) {
	case "grpc":
		return otlptracegrpc.New(ctx)
	case "http/json":
		return otlptracehttp.New(ctx, otlptracehttp.WithEncoding(otlptracehttp.EncodingJSON))
	case "", "http/protobuf":
	default:
		logger.WarnContext(ctx, "the OTLP protocol is not grpc, http/protobuf or http/json; http/protobuf is used")
	}
	return otlptracehttp.New(ctx, otlptracehttp.WithEncoding(otlptracehttp.EncodingProtobuf))
}

// otlpVariable prefers the variable for traces to the one for all signals.
func otlpVariable(name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}

func normalizeSetting(value string) string { return strings.ToLower(strings.TrimSpace(value)) }
