package main

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/validatord/validatord/validators"
)

// inputs are the files of one run. A first pass lets the run learn quotas and pools, and a second checks.
type inputs struct {
	// run has learnt the quotas and pools of all the files.
	run    *validators.Run
	stderr io.Writer
	files  []*input
	// failed says that something could not be read. It has been reported.
	failed bool
}

// open is the set-up that check and place share. Close its result, unless it fails.
func (f *runFlags) open(cmd *cobra.Command, paths []string, placement bool) (*inputs, error) {
	run, err := f.newRun(placement)
	if err != nil {
		return nil, err
	}
	in, err := readInputs(run, paths, cmd.InOrStdin(), cmd.ErrOrStderr())
	if err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

// readInputs makes the first pass.
func readInputs(run *validators.Run, paths []string, stdin io.Reader, stderr io.Writer) (*inputs, error) {
	in := &inputs{run: run, stderr: stderr}
	var kept atomic.Int64
	for _, path := range paths {
		if path == "-" {
			file := &input{name: "<stdin>"}
			file.err = file.readOnce(stdin, &kept)
			in.files = append(in.files, file)
		} else {
			in.files = append(in.files, filesAt(path)...)
		}
	}
	openAll(in.files, &kept)
	in.files = slices.DeleteFunc(in.files, func(file *input) bool {
		if file.err != nil {
			in.fail(file.err)
			file.close()
		}
		return file.err != nil
	})
	for _, file := range in.files {
		for chunk, err := range file.chunks {
			// The second pass reports a read that fails.
			if err != nil {
				break
			}
			if err := run.Learn(chunk); err != nil {
				return in, err
			}
		}
	}
	return in, nil
}

// filesAt returns the file at a path, or the manifests under a folder.
func filesAt(path string) []*input {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []*input{{name: path}}
	}
	var files []*input
	// The separator makes a link to a folder count as the folder.
	root := path + string(filepath.Separator)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch extension := strings.ToLower(filepath.Ext(path)); {
		case err != nil:
			files = append(files, &input{name: path, err: err})
		case strings.HasPrefix(entry.Name(), ".") && path != root:
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && (extension == ".yaml" || extension == ".yml" || extension == ".json"):
			files = append(files, &input{name: path})
		}
		return nil
	})
	return files
}

// openAll uses all cores, since opening a small file takes a sixth as long as checking it.
func openAll(files []*input, kept *atomic.Int64) {
	const filesPerTurn = 64
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for turn := range slices.Chunk(files, filesPerTurn) {
		group.Go(func() error {
			for _, file := range turn {
				if file.chunks == nil && file.err == nil {
					file.err = file.open(kept)
				}
			}
			return nil
		})
	}
	_ = group.Wait()
}

func (in *inputs) fail(err error) {
	in.failed = true
	complain(in.stderr, err)
}

func (in *inputs) close() {
	for _, file := range in.files {
		file.close()
	}
}

// part is a chunk of a file, or why the rest of the file could not be read.
type part struct {
	file  string
	chunk validators.Chunk
	err   error
	// run has the settings for this file.
	run *validators.Run
}

// parts makes the second pass.
func (in *inputs) parts(yield func(part) bool) {
	for _, file := range in.files {
		for chunk, err := range file.chunks {
			if !yield(part{file.name, chunk, err, in.run}) {
				return
			}
		}
	}
}
