// Package cases gives tests and benchmarks the recorded cases, and manifests made from them.
package cases

import (
	"bytes"
	"embed"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"
)

//go:embed testdata
var testdata embed.FS

// Manifest is an object with the verdict that the real systems gave.
type Manifest struct {
	ID string
	// RefusedAt is the first stage that refused it, or "". Of stages not Observed, nothing is known.
	RefusedAt string
	Observed  []string
	// Warn and Later are model-labelled: a warning, or an error after admission, is due at or under that field.
	Warn, Later string
	// A Base has no error, and a Quiet one no warning either, but for one on apiVersion.
	Base, Quiet       bool
	Object, OldObject json.RawMessage
}

// Kind returns the kind of the case's object.
func (m Manifest) Kind() string {
	kind, _, _ := strings.Cut(m.ID, "/")
	return kind
}

// Call is a REST call, with what its reply must hold.
type Call struct {
	ID, Path        string
	Request, Expect json.RawMessage
	Documents       []json.RawMessage
	// Warn is a field at or under which a warning is due.
	Warn string
}

// Body returns what the call sends.
func (c Call) Body() []byte {
	if c.Documents == nil {
		return c.Request
	}
	var body []byte
	for _, document := range c.Documents {
		body = append(append(body, document...), "\n---\n"...)
	}
	return body
}

// The recorded cases.
var (
	Manifests = sync.OnceValue(func() []Manifest { return readLines[Manifest](OfKinds("cases.jsonl")...) })
	Calls     = sync.OnceValue(func() []Call {
		return readLines[Call](must(testdata.ReadFile("testdata/calls.jsonl")))
	})
)

// root is the module's folder. It is found at the start, since a test may change its own.
var root = func() string {
	dir := must(os.Getwd())
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}()

// PathsOfKinds returns the files that match a pattern in the testdata folder of each upstream.
func PathsOfKinds(pattern string) []string {
	return must(filepath.Glob(filepath.Join(root, "validators", "kinds", "*", "testdata", pattern)))
}

// OfKinds returns the contents of the files that PathsOfKinds finds.
func OfKinds(pattern string) [][]byte {
	var contents [][]byte
	for _, path := range PathsOfKinds(pattern) {
		contents = append(contents, must(os.ReadFile(path)))
	}
	return contents
}

// Files holds one NodePool as people save and type it, in the folders accepted and refused.
func Files() fs.FS { return must(fs.Sub(testdata, "testdata/files")) }

// Base returns the JSON of a kind's valid manifest.
func Base(kind string) []byte {
	i := slices.IndexFunc(Manifests(), func(m Manifest) bool { return m.ID == kind+"/base" })
	// Tests that append to it must not share its spare room.
	return slices.Clip(Manifests()[i].Object)
}

// Patched returns a kind's valid manifest under merge patches, which are written in YAML.
// The kind PodSpec stands for that of an MPIJob's worker.
func Patched(kind string, patches ...string) []byte {
	before, after := "", ""
	if kind == "PodSpec" {
		kind, before, after = "MPIJob", `{"spec":{"mpiReplicaSpecs":{"Worker":{"template":{"spec":`, "}}}}}"
	}
	object := Base(kind)
	for _, patch := range patches {
		object = must(jsonpatch.MergePatch(object, []byte(before+string(JSON(patch))+after)))
	}
	return object
}

// JSON converts YAML.
func JSON(text string) []byte { return must(yaml.YAMLToJSON([]byte(text))) }

// YAML converts JSON.
func YAML(text []byte) []byte { return must(yaml.JSONToYAML(text)) }

// Stream joins documents into one file.
func Stream(documents ...[]byte) []byte { return bytes.Join(documents, []byte("\n---\n")) }

func readLines[T any](files ...[]byte) []T {
	var all []T
	for line := range bytes.Lines(slices.Concat(files...)) {
		var next T
		all = append(all, *must(&next, json.Unmarshal(line, &next)))
	}
	return all
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
