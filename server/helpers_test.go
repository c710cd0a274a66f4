package server_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/gen/validatord/v1/rpc"
	"github.com/validatord/validatord/server"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var oneLabel = &validatordv1.ValidateLabelsRequest{Labels: map[string]string{"a": "b"}}

func testConfig() server.Config {
	config := server.DefaultConfig()
	config.GRPCAddr, config.HTTPAddr = "127.0.0.1:0", "127.0.0.1:0"
	config.Logger, config.ShutdownDelay = slog.New(slog.DiscardHandler), 0
	return config
}

// running is a server, with a client for each protocol.
type running struct {
	*server.Server
	rpc.ValidatorServiceClient
	conn *grpc.ClientConn
	http *http.Client
	url  string
	// stop returns once the server has drained.
	stop func()
}

func start(t *testing.T, changes ...func(*server.Config)) running {
	t.Helper()
	config := testConfig()
	for _, change := range changes {
		change(&config)
	}
	s, err := server.Listen(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- s.Serve(ctx) }()
	r := running{Server: s, stop: sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})}
	t.Cleanup(r.stop)
	return r.connect(t, nil)
}

// connect returns the server with new clients, which speak TLS if they have settings for it.
func (r running) connect(t *testing.T, secure *tls.Config, options ...grpc.DialOption) running {
	t.Helper()
	security, target := insecure.NewCredentials(), r.GRPCAddr().String()
	r.url = "http://127.0.0.1"
	if secure != nil {
		security, r.url = credentials.NewTLS(secure), "https://127.0.0.1"
	}
	if r.GRPCAddr().Network() == "unix" {
		target = "unix:" + target
	}
	options = append(options, grpc.WithTransportCredentials(security), grpc.WithNoProxy())
	conn, err := grpc.NewClient(target, options...)
	if err != nil {
		t.Fatal(err)
	}
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, r.HTTPAddr().Network(), r.HTTPAddr().String())
	}
	transport := &http.Transport{TLSClientConfig: secure, MaxIdleConnsPerHost: 8, DialContext: dial}
	t.Cleanup(func() {
		transport.CloseIdleConnections()
		_ = conn.Close()
	})
	r.conn, r.ValidatorServiceClient = conn, rpc.NewValidatorServiceClient(conn)
	r.http = &http.Client{Transport: transport}
	return r
}

// send is a GET if there is no body. It sends the type that curl does, and returns 0 if the call failed.
func (r running) send(ctx context.Context, path string, body io.Reader) (int, string) {
	method := http.MethodPost
	if body == nil {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(ctx, method, r.url+path, body)
	if err != nil {
		return 0, err.Error()
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := r.http.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err.Error()
	}
	return response.StatusCode, string(reply)
}

func (r running) post(t *testing.T, path string, body []byte) []byte {
	t.Helper()
	code, reply := r.send(t.Context(), path, bytes.NewReader(body))
	if code != http.StatusOK {
		t.Fatalf("%s: %d %s", path, code, reply)
	}
	return []byte(reply)
}

// metric returns the value of one series, or -1.
func (r running) metric(t *testing.T, series string) float64 {
	t.Helper()
	_, page := r.send(t.Context(), "/metrics", nil)
	for line := range strings.Lines(page) {
		if text, ok := strings.CutPrefix(line, series+" "); ok {
			value, _ := strconv.ParseFloat(strings.TrimSpace(text), 64)
			return value
		}
	}
	return -1
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never came true: " + what)
		}
	}
}
