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
func (b *bench) timeCheck(ctx context.Context, sets []inputSet) error {
	programs := [][]string{{b.validatord, "check"}}
	if _, err := exec.LookPath(b.kubeconform); err != nil || b.schemas == "" {
		log.Print("kubeconform or its schemas are absent, so it is skipped")
	} else {
		schemas := filepath.Join(b.schemas, "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json")
		programs = append(programs, []string{b.kubeconform, "-strict", "-schema-location", schemas})
	}
	for _, set := range sets {
		for _, input := range []struct {
			work, path string
			runs       int
		}{
			{"10,000 manifests in one file", b.save("stream.yaml", set.stream), 5},
			{"10,000 files", b.saveApart(set.name, set.stream), 5},
			{"one SparkApplication", b.save("job.yaml", set.job), 51},
		} {
			times, err := medians(ctx, programs, input.path, input.runs)
			if err != nil {
				return err
			}
			row(fmt.Sprintf("`check`, %s (%s)", input.work, set.name), milliseconds(times[0]), "kubeconform "+milliseconds(times[1]), float64(times[1])/float64(times[0]))
		}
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

// medians runs the programs in turn, so that a busy moment strikes both.
func medians(ctx context.Context, programs [][]string, file string, runs int) (middle [2]time.Duration, _ error) {
	var times [2][]time.Duration
	for range runs {
		for i, program := range programs {
			start := time.Now()
			run := command(ctx, append(slices.Clip(program), file)...)
			// kubeconform refuses some valid manifests, and then exits with 1.
			if err := run.Run(); err != nil && (i == 0 || run.ProcessState.ExitCode() != 1) {
				return middle, fmt.Errorf("%s: %w", program[0], err)
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	for i := range programs {
		middle[i] = slices.Sorted(slices.Values(times[i]))[runs/2]
	}
	return middle, nil
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
