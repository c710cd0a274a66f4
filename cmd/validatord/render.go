package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/validatord/validatord/cmd/validatord/internal/helm"
	"github.com/validatord/validatord/cmd/validatord/internal/layout"
	"github.com/validatord/validatord/cmd/validatord/internal/render"
	"github.com/validatord/validatord/cmd/validatord/internal/source"
	"github.com/validatord/validatord/cmd/validatord/internal/walk"
	"github.com/validatord/validatord/validators"
)

// rendering is one run of helm or kubectl.
type rendering struct {
	// root is the Chart.yaml or the kustomization file, and first the first file that led to it.
	root      string
	first     *input
	documents []render.Document
	err       error
}

// render puts the output of charts and kustomizations in the place of the files that it is made from.
func (in *inputs) render(ctx context.Context) {
	var all []*rendering
	byRoot := map[string]*rendering{}
	byFile := map[*input][]*rendering{}
	for _, file := range in.files {
		if !file.found || file.Err != nil {
			continue
		}
		for _, root := range in.layout.RootsOf(file.Real) {
			if byRoot[root] == nil {
				byRoot[root] = &rendering{root: root, first: file}
				all = append(all, byRoot[root])
			}
			byFile[file] = append(byFile[file], byRoot[root])
		}
	}
	in.runAll(ctx, all)
	in.files = slices.DeleteFunc(in.files, func(file *input) bool {
		failed := slices.ContainsFunc(byFile[file], func(r *rendering) bool { return r.err != nil })
		return len(byFile[file]) > 0 && !failed && file.role != layout.Other
	})
	for _, r := range all {
		in.files = append(in.files, r.output()...)
	}
}

func (in *inputs) runAll(ctx context.Context, all []*rendering) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, r := range all {
		if in.progress.isDue() {
			in.progress.show("rendering %d of %d", i+1, len(all))
		}
		group.Go(func() error {
			r.run(ctx, in.flags.settingsWith(r.first.scope.config, nil))
			return nil
		})
	}
	_ = group.Wait()
	missing := map[string]bool{}
	for _, r := range all {
		switch {
		case r.err == nil:
		case !errors.Is(r.err, render.ErrNoTool):
			in.fail(fmt.Errorf("%s failed: %w", r.command(), r.err))
		case !missing[r.err.Error()]:
			missing[r.err.Error()] = true
			in.fail(r.err)
		}
	}
}

func (r *rendering) isChart() bool { return filepath.Base(r.root) == helm.ChartFile }

func (r *rendering) run(ctx context.Context, s settings) {
	if r.isChart() {
		r.documents, r.err = render.Chart(ctx, r.root, s.namespace, s.kubernetes)
	} else {
		r.documents, r.err = render.Kustomization(ctx, r.root)
	}
}

// command is what the user would type to see the same output.
func (r *rendering) command() string {
	folder := filepath.Dir(r.nameOf(r.root))
	if r.isChart() {
		return "helm template " + folder
	}
	return "kubectl kustomize " + folder
}

// nameOf spells an absolute path from the same starting point as the argument that led to it.
func (r *rendering) nameOf(path string) string {
	relative, err := filepath.Rel(filepath.Dir(r.first.Real), path)
	if err != nil || r.first.Outside {
		return path
	}
	return filepath.Join(filepath.Dir(r.first.Name), relative)
}

func (r *rendering) output() []*input {
	var files []*input
	for _, document := range r.documents {
		name := r.nameOf(document.Source)
		if r.first.scope.isExcluded(name) {
			continue
		}
		files = append(files, &input{
			File: walk.File{Name: name}, scope: r.first.scope, renderedBy: r.command(),
			text: source.Of(slices.Values([]validators.Chunk{document.Chunk})),
		})
	}
	return files
}
