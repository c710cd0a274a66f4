package validators

import (
	"io"
	"iter"

	"github.com/validatord/validatord/validators/internal/manifest"
)

// Chunk is a part of a file that can be parsed by itself: a YAML document, or some JSON objects.
type Chunk struct {
	Text string
	// Line is the number of its first line in the file.
	Line int32
}

// Split divides a file that is in memory. The result can be ranged over many times.
func Split(file []byte) iter.Seq[Chunk] {
	chunks := manifest.Split(file)
	return func(yield func(Chunk) bool) {
		chunks(func(chunk manifest.Chunk) bool { return yield(Chunk(chunk)) })
	}
}

// Scan divides a file as it reads it, holding one chunk at a time.
func Scan(file io.Reader) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		manifest.Scan(file)(func(chunk manifest.Chunk, err error) bool { return yield(Chunk(chunk), err) })
	}
}
