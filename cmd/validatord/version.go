package main

import (
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/validatord/validatord/validators"
)

// version is set by release builds.
var version string

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// printUpstreams lists the kinds under the release that their rules follow.
func printUpstreams(out io.Writer) {
	_, _ = fmt.Fprint(out, "Ray 2.54: labels, selectors and demands")
	upstream := ""
	for _, kind := range validators.Kinds() {
		lead := ", "
		if kind.Upstream != upstream {
			upstream, lead = kind.Upstream, "\n"+kind.Upstream+": "
		}
		_, _ = fmt.Fprint(out, lead, kind.Name)
	}
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and those of the systems whose verdicts it gives",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			out := cmd.OutOrStdout()
			_, _ = fmt.Fprintf(out, "validatord %s (%s %s/%s)\n\nFollows:\n",
				currentVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
			printUpstreams(out)
			_, err := fmt.Fprintln(out)
			return err
		},
	}
}
