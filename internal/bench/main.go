// Command bench runs validatord and each peer in turn, on loopback, and prints the ratios as Markdown.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// bench holds the settings. A peer whose setting is empty is skipped.
type bench struct {
	validatord, bare, kubeconform             string
	schemas, workload, repository, kubeconfig string
	tables                                    string
	duration                                  time.Duration
	scratch                                   string
	// stream holds many manifests, and samples one of each kind. Both are YAML.
	stream  []byte
	samples map[string][]byte
}

func main() {
	var b bench
	flag.StringVar(&b.validatord, "validatord", "bin/validatord", "the program to time")
	flag.StringVar(&b.bare, "bare", "bin/bare", "the bare gRPC server")
	flag.StringVar(&b.kubeconform, "kubeconform", "kubeconform", "kubeconform v0.7.0")
	flag.StringVar(&b.schemas, "schemas", "", "folder of kubeconform's schemas")
	flag.StringVar(&b.workload, "workload", "", "file of valid manifests; without it, the tests' own are repeated")
	flag.StringVar(&b.repository, "repository", "", "a checkout of a repository that holds manifests")
	flag.StringVar(&b.tables, "tables", "check,service,kinds,growth", "the tables to measure")
	flag.StringVar(&b.kubeconfig, "kubeconfig", "", "a throwaway API server that has the CRDs")
	flag.DurationVar(&b.duration, "duration", 4*time.Second, "length of each load")
	flag.Parse()
	log.SetFlags(0)
	if err := b.run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(ctx context.Context) (err error) {
	if b.scratch, err = os.MkdirTemp("", "validatord-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if err := b.readInputs(); err != nil {
		return err
	}
	if b.wants("check") {
		if err := b.timeCheck(ctx); err != nil {
			return err
		}
	}
	if _, err := exec.LookPath("h2load"); err != nil {
		log.Print("h2load is not installed, so the service is not timed")
		return nil
	}
	return b.timeService(ctx)
}

func (b *bench) wants(table string) bool { return slices.Contains(strings.Split(b.tables, ","), table) }

func heading(columns ...string) {
	fmt.Println()
	row(columns...)
	fmt.Println("|" + strings.Repeat("---|", len(columns)))
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// ratio is empty if the peer was skipped.
func ratio(a, b float64) string {
	if a == 0 || b == 0 {
		return ""
	}
	return fmt.Sprintf("%.2fx", a/b)
}

// save writes a file that lasts for the run.
func (b *bench) save(name string, data []byte) string {
	path := filepath.Join(b.scratch, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
		panic(err)
	}
	return path
}

func command(ctx context.Context, line ...string) *exec.Cmd {
	return exec.CommandContext(ctx, line[0], line[1:]...) //nolint:gosec // The user names the programs to time.
}
