// Package source reads files and streams so that they can be gone through twice, in bounded memory.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"sync/atomic"

	"golang.org/x/term"

	"github.com/validatord/validatord/cmd/validatord/internal/sniff"
	"github.com/validatord/validatord/validators"
)

const (
	// KeptBytes is how much text one Reader keeps in memory. The rest is read again each time.
	KeptBytes = 12 << 20
	// headBytes is how much of a file may pass before it shows itself to be a manifest. No object is as large.
	headBytes = 4 << 20
)

// ErrNoManifest says that a file holds no Kubernetes object.
var ErrNoManifest = errors.New("not a manifest")

// Text is the content of a file or a stream.
type Text struct {
	// Chunks can be ranged over many times.
	Chunks iter.Seq2[validators.Chunk, error]
	// IsFile says that the text came from a regular file, and not from a stream.
	IsFile bool
	spool  *os.File
}

// Of returns text that is in memory already.
func Of(chunks iter.Seq[validators.Chunk]) *Text {
	return &Text{Chunks: func(yield func(validators.Chunk, error) bool) {
		chunks(func(chunk validators.Chunk) bool { return yield(chunk, nil) })
	}}
}

// Close frees any temporary file. It takes nil.
func (t *Text) Close() {
	if t != nil && t.spool != nil {
		_ = errors.Join(t.spool.Close(), os.Remove(t.spool.Name()))
	}
}

// Reader reads the inputs of one run, from any number of goroutines. The zero Reader is ready to use.
type Reader struct{ kept atomic.Int64 }

// reserve reports whether there is room to keep more bytes, and if so takes it.
func (r *Reader) reserve(size int64) bool {
	if r.kept.Add(size) <= KeptBytes {
		return true
	}
	r.kept.Add(-size)
	return false
}

// Open reads a file, whatever it holds. It may be a pipe.
func (r *Reader) Open(name string) (*Text, error) {
	file, info, err := open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if !info.Mode().IsRegular() {
		return r.Read(name, file)
	}
	if !r.reserve(info.Size()) {
		return onDisk(name), nil
	}
	data, err := readUpTo(file, info, KeptBytes)
	text := Of(validators.Split(data))
	text.IsFile = true
	return text, err
}

// OpenManifest reads a regular file. It returns ErrNoManifest unless some document in it means to be an object.
func (r *Reader) OpenManifest(name string) (*Text, error) {
	file, info, err := open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	head, err := readUpTo(file, info, headBytes)
	if err != nil {
		return nil, err
	}
	chunks := validators.Split(head)
	if !holdsManifest(chunks) {
		return nil, ErrNoManifest
	}
	if len(head) == headBytes || !r.reserve(int64(len(head))) {
		return onDisk(name), nil
	}
	text := Of(chunks)
	text.IsFile = true
	return text, nil
}

func holdsManifest(chunks iter.Seq[validators.Chunk]) bool {
	for chunk := range chunks {
		if sniff.Manifest(chunk.Text) {
			return true
		}
	}
	return false
}

// ReadSmall returns a file of settings. It refuses whatever could block or fill the memory.
func ReadSmall(name string) ([]byte, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() >= headBytes {
		return nil, fmt.Errorf("%s is not a regular file of under %d bytes", name, headBytes)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readUpTo(file, info, headBytes)
}

func open(name string) (*os.File, fs.FileInfo, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, info, nil
}

func readUpTo(file *os.File, info fs.FileInfo, limit int64) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, min(info.Size(), limit)+bytes.MinRead))
	_, err := buffer.ReadFrom(io.LimitReader(file, limit))
	return buffer.Bytes(), err
}

func onDisk(name string) *Text {
	return &Text{IsFile: true, Chunks: func(yield func(validators.Chunk, error) bool) {
		file, err := os.Open(name)
		if err != nil {
			yield(validators.Chunk{}, err)
			return
		}
		defer file.Close()
		validators.Scan(file)(yield)
	}}
}

// Read takes a stream, whose size is not known.
func (r *Reader) Read(name string, stream io.Reader) (*Text, error) {
	if mayNeverEnd(stream) {
		return nil, fmt.Errorf("%s is a device, and not a file or a pipe", name)
	}
	room := max(KeptBytes-r.kept.Load(), 0)
	start, err := io.ReadAll(io.LimitReader(stream, room+1))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	if int64(len(start)) <= room {
		r.kept.Add(int64(len(start)))
		return Of(validators.Split(start)), nil
	}
	text, err := spill(io.MultiReader(bytes.NewReader(start), stream))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	return text, nil
}

// mayNeverEnd reports whether a stream is a device such as /dev/zero.
func mayNeverEnd(stream io.Reader) bool {
	file, isFile := stream.(*os.File)
	if !isFile {
		return false
	}
	info, err := file.Stat()
	if err != nil || info.Mode()&fs.ModeDevice == 0 || term.IsTerminal(int(file.Fd())) {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err != nil || !os.SameFile(info, null)
}

// spill copies a long stream to a temporary file. Manifests hold secrets, so it loses its name at once where it can.
func spill(stream io.Reader) (*Text, error) {
	spool, err := os.CreateTemp("", "validatord-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(spool.Name())
	text := &Text{spool: spool}
	size, err := io.Copy(spool, stream)
	if err != nil {
		text.Close()
		return nil, err
	}
	text.Chunks = func(yield func(validators.Chunk, error) bool) {
		validators.Scan(io.NewSectionReader(spool, 0, size))(yield)
	}
	return text, nil
}
