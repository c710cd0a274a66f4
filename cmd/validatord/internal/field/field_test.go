package field

import (
	"slices"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]Path{
		"":                                    nil,
		"spec.pods[0].limits[nvidia.com/gpu]": {"spec", "pods", "0", "limits", "nvidia.com/gpu"},
		"containers.[name=a.b].args.1":        {"containers", "name=a.b", "args", "1"},
		"a[0][1].b[open":                      {"a", "0", "1", "b", "open"},
	} {
		if got := Parse(text); !slices.Equal(got, want) {
			t.Errorf("%s: %q", text, got)
		}
	}
}

func TestFind(t *testing.T) {
	documents := Documents([]byte("a: &list [x, {b: y}]\nalias: *list\nnothing:\n---\n[broken"))
	if len(documents) != 1 {
		t.Fatal(documents)
	}
	root := documents[0]
	for path, want := range map[string]string{
		"a[0]": "x", "alias[1].b": "y", "a[2]": "", "a[-1]": "", "a": "", "c.d": "",
	} {
		if got := Text(root, Parse(path)...); got != want {
			t.Errorf("%s: %q", path, got)
		}
	}
	if Find(root, "nothing") != nil || Child(root, "nothing") == nil || len(Items(root, "a")) != 2 {
		t.Error("a null is a child, and is not found")
	}
}

func FuzzParse(f *testing.F) {
	f.Add("spec.containers[0].env.[a.b]..c")
	f.Fuzz(func(t *testing.T, text string) {
		if path := Parse(text); len(path) > len(text) {
			t.Errorf("%d steps from %d bytes", len(path), len(text))
		}
	})
}
