// Package kustomize reads kustomizations, to learn what each file is to them and what they change. It builds nothing.
package kustomize

import (
	"cmp"
	"path/filepath"
	"slices"
)

// Use is what a kustomization takes a file for. Of several uses, the last in this list counts.
type Use int

// The uses.
const (
	Unused Use = iota
	// Data is a kustomization itself, a plugin's settings, a chart's values or the content of a ConfigMap.
	Data
	Patch
	// Resource is a file of objects.
	Resource
)

// Index holds the kustomizations of a repository. All paths are absolute, with no symbolic link in them.
// Once all are added, it is safe for concurrent use.
type Index struct {
	// byFolder holds nil for a folder that has no kustomization.
	byFolder map[string]*kustomization
	uses     map[string]Use
	// namedBy holds the kustomizations that name a file, or the file of another kustomization.
	namedBy map[string][]*kustomization
	// spare holds the files that are named in a kustomization's comments.
	spare map[string]bool
}

// NewIndex returns an empty index.
func NewIndex() *Index {
	return &Index{
		byFolder: map[string]*kustomization{}, uses: map[string]Use{},
		namedBy: map[string][]*kustomization{}, spare: map[string]bool{},
	}
}

var fileNames = [...]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// IsKustomization reports whether a file has one of the names that Kustomize looks for.
func IsKustomization(file string) bool { return slices.Contains(fileNames[:], filepath.Base(file)) }

// Add reads the kustomization in a folder, if there is one, and all the local ones that it builds on.
func (x *Index) Add(folder string) { x.load(folder) }

// UseOf returns what the kustomizations take a file for.
func (x *Index) UseOf(file string) Use { return x.uses[file] }

// IsSpare reports whether a kustomization names a file only in a comment, as it does a patch that is switched off.
func (x *Index) IsSpare(file string) bool { return x.spare[file] && x.uses[file] == Unused }

// Roots returns the files of the outermost kustomizations that are built from a file.
func (x *Index) Roots(file string) []string {
	var roots []string
	for _, k := range x.builtFrom(file) {
		if !k.isComponent && len(x.namedBy[k.file]) == 0 {
			roots = append(roots, k.file)
		}
	}
	return roots
}

// Namespace returns the namespace that the objects of a file are put in, or "". Of several, it is an outermost one.
func (x *Index) Namespace(file string) string {
	namespace := ""
	for _, k := range x.builtFrom(file) {
		namespace = cmp.Or(k.namespace, namespace)
	}
	return namespace
}

// builtFrom returns the kustomizations that name a file, directly or through others, or that are that file.
func (x *Index) builtFrom(file string) []*kustomization {
	direct := x.namedBy[file]
	if own := x.byFolder[filepath.Dir(file)]; own != nil && own.file == file {
		direct = []*kustomization{own}
	}
	return reach(direct, func(k *kustomization) []*kustomization { return x.namedBy[k.file] })
}

// reach returns some kustomizations and all that they lead to, each once.
func reach(start []*kustomization, next func(*kustomization) []*kustomization) []*kustomization {
	var all []*kustomization
	seen := map[*kustomization]bool{}
	queue := slices.Clone(start)
	for i := 0; i < len(queue); i++ {
		if k := queue[i]; !seen[k] {
			seen[k] = true
			all = append(all, k)
			queue = append(queue, next(k)...)
		}
	}
	return all
}
