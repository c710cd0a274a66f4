package main

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/validatord/validatord/server"
)

func TestExportersFollowTheSpecification(t *testing.T) {
	const endpoint = "http://127.0.0.1:1"
	for _, test := range []struct {
		exporter, endpoint, disabled string
		want                         []string
		warns                        bool
	}{
		{},
		{endpoint: endpoint, want: []string{"otlp"}},
		{endpoint: endpoint, disabled: "TRUE"},
		{exporter: "OTLP", want: []string{"otlp"}},
		{exporter: "NONE", endpoint: endpoint},
		{exporter: "otlp, Console,otlp,", want: []string{"console", "otlp"}},
		{exporter: "zipkin", warns: true},
		{exporter: "zipkin", endpoint: endpoint, want: []string{"otlp"}, warns: true},
	} {
		t.Setenv("OTEL_TRACES_EXPORTER", test.exporter)
		t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "")
		t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", test.endpoint)
		t.Setenv("OTEL_SDK_DISABLED", test.disabled)
		var log strings.Builder
		got := exporterNames(slog.New(slog.NewTextHandler(&log, nil)))
		if !slices.Equal(got, test.want) || (log.Len() > 0) != test.warns {
			t.Errorf("%+v: got %v, and logged %q", test, got, log.String())
		}
	}
}

func TestSpansReachACollectorByEachProtocol(t *testing.T) {
	type export struct{ contentType, body string }
	exports := make(chan export, 1)
	collector := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		exports <- export{r.Header.Get("Content-Type"), string(body)}
	}))
	collector.Config.Protocols = new(http.Protocols)
	collector.Config.Protocols.SetHTTP1(true)
	collector.Config.Protocols.SetUnencryptedHTTP2(true)
	collector.Start()
	defer collector.Close()

	t.Setenv("OTEL_SDK_DISABLED", "")
	t.Setenv("OTEL_TRACES_EXPORTER", "OTLP")
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", collector.URL)
	t.Setenv("OTEL_RESOURCE_ATTRIBUTES", "team=platform,")
	for protocol, want := range map[string]string{
		"": "application/x-protobuf", "pigeon": "application/x-protobuf",
		"HTTP/JSON": "application/json", "GRPC": "application/grpc",
	} {
		t.Setenv("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", protocol)
		config := server.Config{Logger: slog.New(slog.DiscardHandler)}
		flush, err := startTracing(t.Context(), &config)
		if err != nil {
			t.Fatal(protocol, err)
		}
		_, span := config.Tracer.Start(t.Context(), "call")
		span.End()
		flush()
		if got := <-exports; got.contentType != want || !strings.Contains(got.body, "platform") {
			t.Errorf("%q: got %q", protocol, got)
		}
	}
}
