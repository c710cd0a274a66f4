package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"sigs.k8s.io/yaml"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
)

const streamLength = 10_000

// inputSet is a stream of valid manifests, and one SparkApplication among them. Both are YAML.
type inputSet struct {
	name        string
	stream, job []byte
}

func (b *bench) inputs(ctx context.Context) ([]inputSet, error) {
	var bases [][]byte
	for _, kind := range validators.Kinds() {
		bases = append(bases, cases.YAML(cases.Base(kind.Name)))
	}
	sets := []inputSet{{"workload", fill(bases), cases.YAML(cases.Base("SparkApplication"))}}
	var err error
	if b.workload != "" {
		if sets[0].stream, err = command(ctx, b.workload, strconv.Itoa(streamLength)).Output(); err != nil {
			return nil, fmt.Errorf("%s: %w", b.workload, err)
		}
	}
	if b.examples == "" {
		log.Print("no examples were named, so only the workload is timed")
		return sets, nil
	}
	examples, err := readExamples(b.examples)
	return append(sets, examples), err
}

func fill(documents [][]byte) []byte {
	return cases.Stream(slices.Repeat(documents, streamLength/len(documents)+1)[:streamLength]...)
}

// readExamples takes the documents of the kinds that are checked, as they are written. Its job is the one of median size.
func readExamples(folder string) (inputSet, error) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.yaml"))
	var documents, jobs [][]byte
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			return inputSet{}, err
		}
		for chunk := range validators.Split(file) {
			text := bytes.TrimPrefix([]byte(chunk.Text), []byte("---"))
			var head struct{ APIVersion, Kind string }
			if yaml.Unmarshal(text, &head) == nil && slices.ContainsFunc(validators.Kinds(), func(k validators.Kind) bool {
				return k.Name == head.Kind && k.APIVersion == head.APIVersion
			}) {
				documents = append(documents, text)
			}
			if head.Kind == "SparkApplication" {
				jobs = append(jobs, text)
			}
		}
	}
	if len(jobs) == 0 {
		return inputSet{}, fmt.Errorf("%s holds no SparkApplication", folder)
	}
	slices.SortStableFunc(jobs, func(a, b []byte) int { return len(a) - len(b) })
	return inputSet{"examples", fill(documents), jobs[len(jobs)/2]}, nil
}
