// Command validatord checks labels, selectors, jobs and provisioning specs, as a service or on files.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/validatord/validatord/internal/display"
)

// The exit codes.
const (
	exitValid = iota
	exitInvalid
	exitFailed
)

// exit ends a command that has already said why.
type exit int

func (e exit) Error() string { return fmt.Sprint("exit ", int(e)) }

func main() {
	paceCollector(os.Args[1:])
	warm(os.Args[1:])
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "validatord",
		Short:         "Say whether Kubernetes will accept a workload, and whether it will then run",
		Example:       "  validatord check .\n  validatord place jobs/ pools/",
		SilenceUsage:  true,
		SilenceErrors: true,
		Version:       currentVersion(),
	}
	root.AddCommand(checkCommand(), placeCommand(), rulesCommand())
	root.AddCommand(serveCommand(), healthcheckCommand(), versionCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if code, ok := errors.AsType[exit](err); ok {
		return int(code)
	}
	if err != nil {
		complain(stderr, err)
		return exitFailed
	}
	return exitValid
}

func complain(stderr io.Writer, err error) {
	// Cobra's suggestions take several lines.
	text := strings.Join(strings.Fields(err.Error()), " ")
	_, _ = fmt.Fprintln(stderr, "validatord:", display.Escape(text))
}
