//go:build e2e

package e2e

import (
	"errors"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/status"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/gen/validatord/v1/rpc"
	"github.com/validatord/validatord/internal/cases"
)

const validateFile = "/v1/manifests:validate"

func (p process) dial(t *testing.T, options ...grpc.DialOption) rpc.ValidatorServiceClient {
	t.Helper()
	options = append(options, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	conn, err := grpc.NewClient(p.GRPC, options...)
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

func TestAFloodOfLargeRequestsIsShed(t *testing.T) {
	file := fill(string(cases.YAML(cases.Base("MPIJob")))+"---\n", 4<<20)
	p := serve(t)
	shared := p.dial(t)
	for name, next := range map[string]func() caller{
		"REST":                     func() caller { return p.overREST(validateFile, file) },
		"gRPC":                     func() caller { return overGRPC(p.dial(t), file) },
		"gRPC on one connection":   func() caller { return overGRPC(shared, file) },
		"gRPC, compressed by gzip": func() caller { return overGRPC(shared, file, grpc.UseCompressor(gzip.Name)) },
	} {
		var answered, shed atomic.Int64
		var clients sync.WaitGroup
		for range 200 {
			call := next()
			clients.Go(func() {
				switch err := call(t.Context()); status.Code(err) {
				case codes.OK:
					answered.Add(1)
				case codes.Unavailable:
					shed.Add(1)
				default:
					t.Error(name, err)
				}
			})
		}
		clients.Wait()
		if answered.Load() == 0 || shed.Load() == 0 {
			t.Errorf("%s: %d answered, %d shed", name, answered.Load(), shed.Load())
		}
		t.Logf("%s: %d answered, %d MiB", name, answered.Load(), p.peak(t)>>20)
	}
	p.expectPeakUnder(t, 400<<20)
}
