package server_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	reflectionv1 "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/server"
)

func TestBadRequestsOverRESTNameTheField(t *testing.T) {
	r := start(t)
	for _, test := range []struct{ path, body, want string }{
		{"labels:validate", ``, "there is nothing to check: the body is empty"},
		{"labels:validate", `{"lables": {}}`, `lables: unknown field "lables"`},
		{"labels:validate", "{\"labels\": {\"é\": \"b\",\n \"zone\": null}}", "labels.zone: "},
		{"labels:validate", `{"labels": {"a": 1}}`, "labels.a: "},
		{"labels:validate", `{"dialect": "KUBERNETES"}`, "dialect: "},
		{"labels:validate", `{"labels": `, "the body cannot be read as JSON"},
		{"labels:validate", `a=b`, "the body is not JSON at line 1, column 1"},
		{"labels:validate", "{\"text\": \"\xff\"}", "the body is not JSON, since it is not UTF-8"},
		{"labels:validate", `{} {}`, "the body goes on after its JSON value ends"},
		{"labels:validate", `[]`, "write an object"},
		{"labels:validate", `{"labels": {"a": "b", "a": "c"}}`, "labels.a: this is given more than once"},
		{"labels:validate", `{"rejectReserved": true, "reject_reserved": true}`, "reject_reserved: this is given"},
		{"labels:validate", `{"disable": "ray"}`, "disable: write a list"},
		{"labels:validate", `{"disable": ["ray", 1]}`, "disable.1: write a string"},
		{"selectors:validate", `{"bundle_count": 1.5}`, "bundle_count: write a whole number"},
		{"selectors:validate", `{"fallback_strategy": [{"a": 1, "a": 2}]}`, "fallback_strategy.0: the value repeats"},
		{"selectors:validate", `{"fallback_strategy": ` + strings.Repeat("[", 400), "the body is over the limit on"},
		{"selectors:match", `{"nodes": [{}, {"labels": {"a": []}}]}`, "nodes.1.labels.a: write a string"},
		{"labels:validate?dialect=DIALECT_KUBERNETES", `{}`, "dialect: this route has no such query parameter"},
		{"selectors:validate", `{"label_selector": {"zone": null}}`, "label_selector.zone: "},
		{"jobs:validate", `{}`, "job: there is nothing to check"},
		{"jobs:validate", `{"mpiJob": {}, "spark_application": {}}`, "job: more than one is given"},
		{"jobs:validate", `{"mpiJob": {}, "manifest": {}}`, "job: more than one is given"},
		{"jobs:validate", `{"mpiJob": {}, "quota": []}`, "quota: unknown field"},
		{"jobs:validate", `{"mpiJob": {}, "previousSparkApplication": {}}`, "previous: "},
		{"manifests:validate", ``, "manifests: there is nothing to check"},
		{"manifests:validate?strict=1", `a: b`, "strict: this route has no such query parameter"},
		{"manifests:validate?disable=sprak", `a: b`, "disable: no rule is or starts with"},
		{"manifests:validate?unknownFields=maybe", `a: b`, "parsing field \"unknown_fields\""},
		{"batch:validate", `{"item": []}`, "item: unknown field"},
		{"admission", `{}`, "apiVersion: "},
	} {
		code, text := r.send(t.Context(), "/v1/"+test.path, strings.NewReader(test.body))
		var failure struct{ Message string }
		if json.Unmarshal([]byte(text), &failure) != nil || code != http.StatusBadRequest ||
			!strings.HasPrefix(failure.Message, test.want) {
			t.Errorf("%s %s: got %d %s, want %s", test.path, test.body, code, text, test.want)
		}
	}
}

func TestABadRequestOverGRPCHasDetails(t *testing.T) {
	_, err := start(t).ValidateJob(t.Context(), new(validatordv1.ValidateJobRequest))
	failure := status.Convert(err)
	if detail, _ := failure.Details()[0].(*errdetails.BadRequest); failure.Code() != codes.InvalidArgument ||
		detail.GetFieldViolations()[0].GetField() != "job" {
		t.Error(failure)
	}
}

func TestOptionsOverREST(t *testing.T) {
	r, job := start(t), cases.Patched("SparkApplication", "spec: {extra: 1, driver: {memory: 1Gi}}")
	if reply := r.post(
		t,
		"/v1/manifests:validate?unknown_fields=UNKNOWN_FIELDS_IGNORE&disable=pod&disable=spark.memory",
		job,
	); bytes.Contains(
		reply,
		[]byte("rule"),
	) {
		t.Errorf("%s", reply)
	}
	body := `{"sparkApplication": ` + string(
		cases.Base("SparkApplication"),
	) + `, "quotas": [{"spec": {"hard": {"pods": 4}}}]}`
	if reply := r.post(t, "/v1/jobs:validate", []byte(body)); !bytes.Contains(reply, []byte("quota.exceeded")) {
		t.Errorf("%s", reply)
	}
}

func TestOneBadItemFailsNothingElse(t *testing.T) {
	r, reply := start(t), new(validatordv1.ValidateBatchResponse)
	body := `{"items": [{"id": "a", "labels": {"labels": {"a": "b"}}},
		{"id": "b", "labels": {"labels": {"a": null}}}, {"id": "c"},
		{"id": "d", "provisioning": {"nodePool": ` + string(
		cases.Patched("NodePool", "spec: {wieght: 1}"),
	) + `}}]}`
	if err := protojson.Unmarshal(r.post(t, "/v1/batch:validate", []byte(body)), reply); err != nil {
		t.Fatal(err)
	}
	o := reply.GetOutcomes()
	if reply.GetValid() || !o[0].GetLabels().GetValid() || o[1].GetId() != "b" ||
		!strings.HasPrefix(o[1].GetStatus().GetMessage(), "labels.labels.a: ") ||
		o[2].GetStatus().GetCode() != int32(codes.InvalidArgument) ||
		o[3].GetProvisioning().GetViolations()[0].GetSuggestion() != "weight" {
		t.Error(reply)
	}
}

