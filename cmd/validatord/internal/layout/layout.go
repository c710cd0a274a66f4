// Package layout says what each file of a repository is for: a manifest, or something that a tool makes manifests from.
package layout

import (
	"path/filepath"

	"github.com/validatord/validatord/cmd/validatord/internal/helm"
	"github.com/validatord/validatord/cmd/validatord/internal/kustomize"
	"github.com/validatord/validatord/cmd/validatord/internal/walk"
)

// Role says how to treat a file.
type Role int

// The roles.
const (
	// Plain is a file whose own text says whether it is a manifest.
	Plain Role = iota
	// Other is a file that is not applied to a cluster, whatever it holds.
	Other
	// Unrendered is a chart's template or values, or a patch.
	Unrendered
)

// Layout knows a repository's charts and kustomizations. All paths are absolute, with no symbolic link in them.
type Layout struct {
	charts         helm.Charts
	kustomizations *kustomize.Index
}

// New returns a layout that knows of no file yet.
func New() *Layout { return &Layout{charts: helm.Charts{}, kustomizations: kustomize.NewIndex()} }

// Survey reads the kustomizations among the files of a folder, and those in the folders above it.
func (l *Layout) Survey(folder string, files []walk.File) {
	for _, file := range files {
		if file.Err == nil && kustomize.IsKustomization(file.Real) {
			l.kustomizations.Add(filepath.Dir(file.Real))
		}
	}
	// The walk reports a folder that cannot be resolved.
	folder, _ = walk.Resolve(folder)
	for parent := filepath.Dir(folder); parent != folder; folder, parent = parent, filepath.Dir(parent) {
		l.kustomizations.Add(parent)
	}
}

// RoleOf returns a file's role. Call it once all folders are surveyed.
func (l *Layout) RoleOf(file string) Role {
	switch use := l.kustomizations.UseOf(file); {
	case use == kustomize.Resource:
		return Plain
	case use == kustomize.Patch, l.charts.PartOf(file) != helm.None:
		return Unrendered
	case use == kustomize.Data:
		return Other
	}
	return Plain
}

// RootsOf returns the Chart.yaml and kustomization files whose output is made from a file.
func (l *Layout) RootsOf(file string) []string {
	if l.charts.PartOf(file) != helm.Source {
		return l.kustomizations.Roots(file)
	}
	if chart := l.charts.Root(file); chart != "" {
		return []string{chart}
	}
	return nil
}

// NamespaceOf returns the namespace that a kustomization gives the objects of a file, or "".
func (l *Layout) NamespaceOf(file string) string { return l.kustomizations.Namespace(file) }
