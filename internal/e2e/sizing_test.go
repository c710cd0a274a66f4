//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
)

// container is what a Deployment says of validatord's settings and memory.
type container struct {
	Args      []string
	Env       []struct{ Name, Value string }
	Resources struct {
		Limits struct{ Memory resource.Quantity }
	}
}

func firstContainer(t *testing.T, deployment string) container {
	t.Helper()
	var read struct {
		Spec struct {
			Template struct {
				Spec struct{ InitContainers, Containers []container }
			}
		}
	}
	if err := yaml.Unmarshal([]byte(deployment), &read); err != nil {
		t.Fatal(err)
	}
	pod := read.Spec.Template.Spec
	return append(pod.InitContainers, pod.Containers...)[0]
}

// start runs the container's settings, but on loopback.
func (c container) start(t *testing.T) process {
	t.Helper()
	for _, variable := range c.Env {
		t.Setenv(variable.Name, variable.Value)
	}
	isReplaced := func(arg string) bool { return arg == "serve" || strings.Contains(arg, "-addr=") }
	return serve(t, slices.DeleteFunc(slices.Clone(c.Args), isReplaced)...)
}

func TestTheChartsMemoryLimitHolds(t *testing.T) {
	rendered := must(t, nil, "helm", "template", "deploy/helm/validatord", "--show-only", "templates/deployment.yaml")
	expectToHold(t, firstContainer(t, rendered), 4<<20)
}

func TestTheSidecarsMemoryLimitHolds(t *testing.T) {
	sidecar, err := os.ReadFile("deploy/sidecar.yaml")
	if err != nil {
		t.Fatal(err)
	}
	expectToHold(t, firstContainer(t, string(sidecar)), 256<<10)
}

// expectToHold puts each load on a new server. size is the longest request that the container's settings allow.
func expectToHold(t *testing.T, c container, size int) {
	t.Helper()
	for name, loads := range map[string][]load{
		"costly requests":        {costlyCalls},
		"stalled uploads":        {stalledUploads},
		"unread replies":         {unreadReplies},
		"all, and large reviews": {costlyCalls, stalledUploads, unreadReplies, largeReviews},
	} {
		t.Run(name, func(t *testing.T) {
			// Waits are wall time, which anything else on the machine can stretch. So a slow run gets a second one.
			slow := runLoads(t, c, loads, size)
			if slow != nil {
				t.Log(slow)
				slow = runLoads(t, c, loads, size)
			}
			if slow != nil {
				t.Error(slow)
			}
		})
	}
}

// runLoads checks a new server's replies and memory. It returns an error if the server was slow to answer or to rest.
func runLoads(t *testing.T, c container, loads []load, size int) error {
	t.Helper()
	p := c.start(t)
	ctx, leave := context.WithCancel(t.Context())
	var running sync.WaitGroup
	for _, load := range loads {
		for _, call := range load(t, p, size) {
			running.Go(func() { keepCalling(ctx, t, call) })
		}
	}
	late := p.answersQuickly(t, 8*time.Second)
	leave()
	running.Wait()
	busy := p.restsSoon(t)
	p.expectPeakUnder(t, c.Resources.Limits.Memory.Value())
	return errors.Join(late, busy)
}

func keepCalling(ctx context.Context, t *testing.T, call caller) {
	t.Helper()
	for ctx.Err() == nil {
		err := call(ctx)
		code := status.Code(err)
		if ctx.Err() == nil && code != codes.OK && code != codes.Unavailable && code != codes.ResourceExhausted {
			t.Error(err)
			return
		}
		// So that shed callers leave the server a share of the cores.
		time.Sleep(250 * time.Millisecond)
	}
}

func (p process) answersQuickly(t *testing.T, period time.Duration) error {
	t.Helper()
	service := p.dial(t)
	labels := &validatordv1.ValidateLabelsRequest{Labels: map[string]string{"a": "b"}}
	calls := map[string]caller{
		"a REST call": p.overREST(validateFile, string(cases.Base("MPIJob"))),
		"a review":    p.overREST("/v1/admission", reviewOf(cases.Base("Pod"))),
		"a gRPC call": func(ctx context.Context) error {
			_, err := service.ValidateLabels(ctx, labels)
			return err
		},
		"/readyz": func(ctx context.Context) error {
			_, _, err := p.send(ctx, http.MethodGet, "/readyz", nil)
			return err
		},
	}
	var slowest time.Duration
	var late []error
	for end := time.Now().Add(period); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
		for name, call := range calls {
			start := time.Now()
			err := call(t.Context())
			took := time.Since(start)
			if err != nil {
				t.Errorf("%s failed: %v", name, err)
			}
			if took > time.Second {
				late = append(late, fmt.Errorf("%s took %s", name, took))
			}
			slowest = max(slowest, took)
		}
	}
	t.Log("the slowest small call took", slowest)
	return errors.Join(late...)
}

