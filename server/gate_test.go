package server_test

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/server"
)

const (
	// large is over the size at which a request needs room and a turn.
	large = 100 << 10

	bytesInFlight = "validatord_in_flight_bytes"
)

// stall sends the headers of a request, and only a part of its body.
func (r running) stall(t *testing.T, path string, size, sent int) net.Conn {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", r.HTTPAddr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	const head = "POST %s HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n%s"
	if _, err := fmt.Fprintf(conn, head, path, size, strings.Repeat(" ", sent)); err != nil {
		t.Fatal(err)
	}
	return conn
}

func (r running) awaitMetric(t *testing.T, series string, least float64) {
	t.Helper()
	eventually(t, series+" rises", func() bool { return r.metric(t, series) >= least })
}

func (r running) awaitEmptyGate(t *testing.T) {
	t.Helper()
	eventually(t, "all room is given back", func() bool {
		return r.metric(t, bytesInFlight) == 0 && r.metric(t, "validatord_in_flight_requests") == 0
	})
}

// intercept runs a function before each unary call is answered.
func intercept(before func(context.Context)) func(*server.Config) {
	return func(c *server.Config) {
		c.GRPCOptions = append(c.GRPCOptions, grpc.UnaryInterceptor(
			func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, answer grpc.UnaryHandler) (any, error) {
				before(ctx)
				return answer(ctx, request)
			}))
	}
}

// startBusy returns a server that is working on one large call, and a function that ends that call.
func startBusy(t *testing.T, change func(*server.Config)) (running, func()) {
	t.Helper()
	first, entered := make(chan bool, 1), make(chan struct{})
	first <- true
	r := start(t, change, intercept(func(ctx context.Context) {
		select {
		case <-first:
			close(entered)
			<-ctx.Done()
		default:
		}
	}))
	ctx, leave := context.WithCancel(t.Context())
	go func() { _, _ = r.ValidateManifests(ctx, paddedRequest(large)) }()
	<-entered
	return r, leave
}

func largeReview() []byte {
	return append(review("CREATE", cases.Base("MPIJob"), nil), bytes.Repeat([]byte(" "), large)...)
}

func TestALengthAloneTakesNoRoom(t *testing.T) {
	r := start(t, func(c *server.Config) { c.RequestBytes, c.InFlightBytes = 2*large, 2*large })
	r.stall(t, validateFile, 2*large, 0)
	r.awaitMetric(t, `grpc_server_started_total{grpc_method="ValidateManifests",`+unaryLabels, 1)
	r.post(t, validateFile, padded(2*large))
}

const unaryLabels = `grpc_service="validatord.v1.ValidatorService",grpc_type="unary"}`

func TestStalledUploadsKeepOutOnlyLargeCalls(t *testing.T) {
	r := start(t, func(c *server.Config) { c.RequestBytes, c.InFlightBytes = 2*large, 2*large })
	slow := r.stall(t, validateFile, 2*large, 2*large-1)
	r.awaitMetric(t, bytesInFlight, 2*large)

	if code, _ := r.send(
		t.Context(),
		validateFile,
		bytes.NewReader(padded(large)),
	); code != http.StatusTooManyRequests {
		t.Error(code)
	}
	r.post(t, validateFile, cases.Base("NodePool"))
	r.post(t, "/v1/admission", largeReview())
	if shed := r.metric(t, "validatord_shed_total"); shed != 1 {
		t.Error(shed)
	}

	_ = slow.Close()
	r.awaitEmptyGate(t)
	r.post(t, validateFile, padded(large))
}

func TestReviewsWaitForRoomAndAreNeverShed(t *testing.T) {
	r := start(t, func(c *server.Config) { c.RequestBytes, c.InFlightBytes, c.InFlightRequests = large, large, 1 })
	r.stall(t, "/v1/admission", large, large-1)
	r.awaitMetric(t, bytesInFlight, large)
	var callers sync.WaitGroup
	for range 40 {
		callers.Go(func() {
			if code, reply := r.send(
				t.Context(),
				"/v1/admission",
				bytes.NewReader(largeReview()),
			); code != http.StatusOK {
				t.Error(code, reply)
			}
		})
	}
	callers.Wait()
}

func TestCallsPastTheCountAreShed(t *testing.T) {
	r, leave := startBusy(t, func(c *server.Config) { c.InFlightRequests = 1 })
	defer leave()
	if _, err := r.ValidateLabels(t.Context(), oneLabel); status.Code(err) != codes.Unavailable {
		t.Error(err)
	}
	r.post(t, "/v1/admission", largeReview())
}

func TestCostlyCallsWaitTheirTurnHoweverShort(t *testing.T) {
	aliases := "a: &a [" + strings.Repeat("x,", 100) + "]\nb: [" + strings.Repeat("*a,", 100) + "]"
	for name, body := range map[string][]byte{"long": padded(large), "aliases": []byte(aliases)} {
		t.Run(name, func(t *testing.T) {
			r, leave := startBusy(t, func(c *server.Config) { c.LargeRequests = 1 })
			held := r.metric(t, bytesInFlight)
			answered := make(chan int, 1)
			go func() {
				code, _ := r.send(t.Context(), validateFile, bytes.NewReader(body))
				answered <- code
			}()
			r.awaitMetric(t, bytesInFlight, held+1)
			r.post(t, validateFile, cases.Base("NodePool"))
			r.post(t, "/v1/admission", largeReview())
			if len(answered) > 0 {
				t.Error("it did not wait")
			}
			leave()
			if code := <-answered; code != http.StatusOK {
				t.Error(code)
			}
			r.awaitEmptyGate(t)
		})
	}
}

func TestLargeCallsAreShedWhenTooManyWait(t *testing.T) {
	r, leave := startBusy(t, func(c *server.Config) { c.RequestBytes, c.InFlightBytes = 2*large, 2*large })
	defer leave()
	if _, err := r.ValidateManifests(t.Context(), paddedRequest(large)); status.Code(err) != codes.Unavailable {
		t.Error(err)
	}
}
