package server_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/status"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/server"
)

const validateFile = "/v1/manifests:validate"

func paddedRequest(size int) *validatordv1.ValidateManifestsRequest {
	return &validatordv1.ValidateManifestsRequest{Manifests: padded(size)}
}

func padded(size int) []byte {
	file := append(cases.Base("NodePool"), '\n')
	return append(file, bytes.Repeat([]byte(" "), size-len(file))...)
}

// unsized hides a body's length, so that it is sent in chunks.
func unsized(body []byte) io.Reader { return io.MultiReader(bytes.NewReader(body)) }

func TestTheLimitOnOneRequest(t *testing.T) {
	const limit = 100 << 10
	r := start(t, func(c *server.Config) { c.RequestBytes = limit })
	for size, want := range map[int]int{limit: http.StatusOK, limit + 1: http.StatusRequestEntityTooLarge} {
		for _, body := range []io.Reader{bytes.NewReader(padded(size)), unsized(padded(size))} {
			if code, reply := r.send(t.Context(), "/v1/manifests:validate", body); code != want {
				t.Errorf("%d bytes as %T: %d %s", size, body, code, reply)
			}
		}
	}
	_, err := r.ValidateManifests(t.Context(), &validatordv1.ValidateManifestsRequest{Manifests: padded(limit)})
	if status.Code(err) != codes.ResourceExhausted || !strings.Contains(err.Error(), "102400 bytes") {
		t.Error(err)
	}
	quotas := slices.Repeat([]*kubev1.ResourceQuota{{}}, limit/4)
	_, err = r.ValidateJob(t.Context(), &validatordv1.ValidateJobRequest{Quotas: quotas})
	if status.Code(err) != codes.ResourceExhausted || !strings.Contains(err.Error(), "38400 values") {
		t.Error(err)
	}
}

func TestDenseRESTBodiesAreRefusedBeforeTheyAreDecoded(t *testing.T) {
	r := start(t, func(c *server.Config) { c.Limits.Values = 10_000 })
	for items, want := range map[int]int{1200: http.StatusOK, 1300: http.StatusRequestEntityTooLarge} {
		body := `{"dialect": 2, "node_selector_terms": [{}` + strings.Repeat(",{}", items) + "]}"
		if code, reply := r.send(t.Context(), "/v1/selectors:validate", strings.NewReader(body)); code != want {
			t.Errorf("%d items: %d %.200s", items, code, reply)
		}
	}
}

func TestGzipWorksAndIsBounded(t *testing.T) {
	r, compressed := start(t), grpc.UseCompressor(gzip.Name)
	for size, want := range map[int]codes.Code{
		1 << 10: codes.OK, 1 << 20: codes.OK, 5 << 20: codes.ResourceExhausted, 20 << 20: codes.ResourceExhausted,
	} {
		reply, err := r.ValidateManifests(t.Context(), paddedRequest(size), compressed)
		if status.Code(err) != want || err == nil && !reply.GetValid() {
			t.Errorf("%d bytes: %v %v", size, reply, err)
		}
	}
	if reply, err := r.ListRules(t.Context(), nil, compressed); len(reply.GetRules()) < 100 {
		t.Error(err)
	}
}

func TestAClientThatSendsAllBeforeItReadsSeesItsRefusal(t *testing.T) {
	const size = 40 << 20
	conn := start(t).stall(t, validateFile, size, size)
	if reply, _ := io.ReadAll(conn); !bytes.HasPrefix(reply, []byte("HTTP/1.1 413")) {
		t.Errorf("%s", reply)
	}
}

func TestASlowBodyTimesOut(t *testing.T) {
	r := start(t, func(c *server.Config) { c.ReadTimeout = 50 * time.Millisecond })
	if reply, _ := io.ReadAll(r.stall(t, validateFile, 1<<20, 0)); !bytes.Contains(reply, []byte("read timeout")) {
		t.Errorf("%s", reply)
	}
}

func TestAPanicIsRecoveredAndCounted(t *testing.T) {
	r := start(t, intercept(func(context.Context) { panic("hush") }))
	_, err := r.ValidateLabels(t.Context(), oneLabel)
	if status.Code(err) != codes.Internal || strings.Contains(err.Error(), "hush") {
		t.Error(err)
	}
	if r.metric(t, "validatord_panics_total") != 1 || r.metric(t, "validatord_in_flight_requests") != 0 {
		t.Error("the panic was not counted, or kept its place")
	}
}