func TestStream(t *testing.T) {
	stream, err := start(t).ValidateStream(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, id := range []string{"first", "second"} {
		items := []*validatordv1.Item{{Id: "empty"}, {Id: id, Request: &validatordv1.Item_Labels{Labels: oneLabel}}}
		sendErr := stream.Send(&validatordv1.ValidateStreamRequest{Items: items})
		reply, err := stream.Recv()
		if o := reply.GetOutcomes(); errors.Join(sendErr, err) != nil || o[0].GetStatus() == nil ||
			o[1].GetId() != id ||
			!o[1].GetLabels().GetValid() {
			t.Fatal(reply, sendErr, err)
		}
	}
	closeErr := stream.CloseSend()
	if _, err := stream.Recv(); closeErr != nil || !errors.Is(err, io.EOF) {
		t.Error(closeErr, err)
	}
}

func TestHealthReflectionAndPlainRoutes(t *testing.T) {
	r := start(t)
	for path, want := range map[string]int{
		"/healthz": 200, "/readyz": 200, "/openapi.json": 200, "/v1/rules?prefix=ray": 200,
		"/v1/labels:validate": 405, "/debug/pprof/": 404,
	} {
		if code, _ := r.send(t.Context(), path, nil); code != want {
			t.Errorf("%s: %d", path, code)
		}
	}
	if health, err := healthv1.NewHealthClient(
		r.conn,
	).Check(
		t.Context(),
		nil,
	); health.GetStatus() != healthv1.HealthCheckResponse_SERVING {
		t.Error(health, err)
	}
	stream, err := reflectionv1.NewServerReflectionClient(r.conn).ServerReflectionInfo(t.Context())
	if err == nil {
		err = stream.Send(&reflectionv1.ServerReflectionRequest{
			MessageRequest: &reflectionv1.ServerReflectionRequest_FileContainingSymbol{
				FileContainingSymbol: "validatord.v1.ValidatorService",
			},
		})
	}
	if files, recvErr := stream.Recv(); len(files.GetFileDescriptorResponse().GetFileDescriptorProto()) < 10 {
		t.Error(files, err, recvErr)
	}
}

func TestMetricsCountBothProtocolsAlike(t *testing.T) {
	r, job := start(t), cases.Patched("SparkApplication", "spec: {driver: {memory: 4Gi}}")
	file := cases.Stream(job, []byte("{apiVersion: v1, kind: Hush}"))
	r.post(t, "/v1/manifests:validate", file)
	r.send(t.Context(), "/v1/manifests:validate", strings.NewReader(""))
	_, _ = r.ValidateManifests(t.Context(), &validatordv1.ValidateManifestsRequest{Manifests: file})
	_, _ = r.ValidateManifests(t.Context(), new(validatordv1.ValidateManifestsRequest))
	const method = `grpc_method="ValidateManifests",grpc_service="validatord.v1.ValidatorService",grpc_type="unary"}`
	for series, want := range map[string]float64{
		`grpc_server_started_total{` + method:                                                   4,
		`grpc_server_handled_total{grpc_code="OK",` + method:                                    2,
		`grpc_server_handled_total{grpc_code="InvalidArgument",` + method:                       2,
		`grpc_server_msg_sent_total{` + method:                                                  2,
		`validatord_request_duration_seconds_count{method="ValidateManifests",protocol="http"}`: 2,
		`validatord_verdicts_total{kind="SparkApplication",verdict="invalid"}`:                  2,
		`validatord_verdicts_total{kind="Other",verdict="skipped"}`:                             2,
		`validatord_violations_total{rule="spark.memory.format",severity="error"}`:              2,
		`validatord_in_flight_requests`:                                                         0,
	} {
		eventually(t, series, func() bool { return r.metric(t, series) == want })
	}
}

func TestLogsAndTracesNameTheCallAndHoldNoContent(t *testing.T) {
	var log bytes.Buffer
	spans := tracetest.NewSpanRecorder()
	r := start(t, func(c *server.Config) {
		c.Logger = slog.New(slog.NewJSONHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
		c.Tracer = sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans)).Tracer("test")
	})
	const trace = "0af7651916cd43dd8448eb211c80319c"
	ctx := metadata.AppendToOutgoingContext(
		t.Context(),
		"x-request-id",
		"mine",
		"traceparent",
		"00-"+trace+"-b7ad6b7169203331-01",
	)
	_, _ = r.ValidateLabels(ctx, &validatordv1.ValidateLabelsRequest{Disable: []string{"hush"}})
	r.send(t.Context(), "/v1/labels:validate", strings.NewReader(`{"hush": 1}`))
	r.post(t, "/v1/manifests:validate", []byte("{apiVersion: v1, kind: hush}"))
	r.stop()
	if text := log.String(); !strings.Contains(text, `"request_id":"mine"`) || !strings.Contains(text, trace) ||
		strings.Contains(text, "hush") {
		t.Error(text)
	}
	if ended := spans.Ended(); len(ended) != 3 ||
		!slices.ContainsFunc(
			ended,
			func(s sdktrace.ReadOnlySpan) bool { return s.Parent().TraceID().String() == trace },
		) {
		t.Error(ended)
	}
}
