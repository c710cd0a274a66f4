package main

import (
	"context"
	"errors"
	"io"
	"runtime"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/validatord/validatord/cmd/validatord/internal/layout"
	"github.com/validatord/validatord/cmd/validatord/internal/source"
	"github.com/validatord/validatord/cmd/validatord/internal/walk"
	"github.com/validatord/validatord/validators"
)

// input is one file, stream or piece of rendered output.
type input struct {
	walk.File
	scope *scope
	// found says that it was found in a folder. What the user names is read as kubectl would read it.
	found bool
	role  layout.Role
	// text is nil unless there is something to check.
	text *source.Text
	// renderedBy is the command whose output this is, or "".
	renderedBy string
	run        *validators.Run
}

// inputs are the files of one command. A first pass learns their quotas and pools, and a second checks them.
type inputs struct {
	flags    *runFlags
	stderr   io.Writer
	progress *progress
	// scopes holds one for each argument.
	scopes []*scope
	layout *layout.Layout
	reader source.Reader
	files  []*input
	// run has learnt from all the files, and has the settings of the first argument.
	run *validators.Run
	// failed says that something could not be read. It has been reported.
	failed bool
}

// open is the set-up that check and place share. Close its result, unless it fails.
func (f *runFlags) open(cmd *cobra.Command, paths []string, placement bool) (*inputs, error) {
	in, err := f.read(cmd, paths)
	if err != nil {
		return nil, err
	}
	if err := in.prepare(cmd.Context(), placement); err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

// read finds the files that the arguments stand for, and opens those that hold manifests.
func (f *runFlags) read(cmd *cobra.Command, paths []string) (*inputs, error) {
	stderr := cmd.ErrOrStderr()
	in := &inputs{flags: f, stderr: stderr, progress: newProgress(stderr), layout: layout.New()}
	if err := in.list(paths); err != nil {
		return nil, err
	}
	if err := in.checkSettings(); err != nil {
		return nil, err
	}
	in.openAll(cmd.InOrStdin())
	return in, nil
}

// prepare renders what is to be rendered, and makes the first pass.
func (in *inputs) prepare(ctx context.Context, placement bool) error {
	if in.flags.render {
		in.render(ctx)
	}
	defer in.progress.clear()
	return in.learn(in.flags.limits, placement)
}

// openAll uses all cores, since opening a small file takes a sixth as long as checking it.
func (in *inputs) openAll(stdin io.Reader) {
	for _, file := range in.files {
		if file.Name == stdinName && !file.found {
			file.text, file.Err = in.reader.Read(stdinName, stdin)
		}
	}
	const filesPerTurn = 64
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	opened := 0
	for turn := range slices.Chunk(in.files, filesPerTurn) {
		if in.progress.isDue() {
			in.progress.show("reading file %d of %d", opened+1, len(in.files))
		}
		opened += len(turn)
		group.Go(func() error {
			for _, file := range turn {
				file.open(&in.reader)
			}
			return nil
		})
	}
	_ = group.Wait()
	for _, file := range in.files {
		if file.Err != nil {
			file.text = nil
			in.fail(file.Err)
		}
	}
}

func (file *input) open(reader *source.Reader) {
	switch {
	case file.text != nil, file.Err != nil, file.role != layout.Plain:
	case file.found:
		file.text, file.Err = reader.OpenManifest(file.Name)
		if errors.Is(file.Err, source.ErrNoManifest) {
			file.role, file.Err = layout.Other, nil
		}
	default:
		file.text, file.Err = reader.Open(file.Name)
	}
}

// note tells of something that does not change the exit code.
func (in *inputs) note(err error) {
	in.progress.clear()
	complain(in.stderr, err)
}

func (in *inputs) fail(err error) {
	in.failed = true
	in.note(err)
}

func (in *inputs) close() {
	for _, file := range in.files {
		file.text.Close()
	}
}

// part is a chunk of a file, or why the rest of the file could not be read.
type part struct {
	file  string
	chunk validators.Chunk
	err   error
	// run has the settings for this file.
	run        *validators.Run
	renderedBy string
	// layout is nil unless the file was found in a folder. realPath is its name there.
	layout   *layout.Layout
	realPath string
}

func (in *inputs) partOf(file *input, chunk validators.Chunk, err error) part {
	p := part{file: file.Name, chunk: chunk, err: err, run: file.run, renderedBy: file.renderedBy}
	if file.found {
		p.layout, p.realPath = in.layout, file.Real
	}
	return p
}

// parts goes through the chunks of all the files.
func (in *inputs) parts(yield func(part) bool) {
	for _, file := range in.files {
		if file.text == nil {
			continue
		}
		for chunk, err := range file.text.Chunks {
			if !yield(in.partOf(file, chunk, err)) {
				return
			}
		}
	}
}
