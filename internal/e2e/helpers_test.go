//go:build e2e

// Package e2e tests the built program as its users meet it. `make e2e` runs it.
package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

var program string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "validatord-e2e-")
	if err := errors.Join(err, os.Chdir("../..")); err != nil {
		log.Fatal(err)
	}
	program = filepath.Join(folder, "validatord")
	if output, err := command(context.Background(), "go", "build", "-o", program, "./cmd/validatord").CombinedOutput(); err != nil {
		log.Fatalf("%v: %s", err, output)
	}
	defer os.RemoveAll(folder)
	m.Run()
}

func command(ctx context.Context, line ...string) *exec.Cmd {
	return exec.CommandContext(ctx, line[0], line[1:]...) //nolint:gosec // Tests name the programs.
}

// try returns all that a program prints, and whether it succeeded.
func try(t *testing.T, stdin []byte, line ...string) (string, bool) {
	t.Helper()
	// Clean-ups run programs too.
	cmd := command(context.WithoutCancel(t.Context()), line...)
	cmd.Stdin = bytes.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
		t.Fatal(err)
	}
	return string(output), err == nil
}

func must(t *testing.T, stdin []byte, line ...string) string {
	t.Helper()
	output, ok := try(t, stdin, line...)
	if !ok {
		t.Fatalf("%s: %s", strings.Join(line, " "), output)
	}
	return output
}

func kubeconfig(t *testing.T) string {
	t.Helper()
	if os.Getenv("APISERVER") == "" {
		t.Fatal("set APISERVER to the kubeconfig of a throwaway API server")
	}
	return os.Getenv("APISERVER")
}

func kubectl(t *testing.T, args ...string) []string {
	t.Helper()
	return append([]string{"kubectl", "--kubeconfig", kubeconfig(t)}, args...)
}

// process is a running `validatord serve`.
type process struct {
	*exec.Cmd
	GRPC, HTTP string
	logFile    string
}

func serve(t *testing.T, args ...string) process {
	t.Helper()
	p := process{
		Cmd:     command(t.Context(), append([]string{program, "serve", "--grpc-addr=127.0.0.1:0", "--http-addr=127.0.0.1:0"}, args...)...),
		logFile: filepath.Join(t.TempDir(), "log"),
	}
	stderr, err := os.Create(p.logFile)
	p.Stderr = stderr
	if err := errors.Join(err, p.Start(), stderr.Close()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Wait() })
	eventually(t, "the server starts", func() bool {
		for line := range strings.Lines(p.log()) {
			var entry struct{ GRPC, HTTP string }
			if json.Unmarshal([]byte(line), &entry) == nil && entry.HTTP != "" {
				p.GRPC, p.HTTP = entry.GRPC, entry.HTTP
			} else if strings.HasPrefix(line, "validatord:") {
				t.Fatal(line)
			}
		}
		return p.HTTP != ""
	})
	return p
}

func (p process) log() string {
	text, _ := os.ReadFile(p.logFile)
	return string(text)
}

func (p process) stop(t *testing.T) {
	t.Helper()
	if err := errors.Join(p.Process.Signal(syscall.SIGTERM), p.Wait()); err != nil {
		t.Error(err)
	}
}

func (p process) expectPeakUnder(t *testing.T, mebibytes int) {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int
	if _, scanErr := fmt.Sscan(rest, &kilobytes); scanErr != nil || kilobytes>>10 >= mebibytes {
		t.Error("too much memory, or none is told:", err, scanErr)
	}
	t.Logf("the peak was %d MiB", kilobytes>>10)
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 16}, Timeout: time.Minute}

func (p process) send(ctx context.Context, method, path string, body []byte) (int, string, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+p.HTTP+path, bytes.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	return response.StatusCode, string(reply), err
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never came true: " + what)
		}
	}
}
