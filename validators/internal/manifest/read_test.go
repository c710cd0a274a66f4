package manifest_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"sigs.k8s.io/yaml"

	"github.com/validatord/validatord/validators/internal/manifest"
)

var limits = manifest.Limits{Bytes: 1 << 16, Depth: 20}

func read(text string) []manifest.Document {
	var documents []manifest.Document
	for chunk := range manifest.Split([]byte(text)) {
		documents = slices.AppendSeq(documents, chunk.Documents(limits))
	}
	return documents
}

// plain returns a node as encoding/json would decode it.
func plain(n *manifest.Node) any {
	switch n.Kind {
	case manifest.Object:
		members := map[string]any{}
		for key, value := range n.Members {
			members[key.Key()] = plain(value)
		}
		return members
	case manifest.List:
		items := []any{}
		for i := range n.Children {
			items = append(items, plain(&n.Children[i]))
		}
		return items
	case manifest.Number:
		if whole, ok := n.Int(); ok {
			return float64(whole)
		}
		return n.Float()
	case manifest.Bool:
		return n.True()
	case manifest.String:
		return n.Text
	default:
		return nil
	}
}

var samples = []string{
	"a: [no, 'no', Y, on, ~, Null, 010, 0x1F, 0o17, 0b11, 1_000, 1e3, .5, +1, 1., 08, 1:30, 2027-01-01, 1.2.3, =, <<]",
	"on: 1\n0x10: 2\n1.50: 3",
	"a: 1\nb: 2\na: 3",
	"base: &b {x: 1, y: 2}\nbefore: {x: 3, <<: *b}\nafter: {<<: *b, x: 3}\nmany: {<<: [{x: 4}, *b]}",
	"a: !!str 1\nb: !!int '2'\nc: !!binary aGk=\nd: |\n  text\ne: >-\n  folded\n  text",
	"\ufeffa: b\r\nc:\r\n  - d\r\n",
	`{"a": [1.5, -0, 1E2, true, null, "\u00e9\n"], "a": {}}`,
	"{a: b}",
}

func TestReadingAgreesWithKubectlsLibrary(t *testing.T) {
	for _, text := range samples {
		var want any
		if converted, err := yaml.YAMLToJSON([]byte(text)); err != nil || json.Unmarshal(converted, &want) != nil {
			t.Fatal(text, err)
		}
		document := read(text)[0]
		if document.Problem != nil || !reflect.DeepEqual(plain(document.Root), want) {
			t.Errorf("%q\n got: %v %v\nwant: %v", text, document.Problem, plain(document.Root), want)
		}
	}
}

func TestProblemsNameTheirCause(t *testing.T) {
	for _, test := range []struct {
		text  string
		line  int32
		cause string
	}{
		{"a:\n\tb: c", 2, "indented with a tab"},
		{"a:\n  b:\n    - c\n  - d", 4, "indented as its neighbours"},
		{"a:\n  - b\n  c: d", 3, "indented as its neighbours"},
		{"a: b: c", 1, "in quotes"},
		{"a: b\nc: {{ .Values.c }}", 2, "unexpanded placeholder"},
		{"---\na: 'b\nc: d", 2, "this is not YAML"},
		{"a\x00:\x00 \x00b\x00", 1, "UTF-16"},
		{"--- a: b", 1, "only a comment after ---"},
		{"{\n\"a\": [1,\n", 2, "ends too early"},
		{"a:\n" + strings.Repeat("- b\n", 1366), 1, "limit of 1365 items"},
		{"```yaml\na: b\n```", 1, "Markdown fence"},
		{"a:\u00a0b\nc: d", 2, "no-break space"},
		{"// note\n{\n\"a\": 1}", 3, "comments that start with /"},
		{"a: .inf", 1, "JSON cannot hold"},
		{"a: " + strings.Repeat("[", 1000), 1, "limit of 20 levels"},
		{`{"a":` + strings.Repeat("[", 1000), 1, "limit of 20 levels"},
		{"a: &a [" + strings.Repeat("x,", 300) + "]\nb: &b [" + strings.Repeat("*a,", 300) + "]", 2, "aliases expand"},
		{"a: " + strings.Repeat("b", 1<<16), 1, "limit of 65536 bytes"},
	} {
		p := read(test.text)[0].Problem
		if p == nil || p.Line != test.line || !strings.Contains(p.Message, test.cause) {
			t.Errorf("%.40q: got %+v, want %q on line %d", test.text, p, test.cause, test.line)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range samples {
		f.Add([]byte(text + "\n---\n" + text + "\n" + text))
	}
	f.Add([]byte("\xff\xfea\x00:\x00 \x00b\x00"))
	f.Add([]byte("kind: List\nitems: [{a: b}, {kind: List, items: []}]"))
	f.Fuzz(func(t *testing.T, text []byte) {
		var scanned []manifest.Chunk
		for chunk, err := range manifest.Scan(iotest.HalfReader(bytes.NewReader(text))) {
			if err != nil {
				t.Fatal(err)
			}
			scanned = append(scanned, chunk)
		}
		if split := slices.Collect(manifest.Split(text)); !slices.Equal(split, scanned) {
			t.Fatalf("in memory it is cut as %+v, and as a stream as %+v", split, scanned)
		}
		for _, document := range read(string(text)) {
			if document.Problem == nil {
				plain(document.Root)
			} else if document.Root != nil || document.Problem.Line < 1 || document.Problem.Message == "" {
				t.Fatalf("%+v", document.Problem)
			}
		}
	})
}
