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
	"time"
)

// bench holds the settings. A peer whose setting is empty is skipped.
type bench struct {
	validatord, bare, kubeconform           string
	schemas, workload, examples, kubeconfig string
	duration                                time.Duration
	scratch                                 string
}

func main() {
	var b bench
	flag.StringVar(&b.validatord, "validatord", "bin/validatord", "the program to time")
	flag.StringVar(&b.bare, "bare", "bin/bare", "the bare gRPC server")
	flag.StringVar(&b.kubeconform, "kubeconform", "kubeconform", "kubeconform v0.7.0")
	flag.StringVar(&b.schemas, "schemas", "", "folder of kubeconform's schemas")
	flag.StringVar(&b.workload, "workload", "", "program that prints N manifests; without it, the tests' valid ones are repeated")
	flag.StringVar(&b.examples, "examples", "", "folder of valid manifests that nothing was tuned to")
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
	sets, err := b.inputs(ctx)
	if err != nil {
		return err
	}
	fmt.Println("| Work | validatord | Peer | Ratio |\n|---|---|---|---|")
	if err := b.timeCheck(ctx, sets); err != nil {
		return err
	}
	if _, err := exec.LookPath("h2load"); err != nil {
		log.Print("h2load is not installed, so the service is not timed")
		return nil
	}
	return b.timeService(ctx, sets)
}

func row(work, ours, peer string, ratio float64) {
	if ratio == 0 {
		fmt.Printf("| %s | %s | | |\n", work, ours)
	} else {
		fmt.Printf("| %s | %s | %s | %.2fx |\n", work, ours, peer, ratio)
	}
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
