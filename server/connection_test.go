package server_test

import (
	"bytes"
	"context"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/gen/validatord/v1/rpc"
	"github.com/validatord/validatord/server"
)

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

// stallGRPC starts a call of 2 MiB, and sends half of it.
func (r running) stallGRPC(t *testing.T) <-chan error {
	t.Helper()
	client := r.connect(t, nil, grpc.WithContextDialer(func(ctx context.Context, addr string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
		return &stallingConn{conn, 1 << 20}, err
	}))
	ended := make(chan error, 1)
	go func() {
		_, err := client.ValidateManifests(t.Context(), paddedRequest(2<<20))
		ended <- err
	}()
	return ended
}

func TestAStalledGRPCUploadIsCutOff(t *testing.T) {
	r := start(t, func(c *server.Config) { c.ReadTimeout = 200 * time.Millisecond })
	if err := <-r.stallGRPC(t); status.Code(err) != codes.Unavailable {
		t.Error(err)
	}
	r.awaitEmptyGate(t)
}

func TestGRPCUploadsPastTheRoomAreShed(t *testing.T) {
	r := start(t, func(c *server.Config) { c.InFlightBytes, c.ReadTimeout = c.RequestBytes, time.Hour })
	for range 16 {
		r.stallGRPC(t)
	}
	r.awaitMetric(t, `grpc_server_started_total{grpc_method="ValidateManifests",`+unaryLabels, 16)
	r.awaitMetric(t, bytesInFlight, 10<<20)
	if err := <-r.stallGRPC(t); !strings.Contains(err.Error(), "try again") {
		t.Error(err)
	}
	if _, err := r.ValidateLabels(t.Context(), oneLabel); err != nil {
		t.Error(err)
	}
}

// askWithoutReading starts a call whose reply is about 500 KiB.
func (r running) askWithoutReading(t *testing.T) grpc.ClientStream {
	t.Helper()
	stream, err := r.conn.NewStream(
		t.Context(),
		new(grpc.StreamDesc),
		rpc.ValidatorService_ValidateManifests_FullMethodName,
	)
	if err != nil {
		t.Fatal(err)
	}
	request := &validatordv1.ValidateManifestsRequest{Manifests: bytes.Repeat([]byte("---\n[]\n"), 5000)}
	if err := stream.SendMsg(request); err != nil {
		t.Fatal(err)
	}
	return stream
}

func TestUnreadRepliesTakeRoom(t *testing.T) {
	r := start(t, func(c *server.Config) { c.RequestBytes, c.InFlightBytes, c.Limits.Values = large, large, 1<<20 })
	deaf := r.connect(t, nil, grpc.WithStaticStreamWindowSize(64<<10))
	first := deaf.askWithoutReading(t)
	r.awaitMetric(t, bytesInFlight, 2*large)
	reply := new(validatordv1.ValidateManifestsResponse)
	if err := deaf.askWithoutReading(t).RecvMsg(reply); status.Code(err) != codes.Unavailable {
		t.Error(err)
	}
	if err := first.RecvMsg(reply); len(reply.GetDocuments()) != 5000 {
		t.Error(err)
	}
	r.awaitEmptyGate(t)
}

func TestAClientThatNeverReadsIsCutOff(t *testing.T) {
	r := start(t, func(c *server.Config) { c.WriteTimeout = 200 * time.Millisecond })
	stream := r.connect(t, nil, grpc.WithStaticStreamWindowSize(64<<10)).askWithoutReading(t)
	r.awaitMetric(t, `grpc_server_msg_sent_total{grpc_method="ValidateManifests",`+unaryLabels, 1)
	r.awaitEmptyGate(t)
	if err := stream.RecvMsg(new(validatordv1.ValidateManifestsResponse)); status.Code(err) != codes.Unavailable {
		t.Error(err)
	}
}

func TestHeadersDoNotAddUpBesideAnIdleStream(t *testing.T) {
	r := start(t)
	if _, err := r.ValidateStream(t.Context()); err != nil {
		t.Fatal(err)
	}
	for i := range 100 {
		ctx := metadata.AppendToOutgoingContext(t.Context(), "token", strings.Repeat(strconv.Itoa(i), 8000))
		if _, err := r.ValidateManifests(ctx, paddedRequest(1<<(10+i%11))); err != nil {
			t.Fatal(err)
		}
	}
	r.awaitEmptyGate(t)
}
