package config

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/validatord/validatord/cmd/validatord/internal/testfiles"
)

func TestEachSettingIsRead(t *testing.T) {
	root := testfiles.Enter(t, map[string]string{FileName: "\ufeff" + `---
exclude: &old [old/]
disable: [spark]
namespace: ml
kubernetes-version: 1.40
overrides:
  - paths: ["*.tpl.yaml"]
    disable: [manifest.template]
  - {paths: *old, disable: [quota]}
`})
	c, err := Finder{}.Find(filepath.Join(root, "deep", "below"))
	if err != nil {
		t.Fatal(err)
	}
	if c.Namespace != "ml" || c.KubernetesVersion != "1.40" || !c.Exclude.Match(filepath.Join(root, "old", "a.yaml")) {
		t.Errorf("%+v", c)
	}
	for name, want := range map[string][]string{"a.yaml": {"spark"}, "b/a.tpl.yaml": {"spark", "manifest.template"}} {
		if got := c.Disabled(filepath.Join(root, name)); !slices.Equal(got, want) {
			t.Error(name, got)
		}
	}
	if got := c.Rules(); !slices.Equal(got, []string{"spark", "manifest.template", "quota"}) {
		t.Error(got)
	}
}

func TestTheSearchEndsAtTheRootOfARepository(t *testing.T) {
	root := testfiles.Enter(t, map[string]string{FileName: "namespace: outer", "repo/.git/HEAD": ""})
	if c, err := (Finder{}).Find(filepath.Join(root, "repo", "jobs")); err != nil || c.File != "" {
		t.Error(c, err)
	}
}

func TestAnEmptyFileSetsNothing(t *testing.T) {
	for _, text := range []string{"", "# nothing yet\n", "---\n", "exclude:\nnamespace:\n"} {
		if err := new(Config).parse([]byte(text)); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAMistakeIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"namespace: a\nexcludes: [a]":            `line 2: "excludes" is an unknown key; write disable, exclude,`,
		"overrides: [{path: [a]}]":               `"path" is an unknown key; write disable or paths`,
		"overrides: [{paths: [a]}]":              "needs both paths and disable",
		"exclude: a":                             "write a list",
		"exclude: ['[a']":                        "is not a glob",
		"exclude:\n- *.yaml":                     "line 2: this is not YAML",
		"namespace: [a]":                         "write a string",
		"disable: [a]\ndisable: [b]":             "more than once",
		"- exclude":                              "write an object",
		"namespace: a\n---\nexclude: [charts]\n": "more than one document",
	} {
		if err := new(Config).parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAMisnamedFileIsNotPassedOver(t *testing.T) {
	root := testfiles.Enter(t, map[string]string{".validatord.yml": ""})
	if _, err := (Finder{}).Find(root); err == nil || !strings.Contains(err.Error(), "rename it") {
		t.Error(err)
	}
}