func (p process) restsSoon(t *testing.T) error {
	t.Helper()
	time.Sleep(time.Second)
	before := p.cpu(t)
	time.Sleep(500 * time.Millisecond)
	if busy := p.cpu(t) - before; busy > 50*time.Millisecond {
		return fmt.Errorf("a second after its callers left, the server used %s more", busy)
	}
	return nil
}

func reviewOf(pod []byte) string {
	return `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "a", ` +
		`"operation": "CREATE", "kind": {"version": "v1", "kind": "Pod"}, "object": ` + string(pod) + "}}"
}

// load returns callers that each send requests of up to the given size.
type load func(t *testing.T, p process, size int) []caller

const callers = 50

func costlyCalls(t *testing.T, p process, size int) []caller {
	t.Helper()
	sorts := []caller{emptyContainers(p.dial(t), size/65), emptyContainers(p.dial(t), 2000)}
	for _, request := range costlyRequests(size) {
		sorts = append(sorts, p.overREST(request.path, request.body))
		if request.path == validateFile {
			sorts = append(sorts, overGRPC(p.dial(t), request.body))
		}
	}
	return slices.Repeat(sorts, callers)[:callers]
}

// largeReviews are never shed.
func largeReviews(t *testing.T, p process, size int) []caller {
	t.Helper()
	pod := cases.Patched("Pod", "spec: {containers: ["+numbered(size/100, "{name: c#, image: a},")+"]}")
	review := p.overREST("/v1/admission", reviewOf(pod))
	return slices.Repeat([]caller{func(ctx context.Context) error {
		if err := review(ctx); err != nil {
			return fmt.Errorf("a review was not answered: %s", status.Convert(err).Message())
		}
		return nil
	}}, 40)
}

// stallingConn drops all that is written to it after its first bytes.
type stallingConn struct {
	net.Conn
	left int
}

func (c *stallingConn) Write(data []byte) (int, error) {
	length, err := c.Conn.Write(data[:min(len(data), c.left)])
	c.left -= length
	return len(data), err
}

// sendAndWait writes a text to the HTTP port, reads nothing, and keeps the connection open.
func (p process) sendAndWait(text string) caller {
	return func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", p.HTTP)
		if err != nil {
			return err
		}
		context.AfterFunc(ctx, func() { _ = conn.Close() })
		// The server may refuse the text before its end.
		_, _ = io.WriteString(conn, text)
		<-ctx.Done()
		return nil
	}
}

func head(length int) string {
	return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n", validateFile, length)
}

func stalledUploads(t *testing.T, p process, size int) []caller {
	t.Helper()
	body := fill(" ", size)
	stall := grpc.WithContextDialer(func(ctx context.Context, addr string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
		return &stallingConn{conn, size * 9 / 10}, err
	})
	all := slices.Repeat([]caller{p.sendAndWait(head(size)), p.sendAndWait(head(size) + body)}, callers)
	for range callers {
		all = append(all, overGRPC(p.dial(t, stall), body))
	}
	return all
}

func unreadReplies(t *testing.T, p process, size int) []caller {
	t.Helper()
	// Each document draws a hundred times its length.
	file := fill("{apiVersion: v1, kind: Pod, a: 1}\n---\n", min(size/4, 256<<10))
	all := slices.Repeat([]caller{p.sendAndWait(head(len(file)) + file)}, callers)
	items := []*validatordv1.Item{{Request: &validatordv1.Item_Manifests{
		Manifests: &validatordv1.ValidateManifestsRequest{Manifests: []byte(file)},
	}}}
	for range callers {
		service := p.dial(t, grpc.WithStaticStreamWindowSize(64<<10))
		all = append(all, func(ctx context.Context) error {
			stream, err := service.ValidateStream(ctx)
			if err == nil {
				// A refusal shows only to one who reads.
				_ = stream.Send(&validatordv1.ValidateStreamRequest{Items: items})
			}
			return err
		})
	}
	return all
}
