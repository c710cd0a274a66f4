package main

import (
	"bytes"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
)

const streamLength = 10_000

// readInputs takes each kind's sample from the workload: the manifest of median size. The tests' own fill any gap.
func (b *bench) readInputs() error {
	b.samples = map[string][]byte{}
	for _, kind := range validators.Kinds() {
		b.samples[kind.Name] = cases.YAML(cases.Base(kind.Name))
	}
	if b.workload == "" {
		log.Print("no workload was named, so the tests' own manifests are timed")
		bases := slices.SortedFunc(maps.Values(b.samples), bytes.Compare)
		b.stream = cases.Stream(slices.Repeat(bases, streamLength/len(bases)+1)[:streamLength]...)
		return nil
	}
	var err error
	b.stream, err = os.ReadFile(b.workload)
	if err != nil {
		return err
	}
	byKind := map[string][][]byte{}
	for chunk := range validators.Split(b.stream) {
		text := []byte(strings.TrimPrefix(chunk.Text, "---\n"))
		var head struct{ Kind string }
		if err := yaml.Unmarshal(text, &head); err != nil {
			return err
		}
		byKind[head.Kind] = append(byKind[head.Kind], text)
	}
	for kind, texts := range byKind {
		slices.SortStableFunc(texts, func(a, b []byte) int { return len(a) - len(b) })
		b.samples[kind] = texts[len(texts)/2]
	}
	return nil
}

func (b *bench) sampleJSON(kind string) []byte { return cases.JSON(string(b.samples[kind])) }
