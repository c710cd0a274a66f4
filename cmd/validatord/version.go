package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by release builds.
var version string

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

const upstreams = `Ray 2.54
Kubernetes 1.34
mpi-operator 0.8.2
spark-operator 38082f3, after 2.5.2
Karpenter 1.14.1; for Provisioner, the rules of 0.22.1 and the fields of 0.32.10`

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and those of the systems whose verdicts it gives",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "validatord %s (%s %s/%s)\n\nFollows:\n%s\n",
				currentVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH, upstreams)
			return err
		},
	}
}
