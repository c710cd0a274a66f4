package main

import (
	"context"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/validatord/validatord/validators"
)

// timeCheck times the command line against kubeconform.
func (b *bench) timeCheck(ctx context.Context) error {
	programs := [][]string{{b.validatord, "check"}}
	_, err := exec.LookPath(b.kubeconform)
	if err != nil || b.schemas == "" {
		log.Print("kubeconform or its schemas are absent, so it is skipped")
	} else {
		schemas := filepath.Join(b.schemas, "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json")
		programs = append(programs,
			[]string{b.kubeconform, "-strict", "-ignore-missing-schemas", "-schema-location", schemas})
	}
	heading("`check`", "validatord", "kubeconform", "Ratio")
	for _, input := range []struct {
		work, path string
		runs       int
	}{
		{"The workload as one file", b.save("stream.yaml", b.stream), 5},
		{"The workload as a file for each manifest", b.saveApart("apart", b.stream), 5},
		{"One RayJob", b.save("rayjob.yaml", b.samples["RayJob"]), 51},
		{"One Deployment", b.save("deployment.yaml", b.samples["Deployment"]), 51},
		{"One SparkApplication", b.save("spark.yaml", b.samples["SparkApplication"]), 51},
		{"One NodePool", b.save("pool.yaml", b.samples["NodePool"]), 51},
		{"The repository", b.repository, 11},
	} {
		if input.path == "" {
			continue
		}
		times, err := medians(ctx, programs, input.path, input.runs)
		if err != nil {
			return err
		}
		row(input.work, milliseconds(times[0]), milliseconds(times[1]), ratio(times[1].Seconds(), times[0].Seconds()))
	}
	return nil
}

// saveApart writes each document of a stream as a file of one folder.
func (b *bench) saveApart(folder string, stream []byte) string {
	for chunk := range validators.Split(stream) {
		b.save(filepath.Join(folder, fmt.Sprint(chunk.Line, ".yaml")), []byte(chunk.Text))
	}
	return filepath.Join(b.scratch, folder)
}

// medians runs the programs in turn, so that a busy moment strikes both. A first round, which is not timed, warms them.
func medians(ctx context.Context, programs [][]string, path string, runs int) (middle [2]time.Duration, _ error) {
	var times [2][]time.Duration
	for range 1 + runs {
		for i, program := range programs {
			start := time.Now()
			run := command(ctx, append(slices.Clip(program), path)...)
			// Both exit with 1 if they refuse a manifest.
			if err := run.Run(); err != nil && run.ProcessState.ExitCode() != 1 {
				return middle, fmt.Errorf("%s: %w", program[0], err)
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	for i := range programs {
		middle[i] = slices.Sorted(slices.Values(times[i][1:]))[runs/2]
	}
	return middle, nil
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
