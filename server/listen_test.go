package server_test

import (
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"

	"github.com/validatord/validatord/gen/validatord/v1/rpc"
	"github.com/validatord/validatord/internal/testcert"
	"github.com/validatord/validatord/server"
)

func expectNoStart(t *testing.T, want string, change func(*server.Config)) {
	t.Helper()
	config := testConfig()
	change(&config)
	if _, err := server.Listen(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func (r running) callBoth(t *testing.T) error {
	t.Helper()
	_, err := r.ValidateLabels(t.Context(), oneLabel)
	return errors.Join(err, r.callREST(t))
}

func (r running) callREST(t *testing.T) error {
	t.Helper()
	if code, reply := r.send(t.Context(), "/v1/labels:validate", strings.NewReader("{}")); code != http.StatusOK {
		return errors.New(reply)
	}
	return nil
}

func TestUnixSockets(t *testing.T) {
	t.Chdir(t.TempDir())
	stale, err := net.ListenUnix("unix", &net.UnixAddr{Name: "grpc"})
	if err != nil {
		t.Fatal(err)
	}
	stale.SetUnlinkOnClose(false)
	if err := errors.Join(stale.Close(), os.WriteFile("file", nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	r := start(t, func(c *server.Config) { c.GRPCAddr, c.HTTPAddr = "unix:grpc", "unix:http" })
	expectNoStart(t, "another process is listening", func(c *server.Config) { c.HTTPAddr = "unix:http" })
	expectNoStart(t, "is not a socket", func(c *server.Config) { c.GRPCAddr = "unix:file" })
	if err := r.callBoth(t); err != nil {
		t.Error(err)
	}
	r.stop()
	if left, _ := filepath.Glob("*"); len(left) != 1 || left[0] != "file" {
		t.Error(left)
	}
}

func withTLS(c *server.Config) { c.CertFile, c.KeyFile = "tls.crt", "tls.key" }

func TestABadCertificateStopsTheStart(t *testing.T) {
	t.Chdir(t.TempDir())
	expectNoStart(t, "tls.crt", withTLS)
	expectNoStart(t, "both a certificate and its key", func(c *server.Config) { c.KeyFile = "tls.key" })
	expectNoStart(t, "client certificates need TLS", func(c *server.Config) { c.ClientCAFile = "ca.crt" })
	testcert.New(t).Write(t, "tls.crt", "tls.key")
	expectNoStart(t, "no PEM certificate", func(c *server.Config) { withTLS(c); c.ClientCAFile = "tls.key" })
	testcert.New(t).Write(t, "other.crt", "tls.key")
	expectNoStart(t, "does not match", withTLS)
}

func TestClientCertificates(t *testing.T) {
	t.Chdir(t.TempDir())
	own, client := testcert.New(t), testcert.New(t)
	own.Write(t, "tls.crt", "tls.key")
	client.Write(t, "ca.crt", "ca.key")
	plain := start(t, withTLS, func(c *server.Config) { c.ClientCAFile, c.Pprof = "ca.crt", true })
	presenting := func(certs ...tls.Certificate) running {
		config := testcert.Trusting(own)
		config.Certificates = certs
		return plain.connect(t, config)
	}
	if err := presenting(client.Pair).callBoth(t); err != nil {
		t.Error(err)
	}
	for name, r := range map[string]running{
		"plaintext": plain, "none": presenting(), "a stranger's": presenting(own.Pair),
	} {
		if _, err := r.ValidateLabels(t.Context(), oneLabel); err == nil || r.callREST(t) == nil {
			t.Errorf("a client got through with %s", name)
		}
	}
	for path, want := range map[string]int{
		"/healthz": 200, "/readyz": 200, "/metrics": 200, "/v1/rules": 401, "/debug/pprof/": 401,
	} {
		if code, _ := presenting().send(t.Context(), path, nil); code != want {
			t.Errorf("%s with no certificate: %d", path, code)
		}
	}
}

// underLoad runs an event while four clients call without a pause, and fails if any call does.
func underLoad(t *testing.T, call func() error, event func()) {
	t.Helper()
	var calls atomic.Int64
	var done atomic.Bool
	var clients sync.WaitGroup
	defer clients.Wait()
	defer done.Store(true)
	for range 4 {
		clients.Go(func() {
			for ; !done.Load(); calls.Add(1) {
				if err := call(); err != nil {
					t.Error(err)
					done.Store(true)
				}
			}
		})
	}
	await := func(count int64) {
		eventually(t, "calls are made", func() bool { return calls.Load() > count || done.Load() })
	}
	await(50)
	event()
	await(calls.Load() + 50)
}

func TestRotationFailsNoCall(t *testing.T) {
	t.Chdir(t.TempDir())
	first, second := testcert.New(t), testcert.New(t)
	first.Write(t, "tls.crt", "tls.key")
	// Young connections make for handshakes all through the rotation.
	r := start(
		t,
		withTLS,
		func(c *server.Config) { c.ConnectionAge = 200 * time.Millisecond },
	).connect(
		t,
		testcert.Trusting(first, second),
	)
	underLoad(t, func() error { return r.callBoth(t) }, func() {
		second.Write(t, "tls.crt", "next.key")
		time.Sleep(1200 * time.Millisecond)
		second.Write(t, "tls.crt", "tls.key")
		eventually(
			t,
			"the new certificate is served",
			func() bool { return r.connect(t, testcert.Trusting(second)).callBoth(t) == nil },
		)
	})
}

func TestStoppingOneOfTwoReplicasFailsNoCall(t *testing.T) {
	pause := func(c *server.Config) { c.ShutdownDelay = 100 * time.Millisecond }
	leaving, staying := start(t, pause), start(t)
	replicas := manual.NewBuilderWithScheme("replicas")
	replicas.InitialState(
		resolver.State{
			Addresses: []resolver.Address{{Addr: leaving.GRPCAddr().String()}, {Addr: staying.GRPCAddr().String()}},
		},
	)
	conn, err := grpc.NewClient(
		"replicas:///",
		grpc.WithResolvers(replicas),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithNoProxy(),
		grpc.WithDefaultServiceConfig(`{"loadBalancingConfig": [{"round_robin": {}}]}`),
	)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	underLoad(t, func() error {
		_, err := rpc.NewValidatorServiceClient(conn).ValidateLabels(t.Context(), oneLabel)
		return err
	}, func() {
		const series = `validatord_verdicts_total{kind="Labels",verdict="valid"}`
		eventually(
			t,
			"both replicas serve",
			func() bool { return leaving.metric(t, series) > 0 && staying.metric(t, series) > 0 },
		)
		leaving.stop()
	})
}

func TestDrainIsNotReadyThenForced(t *testing.T) {
	r := start(t, func(c *server.Config) { c.ShutdownDelay, c.ShutdownTimeout = time.Second, 50*time.Millisecond })
	stream, err := r.ValidateStream(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	go r.stop()
	eventually(t, "not ready", func() bool {
		code, _ := r.send(t.Context(), "/readyz", nil)
		return code == http.StatusServiceUnavailable
	})
	if err := r.callBoth(t); err != nil {
		t.Error("a call in the pause failed:", err)
	}
	if _, err := stream.Recv(); err == nil {
		t.Error("the open stream was not cut off")
	}
}
