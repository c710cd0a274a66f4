package manifest_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/validatord/validatord/validators/internal/manifest"
)

func TestDenseTextIsRefusedWhileItIsParsed(t *testing.T) {
	const many = 20_000
	for name, text := range map[string]string{
		"a list":                   "a: [" + strings.Repeat("a,", many),
		"keys":                     "items: {" + strings.Repeat("a,", 10*many),
		"tokens with no commas":    "- [" + strings.Repeat("[]", many),
		"tags":                     "- [" + strings.Repeat("!t ", many),
		"empty items":              strings.Repeat("-\n", many),
		"directives":               strings.ReplaceAll(strings.ReplaceAll(keys(1000), "k", "%TAG !"), ",", "! b\n"),
		"merges":                   strings.Repeat("<<: {", 15) + keys(1000) + strings.Repeat("}", 15),
		"JSON":                     `{"a": [` + strings.Repeat("0,", many),
		"a quote inside a comment": "a: [ #: \"\n" + strings.Repeat("a,", many) + "\"\"]",
	} {
		if p := read(text)[0].Problem; p == nil || !strings.Contains(p.Message, "too dense") {
			t.Errorf("%s: %+v", name, p)
		}
	}
}

func keys(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "k%d,", i)
	}
	return text.String()
}

func TestCommasInStringsCostNothing(t *testing.T) {
	row := strings.Repeat("1,", 25_000)
	for _, text := range []string{
		"labels: {}\ndata:\n  a.csv: |\n    " + row,
		"data:\n  a.csv: " + row,
		`{data: {a.csv: "\"` + row + `"}}`,
		"data: {a.csv: '''" + row + "'}",
		`{"data": {"a.csv": "` + row + `"}}`,
	} {
		document := read(text)[0]
		if document.Problem != nil || !strings.Contains(document.Root.Get("data").Get("a.csv").Str(), row) {
			t.Errorf("%.30q: %+v", text, document.Problem)
		}
	}
}

func TestAListMayBeLongerThanOneDocument(t *testing.T) {
	const items = 5000
	for _, text := range []string{
		"kind: List\nitems:\n" + strings.Repeat("- kind: Pod\n  spec:\n    securityContext: {}\n", items),
		`{"kind":"List","items":[` + strings.Repeat(`{"kind":"Pod","spec":{}},`, items-1) + "{}]}",
		"---\n{\n  kind: \"List\",\n  items: [" + strings.Repeat(`{
    apiVersion: "karpenter.sh/v1",
    metadata: {
      creationTimestamp: "2027-01-01T00:00:00Z",
      name: "general-purpose-on-demand",
    },
  }, `, items) + "],\n}",
	} {
		if documents := read(text); len(documents) != items {
			t.Errorf("%.30q: %d documents, %+v", text, len(documents), documents[0].Problem)
		}
	}
}

func TestAnItemDoesNotInheritALongKindWhole(t *testing.T) {
	document := read(`{"kind": "` + strings.Repeat("A", 10_000) + `List", "items": [{}]}`)[0]
	if !strings.HasPrefix(document.Kind, "AAAA") || len(document.Kind) > 400 {
		t.Error(len(document.Kind))
	}
}

// meter has room for a number of values.
type meter struct{ left int }

func (m *meter) Expect(values int) error {
	if values > m.left {
		return errors.New("there is no room")
	}
	return nil
}

func (m *meter) Spend(values int) error {
	m.left -= values
	return m.Expect(0)
}

func TestAliasesCountAsWhatTheyExpandTo(t *testing.T) {
	count := func(text string, room int) (int, *manifest.Problem) {
		m := &meter{room}
		metered := manifest.Limits{Bytes: limits.Bytes, Depth: limits.Depth, Meter: m}
		documents := slices.Collect(manifest.Chunk{Text: text, Line: 1}.Documents(metered))
		return room - m.left, documents[0].Problem
	}
	aliased, _ := count("a: &a [x, y, z]\nb: [*a, *a]", 1000)
	written, _ := count(`{"a": ["x", "y", "z"], "b": [["x", "y", "z"], ["x", "y", "z"]]}`, 1000)
	if aliased != written || aliased < 11*manifest.ValuesPerItem {
		t.Error(aliased, written)
	}
	if _, p := count("a: &a [x, y, z]\nb: [*a, *a]", aliased-1); p == nil || p.Rule != manifest.LimitRule {
		t.Errorf("%+v", p)
	}
}
