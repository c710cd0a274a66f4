package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"sync/atomic"

	"github.com/validatord/validatord/validators"
)

// input is one file or stream, which can be gone through twice.
type input struct {
	name   string
	chunks iter.Seq2[validators.Chunk, error]
	// err is why there are no chunks.
	err   error
	spool *os.File
}

// keptBytes is how much input is held in memory between the two passes. The rest is read twice.
const keptBytes = 12 << 20

// open makes a file's chunks. kept counts the bytes that all inputs hold.
func (in *input) open(kept *atomic.Int64) error {
	file, err := os.Open(in.name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return in.readOnce(file, kept)
	}
	if kept.Add(info.Size()) > keptBytes {
		kept.Add(-info.Size())
		in.chunks = in.readAgain
		return nil
	}
	text := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = text.ReadFrom(file)
	in.keep(text.Bytes())
	return err
}

func (in *input) readAgain(yield func(validators.Chunk, error) bool) {
	file, err := os.Open(in.name)
	if err != nil {
		yield(validators.Chunk{}, err)
		return
	}
	defer file.Close()
	validators.Scan(file)(yield)
}

// readOnce takes a stream, whose size is not known.
func (in *input) readOnce(stream io.Reader, kept *atomic.Int64) error {
	room := max(keptBytes-kept.Load(), 0)
	text, err := io.ReadAll(io.LimitReader(stream, room+1))
	if err == nil && int64(len(text)) > room {
		err = in.spill(io.MultiReader(bytes.NewReader(text), stream))
	} else if err == nil {
		kept.Add(int64(len(text)))
		in.keep(text)
	}
	if err != nil {
		return fmt.Errorf("reading %s: %w", in.name, err)
	}
	return nil
}

func (in *input) keep(text []byte) {
	chunks := validators.Split(text)
	in.chunks = func(yield func(validators.Chunk, error) bool) {
		chunks(func(chunk validators.Chunk) bool { return yield(chunk, nil) })
	}
}

// spill copies a long stream to a temporary file. Manifests hold secrets, so it loses its name at once where it can.
func (in *input) spill(stream io.Reader) (err error) {
	if in.spool, err = os.CreateTemp("", "validatord-"); err != nil {
		return err
	}
	_ = os.Remove(in.spool.Name())
	size, err := io.Copy(in.spool, stream)
	in.chunks = func(yield func(validators.Chunk, error) bool) {
		validators.Scan(io.NewSectionReader(in.spool, 0, size))(yield)
	}
	return err
}

func (in *input) close() {
	if in.spool != nil {
		_ = errors.Join(in.spool.Close(), os.Remove(in.spool.Name()))
	}
}
