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
	build := command(context.Background(), "go", "build", "-tags=grpcnotrace", "-o", program, "./cmd/validatord")
	if output, err := build.CombinedOutput(); err != nil {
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
	line := append([]string{program, "serve", "--grpc-addr=127.0.0.1:0", "--http-addr=127.0.0.1:0"}, args...)
	p := process{Cmd: command(t.Context(), line...), logFile: filepath.Join(t.TempDir(), "log")}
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

// peak returns the most memory that the process has had, in bytes.
func (p process) peak(t *testing.T) int64 {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	if _, scanErr := fmt.Sscan(rest, &kibibytes); scanErr != nil {
		t.Fatal(err, scanErr)
	}
	return kibibytes << 10
}

func (p process) expectPeakUnder(t *testing.T, limit int64) {
	t.Helper()
	peak := p.peak(t)
	t.Logf("the peak was %d MiB", peak>>20)
	if peak >= limit {
		t.Errorf("the peak of %d MiB is not under %d MiB", peak>>20, limit>>20)
	}
}

// cpu returns the processor time that the process has used.
func (p process) cpu(t *testing.T) time.Duration {
	t.Helper()
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.Process.Pid))
	if err != nil {
		t.Fatal(err)
	}
	// After the program's name, the 12th and 13th fields are user and system time, in hundredths of a second.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	var user, system time.Duration
	if _, err := fmt.Sscan(fields[11]+" "+fields[12], &user, &system); err != nil {
		t.Fatal(err)
	}
	return (user + system) * 10 * time.Millisecond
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
