package sniff

import (
	"testing"

	"github.com/validatord/validatord/internal/cases"
)

var manifests = map[string]string{
	"whole":                  "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n",
	"no kind":                "apiVersion: v1\nmetadata:\n  name: a\n",
	"no apiVersion":          "spec:\n  a: b\nkind: Pod\n",
	"list":                   "apiVersion: v1\nitems:\n- kind: Pod\n",
	"indented":               "---\n# note\n  kind: Pod\n  spec: {}\n",
	"badly indented":         "apiVersion: apps/v1\n    kind: Deployment\n    metadata:\n",
	"first line indented":    " apiVersion: v1\nkind: Pod\n",
	"quoted keys":            "\"kind\" : Pod\n'metadata': {}\n",
	"no space":               "apiVersion:v1\nkind:Pod\n",
	"no-break spaces":        "\u00a0kind:\u00a0Pod\n\u00a0spec:\n",
	"carriage returns":       "apiVersion: v1\rkind: Pod\r",
	"fenced":                 "```yaml\napiVersion: v1\nkind: Pod\n```\n",
	"template":               "{{- if .on }}\napiVersion: v1\nkind: {{ .kind }}\n{{- end }}\n",
	"unmarked UTF-16":        "k\x00i\x00n\x00d\x00:\x00\n\x00s\x00p\x00e\x00c\x00:\x00",
	"JSON on one line":       `{"data":{"a":"}\"{"},"kind":"Pod","metadata":{}}`,
	"JSON cut short":         "{\n\t\"apiVersion\": \"v1\",\n\t\"kind\": \"Po",
	"JSON with no comma":     "{\n \"apiVersion\": \"v1\n \"kind\": \"Pod\"\n}",
	"JSON under a comment":   "// licence\n{\"kind\": \"Pod\", \"spec\": {}}",
	"JSON with returns":      "{\r \"kind\": \"Pod\",\r \"spec\": {}\r}",
	"JSON with curly quotes": "{“kind”: “Pod”, “spec”: {}}",
	"comments":               "kind: # to do\nspec: {} # too\n",
	"flow":                   "{apiVersion: v1, kind: Pod}",
	"flow after a separator": "--- {apiVersion: v1, kind: Pod}",
}

var others = map[string]string{
	"empty":           "",
	"package.json":    `{"name": "a", "dependencies": {"kind-of": "6", "kind": "1", "spec": "1"}}`,
	"Chart.yaml":      "apiVersion: v2\nname: a\nversion: 1.0.0\n",
	"values":          "kind: Deployment\nreplicas: 1\npod:\n  metadata: {}\n  spec: {}\n",
	"nested":          "extra:\n  - apiVersion: v1\n    kind: Pod\n",
	"in a block":      "script: |\n  apiVersion: v1\n  kind: Pod\n",
	"under an anchor": "base: &base\n  apiVersion: v1\n  kind: Pod\n",
	"under a comment": "base: # shared\n  apiVersion: v1\n  kind: Pod\n",
	"tasks":           "- name: make\n  kind: Pod\n  spec: {}\n",
	"JSON list":       "[\n  {\n    \"kind\": \"a\",\n    \"spec\": 1\n  }\n]",
	"in a string":     `{"note": "a, \"kind\": 1, \"spec\": 2"}`,
	"commented out":   "# apiVersion: v1\n# kind: Pod\n",
	"Google's API":    `{"kind": "compute#diskList", "items": []}`,
	"encrypted":       "apiVersion: ENC[AES256_GCM,data:a]\nkind: ENC[AES256_GCM,data:b]\nspec: {}\n",
	"longer keys":     "kindness: 1\nspecial: 2\napiVersions: []\n",
}

func TestAManifestIsKnownEvenWhenBroken(t *testing.T) {
	for name, text := range manifests {
		if !Manifest(text) {
			t.Error(name)
		}
	}
}

func TestOtherFilesAreNoManifests(t *testing.T) {
	for name, text := range others {
		if Manifest(text) {
			t.Error(name)
		}
	}
}

func TestEachRecordedCaseIsAManifest(t *testing.T) {
	for _, c := range cases.Manifests() {
		if !Manifest(string(c.Object)) || !Manifest(string(cases.YAML(c.Object))) {
			t.Error(c.ID)
		}
	}
}

func FuzzManifest(f *testing.F) {
	for _, text := range manifests {
		f.Add(text)
	}
	for _, text := range others {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !Manifest("apiVersion: v1\nkind: Pod\n" + text) {
			t.Error("what follows the keys hid them")
		}
		if Manifest(text) && len(text) < len("kind:\nspec:") {
			t.Error("the text is too short to have two keys")
		}
	})
}
