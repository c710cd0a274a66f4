package kustomize

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/validatord/validatord/cmd/validatord/internal/field"
	"github.com/validatord/validatord/cmd/validatord/internal/source"
)

// kustomization is what matters of one kustomization file.
type kustomization struct {
	file        string
	isComponent bool
	namespace   string
	resources   []string
	components  []*kustomization
	// changes are read only when an object has an error, since most patches are never needed.
	changes []func() []change
}

// load returns the kustomization in a folder, or nil if there is none that can be read.
func (x *Index) load(folder string) *kustomization {
	if k, known := x.byFolder[folder]; known {
		return k
	}
	x.byFolder[folder] = nil
	for _, name := range fileNames {
		file := filepath.Join(folder, name)
		text, _ := source.ReadSmall(file)
		documents := field.Documents(text)
		if len(documents) == 0 || !isKustomizes(documents[0]) {
			continue
		}
		k := &kustomization{file: file}
		x.byFolder[folder] = k
		x.uses[file] = Data
		r := reader{Index: x, kustomization: k, folder: folder}
		r.readKustomization(documents[0])
		r.readComments(string(text))
		return k
	}
	return nil
}

// isKustomizes tells a kustomization from another file of that name, such as Flux's object of the same kind.
func isKustomizes(root *yaml.Node) bool {
	apiVersion := field.Text(root, "apiVersion")
	return apiVersion == "" || strings.HasPrefix(apiVersion, "kustomize.config.k8s.io/")
}

// reader puts one kustomization into the index.
type reader struct {
	*Index
	*kustomization
	folder string
}

func (r reader) readKustomization(root *yaml.Node) {
	r.isComponent = field.Text(root, "kind") == "Component"
	r.namespace = field.Text(root, "namespace")
	for _, item := range items(root, "resources", "bases") {
		if r.include(item.Value) == nil {
			r.resources = append(r.resources, r.name(item.Value, Resource))
		}
	}
	for _, item := range items(root, "components") {
		if component := r.include(item.Value); component != nil {
			r.components = append(r.components, component)
		}
	}
	for _, item := range items(root, "patches", "patchesStrategicMerge", "patchesJson6902") {
		r.readPatch(item)
	}
	for _, item := range items(root, "transformers", "generators", "validators") {
		r.readPlugins(item.Value)
	}
	for _, item := range items(root, "configurations", "crds") {
		r.name(item.Value, Data)
	}
	for _, generator := range items(root, "configMapGenerator", "secretGenerator", "helmCharts") {
		r.readGenerator(generator)
	}
	r.readReplacements(root)
	r.addChanges(func() []change { return settingChanges(root) })
}

func items(node *yaml.Node, keys ...string) []*yaml.Node {
	var all []*yaml.Node
	for _, key := range keys {
		all = append(all, field.Items(node, key)...)
	}
	return all
}

// name records that the kustomization uses a file, and returns its path.
func (r reader) name(reference string, use Use) string {
	if reference == "" {
		return ""
	}
	file := filepath.Join(r.folder, reference)
	r.uses[file] = max(r.uses[file], use)
	r.namedBy[file] = append(r.namedBy[file], r.kustomization)
	return file
}

// include returns the kustomization that a reference leads to. It is nil for a file, and for anything remote.
func (r reader) include(reference string) *kustomization {
	if reference == "" || isFileName(reference) {
		return nil
	}
	folder, err := filepath.EvalSymlinks(filepath.Join(r.folder, reference))
	if err != nil {
		return nil
	}
	included := r.load(folder)
	if included != nil {
		r.namedBy[included.file] = append(r.namedBy[included.file], r.kustomization)
	}
	return included
}

func isFileName(text string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(text))
}

// isInline reports whether a string holds a document, where it could also hold a path.
func isInline(text string) bool { return strings.Contains(text, "\n") || strings.Contains(text, ": ") }

// readPatch takes a path, a patch as a string, or an object with either of them and perhaps a target.
func (r reader) readPatch(item *yaml.Node) {
	target := field.Find(item, "target")
	texts := []string{field.Text(item), field.Text(item, "path"), field.Text(item, "patch"), field.Text(item, "jsonOp")}
	for _, text := range texts {
		documents := r.open(text, Patch)
		r.addChanges(func() []change { return patchChanges(documents(), target) })
	}
}

// open takes a path or inline documents. It returns a function that parses them.
func (r reader) open(text string, use Use) func() []*yaml.Node {
	if text == "" || isInline(text) {
		return func() []*yaml.Node { return parse([]byte(text)) }
	}
	file := r.name(text, use)
	return func() []*yaml.Node { return parseFile(file) }
}

func parse(text []byte) []*yaml.Node {
	if len(text) == 0 {
		return nil
	}
	return field.Documents(text)
}

// parseFile passes over a file that cannot be read, which is for Kustomize to report.
func parseFile(file string) []*yaml.Node {
	text, _ := source.ReadSmall(file)
	return parse(text)
}

// readPlugins takes the settings of transformers or generators: inline, a file, or a kustomization of such files.
func (r reader) readPlugins(text string) {
	var plugins []*yaml.Node
	if included := r.include(text); included == nil {
		plugins = r.open(text, Data)()
	} else {
		for _, file := range included.resources {
			plugins = append(plugins, parseFile(file)...)
		}
	}
	for _, plugin := range plugins {
		r.readPatch(plugin)
		for _, path := range items(plugin, "paths") {
			r.readPatch(path)
		}
		if inline := field.Find(plugin, "patches"); inline != nil {
			r.readPatch(inline)
		}
		r.readGenerator(plugin)
		r.readReplacements(plugin)
		r.addChanges(func() []change { return fieldSpecChanges(plugin) })
	}
}

func (r reader) readGenerator(generator *yaml.Node) {
	r.name(field.Text(generator, "valuesFile"), Data)
	for _, item := range items(generator, "files", "envs", "additionalValuesFiles") {
		// A file may be given as key=path.
		r.name(item.Value[strings.IndexByte(item.Value, '=')+1:], Data)
	}
}

func (r reader) readReplacements(owner *yaml.Node) {
	for _, item := range items(owner, "replacements") {
		inFile := r.open(field.Text(item, "path"), Data)
		r.addChanges(func() []change { return replacementChanges(append(inFile(), item)) })
	}
}

// readComments notes the files in lines such as "#- path: manager_patch.yaml".
func (r reader) readComments(text string) {
	for line := range strings.Lines(text) {
		_, comment, _ := strings.Cut(line, "#")
		for word := range strings.FieldsSeq(comment) {
			if isFileName(word) {
				r.spare[filepath.Join(r.folder, word)] = true
			}
		}
	}
}

func (r reader) addChanges(read func() []change) { r.changes = append(r.changes, sync.OnceValue(read)) }
