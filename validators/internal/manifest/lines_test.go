package manifest_test

import (
	"strings"
	"testing"

	"github.com/validatord/validatord/validators/internal/manifest"
)

func TestOnlyLFEndsALineOfTheFile(t *testing.T) {
	for _, other := range []string{"\r", "\u0085", "\u2028", "\u2029"} {
		for _, end := range []string{"\n", "\r\n"} {
			root := read("---" + end + "a: ['é" + other + " y', z]" + end + "b: c" + end)[0].Root
			after, below := root.Get("a").Children[1], root.Get("b")
			if after.Line != 2 || after.Column != 13 || below.Line != 3 || below.Column != 4 {
				t.Errorf("%q, %q: z is at %d:%d, and c at %d:%d",
					other, end, after.Line, after.Column, below.Line, below.Column)
			}
		}
	}
}

// Masks go by positions, so a wrong one shows a secret.
func FuzzAScalarIsAtItsPosition(f *testing.F) {
	for _, text := range samples {
		f.Add([]byte(text))
	}
	f.Add([]byte("a: 'b\u2028c'\r# é\u0085d: e\n---\n\ufefff: g"))
	f.Fuzz(func(t *testing.T, file []byte) {
		for chunk := range manifest.Split(file) {
			for document := range chunk.Documents(limits) {
				if document.Root != nil {
					expectAtPositions(t, chunk, document.Root)
				}
			}
		}
	})
}

func expectAtPositions(t *testing.T, chunk manifest.Chunk, node *manifest.Node) {
	t.Helper()
	for i := range node.Children {
		expectAtPositions(t, chunk, &node.Children[i])
	}
	if node.Kind >= manifest.List || node.Text == "" {
		return
	}
	line := []rune(strings.Split(chunk.Text, "\n")[node.Line-chunk.Line])
	first := line[node.Column-1]
	if first != []rune(node.Text)[0] && !strings.ContainsRune(`"'|>&*!`, first) {
		t.Fatalf("%q is not at %d:%d of %q", node.Text, node.Line, node.Column, chunk.Text)
	}
}
