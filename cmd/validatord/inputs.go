package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/validatord/validatord/validators"
	"github.com/validatord/validatord/validators/manifest"
)

// keptBytes is how much input is held in memory between the two passes. The rest is read twice.
const keptBytes = 12 << 20

// inputs are the files of one run. A first pass lets the run learn quotas and pools, and a second checks.
type inputs struct {
	stdin  io.Reader
	stderr io.Writer
	files  []input
	kept   int
	spools []*os.File
	// failed says that something could not be read. It has been reported.
	failed bool
}

type input struct {
	name   string
	chunks iter.Seq2[manifest.Chunk, error]
}

// readInputs makes the first pass.
func readInputs(run *validators.Run, paths []string, stdin io.Reader, stderr io.Writer) (*inputs, error) {
	in := &inputs{stdin: stdin, stderr: stderr}
	for _, path := range paths {
		in.add(path)
	}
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

func (in *inputs) fail(err error) {
	in.failed = true
	complain(in.stderr, err)
}

func (in *inputs) add(path string) {
	if path == "-" {
		in.addStream("<stdin>", in.stdin)
		return
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		in.addFile(path)
		return
	}
	// The separator makes a link to a folder count as the folder.
	root := path + string(filepath.Separator)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch extension := strings.ToLower(filepath.Ext(path)); {
		case err != nil:
			in.fail(err)
		case strings.HasPrefix(entry.Name(), ".") && path != root:
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && (extension == ".yaml" || extension == ".yml" || extension == ".json"):
			in.addFile(path)
		}
		return nil
	})
}

func (in *inputs) addFile(path string) {
	file, err := os.Open(path)
	if err != nil {
		in.fail(err)
		return
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() <= int64(keptBytes-in.kept) {
		in.addStream(path, file)
		return
	}
	in.files = append(in.files, input{path, func(yield func(manifest.Chunk, error) bool) {
		file, err := os.Open(path)
		if err != nil {
			yield(manifest.Chunk{}, err)
			return
		}
		defer file.Close()
		manifest.Scan(file)(yield)
	}})
}

// addStream takes what may be readable only once.
func (in *inputs) addStream(name string, stream io.Reader) {
	room := keptBytes - in.kept
	text, err := io.ReadAll(io.LimitReader(stream, int64(room)+1))
	if err == nil && len(text) > room {
		err = in.spool(name, io.MultiReader(bytes.NewReader(text), stream))
	} else if err == nil {
		in.kept += len(text)
		chunks := manifest.Split(text)
		in.files = append(in.files, input{name, func(yield func(manifest.Chunk, error) bool) {
			chunks(func(chunk manifest.Chunk) bool { return yield(chunk, nil) })
		}})
	}
	if err != nil {
		in.fail(fmt.Errorf("reading %s: %w", name, err))
	}
}

// spool copies a long stream to a temporary file. Manifests hold secrets, so it loses its name at once where it can.
func (in *inputs) spool(name string, stream io.Reader) error {
	file, err := os.CreateTemp("", "validatord-")
	if err != nil {
		return err
	}
	_ = os.Remove(file.Name())
	in.spools = append(in.spools, file)
	size, err := io.Copy(file, stream)
	if err == nil {
		in.files = append(in.files, input{name, func(yield func(manifest.Chunk, error) bool) {
			manifest.Scan(io.NewSectionReader(file, 0, size))(yield)
		}})
	}
	return err
}

func (in *inputs) close() {
	for _, file := range in.spools {
		_ = errors.Join(file.Close(), os.Remove(file.Name()))
	}
}

// part is a chunk of a file, or why the rest of the file could not be read.
type part struct {
	file  string
	chunk manifest.Chunk
	err   error
}

// parts makes the second pass.
func (in *inputs) parts(yield func(part) bool) {
	for _, file := range in.files {
		for chunk, err := range file.chunks {
			if !yield(part{file.name, chunk, err}) {
				return
			}
		}
	}
}
