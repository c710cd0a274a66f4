package render

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

const (
	timeout = 5 * time.Minute
	// maxOutput is far more than a cluster would take from one chart.
	maxOutput = 128 << 20
)

// ErrNoTool says that a program is not installed.
var ErrNoTool = errors.New("is not on the PATH, and --render needs it")

// run returns what a program prints. No shell is involved, and it gets no input.
func run(ctx context.Context, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var stdout, stderr limitedBuffer
	command := exec.CommandContext(ctx, program, args...) //nolint:gosec // The paths are absolute, so none is a flag.
	command.Stdout, command.Stderr = &stdout, &stderr
	// A child of the program, such as git, may keep the pipes open.
	command.WaitDelay = time.Second
	switch err := command.Run(); {
	case err == nil:
		return stdout.buffer.Bytes(), nil
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%s %w", program, ErrNoTool)
	case stdout.isFull:
		return nil, fmt.Errorf("it printed more than the limit of %d bytes", maxOutput)
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, fmt.Errorf("it did not end within %s", timeout)
	default:
		return nil, fmt.Errorf("%w%s; run it yourself to see its message, which may quote a secret",
			err, cause(stderr.buffer.String()))
	}
}

// cause puts a tool's complaint in words of our own, since both tools quote values and whole objects.
func cause(stderr string) string {
	for _, known := range [...]struct{ phrase, cause string }{
		{"missing in charts/", "the chart's dependencies are missing, which helm dependency build fetches"},
		{"execution error at", "a template refuses the default values"},
		{"specifications of the schema", "the default values break the chart's schema"},
		{"YAML parse error", "a template's output is not YAML"},
		{"parse error", "a template cannot be parsed"},
		{"error calling", "a function in a template failed"},
		{"nil pointer", "a template reads a value that is not set"},
		{"requires kubeVersion", "the chart is not for this version of Kubernetes"},
		{"--enable-helm", "it inflates a chart, which needs --enable-helm"},
		{"security; file", "it names a file outside its own folder"},
		{"cycle detected", "it includes itself"},
		{"already registered id", "it holds the same object twice"},
		{"target for patch", "a patch matches no object"},
		{"no resource matches", "a patch matches no object"},
		{"MalformedYAMLError", "a file is not YAML"},
		{"no such file or directory", "a file that it names is missing"},
	} {
		if strings.Contains(stderr, known.phrase) {
			return ": " + known.cause
		}
	}
	return ""
}

type limitedBuffer struct {
	buffer bytes.Buffer
	isFull bool
}

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if b.buffer.Len()+len(data) > maxOutput {
		b.isFull = true
		return 0, bytes.ErrTooLarge
	}
	return b.buffer.Write(data)
}
