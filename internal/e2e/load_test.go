//go:build e2e

package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/gen/validatord/v1/rpc"
	"github.com/validatord/validatord/internal/cases"
)

const validateFile = "/v1/manifests:validate"

func (p process) dial(t *testing.T) rpc.ValidatorServiceClient {
	t.Helper()
	conn, err := grpc.NewClient(p.GRPC, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return rpc.NewValidatorServiceClient(conn)
}

func TestSIGTERMFailsNoAcceptedCall(t *testing.T) {
	const delay = 300 * time.Millisecond
	p, file := serve(t, "--shutdown-delay="+delay.String(), "--log-level=debug"), cases.Base("MPIJob")
	service := p.dial(t)
	var answered atomic.Int64
	var clients sync.WaitGroup
	var closing atomic.Pointer[time.Time]
	// Each client calls until the port is closed.
	until := func(call func() error) {
		clients.Go(func() {
			err := call()
			for ; err == nil; err = call() {
				answered.Add(1)
			}
			if at := closing.Load(); at == nil || time.Now().Before(*at) {
				t.Error(err)
			}
		})
	}
	for range 4 {
		until(func() error {
			_, err := service.ValidateManifests(t.Context(), &validatordv1.ValidateManifestsRequest{Manifests: file})
			return err
		})
		until(func() error {
			code, reply, err := p.send(t.Context(), http.MethodPost, validateFile, file)
			if err == nil && code != http.StatusOK {
				err = errors.New(reply)
			}
			return err
		})
	}
	eventually(t, "there is load", func() bool { return answered.Load() > 1000 })
	closing.Store(new(time.Now().Add(delay)))
	p.stop(t)
	clients.Wait()
	if accepted := strings.Count(p.log(), `"msg":"call"`); accepted != int(answered.Load()) {
		t.Errorf("the server took %d calls, and its clients got %d answers", accepted, answered.Load())
	}
}

func repeat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestHostileInputIsRefusedInBoundedMemory(t *testing.T) {
	const head = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: a}\n"
	aliases := "a0: &a0 [x, x]\n"
	for i := range 40 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	taints := "spec: {template: {spec: {taints: [" + repeat(50_000, "{key: k%d, effect: NoSchedule},") + "{key: k7, effect: NoSchedule}]}}}"
	amounts := "containers: [{name: a, image: a, resources: {requests: {cpu: '1e999999999'}, limits: {cpu: '1e-999999999'}}}]"
	p := serve(t)
	for _, test := range []struct {
		name, path string
		body       []byte
		want       string
	}{
		{"a 40 MiB body", validateFile, make([]byte, 40<<20), "over the limit of 4194304 bytes"},
		{"brackets in YAML", validateFile, bytes.Repeat([]byte("["), 200_000), "manifest.limit"},
		{"brackets in JSON", validateFile, []byte(`{"a":` + strings.Repeat("[", 200_000)), "manifest.limit"},
		{"brackets in a request", "/v1/selectors:validate", []byte(`{"fallback_strategy":` + strings.Repeat("[", 200_000)), "recursion depth"},
		{"nested aliases", validateFile, []byte(head + aliases), "manifest.limit"},
		{"unknown fields", validateFile, []byte(head + "spec:\n" + repeat(100_000, "  weight%d: 1\n")), "schema.unknown-field"},
		{"taints", validateFile, cases.YAML(cases.Patched("NodePool", taints)), "karpenter.taint.duplicate"},
		{"a long prefix", "/v1/labels:validate", []byte(`{"labels": {"` + strings.Repeat("a.", 120) + `!/x": ""}}`), "ray.label.key"},
		{"extreme quantities", validateFile, cases.Patched("PodSpec", amounts), "pod.resources.limit"},
		{"many list items", validateFile, cases.Patched("PodSpec", "containers: ["+strings.Repeat("{},", 100_000)+"]"), "manifest.limit"},
		{"a wide List", validateFile, []byte("{" + repeat(100_000, `"k%d": 1,`) + `"kind": "List", "items": [` + strings.Repeat("{},", 15_000) + "{}]}"), "manifest.kind"},
		{"many documents", validateFile, bytes.Repeat([]byte("a\n---\n"), 600_000), "limit of 20000 documents"},
	} {
		start := time.Now()
		_, reply, err := p.send(t.Context(), http.MethodPost, test.path, test.body)
		if !strings.Contains(reply, test.want) {
			t.Errorf("%s: %.300s %v", test.name, reply, err)
		}
		t.Log(test.name, time.Since(start))
	}
	p.expectPeakUnder(t, 400)
}

func TestAFloodOfLargeRequestsIsShed(t *testing.T) {
	job := append(cases.YAML(cases.Base("MPIJob")), "---\n"...)
	file := bytes.Repeat(job, (4<<20-16)/len(job))
	p := serve(t)
	for _, protocol := range []string{"REST", "gRPC"} {
		var answered, shed atomic.Int64
		var clients sync.WaitGroup
		for range 200 {
			service := p.dial(t)
			clients.Go(func() {
				var err error
				code := 0
				if protocol == "REST" {
					code, _, err = p.send(t.Context(), http.MethodPost, validateFile, file)
				} else {
					_, err = service.ValidateManifests(t.Context(), &validatordv1.ValidateManifestsRequest{Manifests: file})
				}
				switch {
				case code == http.StatusTooManyRequests || status.Code(err) == codes.ResourceExhausted:
					shed.Add(1)
				case err == nil && (code == 0 || code == http.StatusOK):
					answered.Add(1)
				default:
					t.Error(protocol, code, err)
				}
			})
		}
		if clients.Wait(); answered.Load() == 0 || shed.Load() == 0 {
			t.Errorf("%s: %d answered, %d shed", protocol, answered.Load(), shed.Load())
		}
	}
	p.expectPeakUnder(t, 256)
}
