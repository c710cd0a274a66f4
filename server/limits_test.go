package server_test

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/server"
)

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
	_, err = r.ValidateJob(t.Context(), &validatordv1.ValidateJobRequest{Quotas: slices.Repeat([]*kubev1.ResourceQuota{{}}, limit/4)})
	if status.Code(err) != codes.ResourceExhausted || !strings.Contains(err.Error(), "nested messages") {
		t.Error(err)
	}
}

// stall sends the headers of a large request, and no body.
func (r running) stall(t *testing.T, size int) net.Conn {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", r.HTTPAddr().String())
	if err == nil {
		t.Cleanup(func() { _ = conn.Close() })
		_, err = fmt.Fprintf(conn, "POST /v1/manifests:validate HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n", size)
	}
	if err != nil {
		t.Fatal(err)
	}
	return conn
}

func TestLargeRequestsAreShedAndSmallOnesStillAnswered(t *testing.T) {
	const size = 100 << 10
	r := start(t, func(c *server.Config) { c.RequestBytes, c.InFlightBytes = 2*size, 2*size })
	slow := r.stall(t, 2*size)
	eventually(t, "the slow request holds its room", func() bool { return r.metric(t, "validatord_in_flight_bytes") == 2*size })

	large := &validatordv1.ValidateManifestsRequest{Manifests: padded(size)}
	if _, err := r.ValidateManifests(t.Context(), large); status.Code(err) != codes.ResourceExhausted {
		t.Error(err)
	}
	if code, _ := r.send(t.Context(), "/v1/manifests:validate", bytes.NewReader(padded(size))); code != http.StatusTooManyRequests {
		t.Error(code)
	}
	if _, err := r.ValidateLabels(t.Context(), oneLabel); err != nil || r.metric(t, "validatord_shed_total") != 2 {
		t.Error(err, r.metric(t, "validatord_shed_total"))
	}

	_ = slow.Close()
	eventually(t, "the room is given back", func() bool { return r.metric(t, "validatord_in_flight_bytes") == 0 })
	if _, err := r.ValidateManifests(t.Context(), large); err != nil {
		t.Error(err)
	}
}

func TestAClientThatSendsAllBeforeItReadsSeesItsRefusal(t *testing.T) {
	const size = 40 << 20
	conn := start(t).stall(t, size)
	_, err := conn.Write(make([]byte, size))
	if reply, _ := io.ReadAll(conn); err != nil || !bytes.HasPrefix(reply, []byte("HTTP/1.1 413")) {
		t.Errorf("%v: %s", err, reply)
	}
}

func TestASlowBodyTimesOut(t *testing.T) {
	r := start(t, func(c *server.Config) { c.ReadTimeout = 50 * time.Millisecond })
	if reply, _ := io.ReadAll(r.stall(t, 1<<20)); !bytes.Contains(reply, []byte("read timeout")) {
		t.Errorf("%s", reply)
	}
}

func TestRequestsPastTheCountAreShed(t *testing.T) {
	entered, leave := make(chan struct{}), make(chan struct{})
	r := start(t, func(c *server.Config) {
		c.InFlightRequests, c.Quotas = 1, quotaSource(func() []*kubev1.ResourceQuota {
			close(entered)
			<-leave
			return nil
		})
	})
	done := make(chan int)
	go func() {
		code, _ := r.send(t.Context(), "/v1/admission", bytes.NewReader(review("CREATE", cases.Base("MPIJob"), nil)))
		done <- code
	}()
	<-entered
	_, err := r.ValidateLabels(t.Context(), oneLabel)
	close(leave)
	if code := <-done; code != http.StatusOK || status.Code(err) != codes.ResourceExhausted {
		t.Error(code, err)
	}
}

func TestAPanicIsRecoveredAndCounted(t *testing.T) {
	r := start(t, func(c *server.Config) { c.Quotas = quotaSource(func() []*kubev1.ResourceQuota { panic("hush") }) })
	code, reply := r.send(t.Context(), "/v1/admission", bytes.NewReader(review("CREATE", cases.Base("MPIJob"), nil)))
	if code != http.StatusInternalServerError || strings.Contains(reply, "hush") ||
		r.metric(t, "validatord_panics_total") != 1 || r.metric(t, "validatord_in_flight_requests") != 0 {
		t.Error(code, reply)
	}
}
