package kustomize

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/validatord/validatord/cmd/validatord/internal/field"
	"github.com/validatord/validatord/cmd/validatord/internal/testfiles"
)

// indexOf returns the index of some files, and a function that makes their names absolute.
func indexOf(t *testing.T, files map[string]string, folders ...string) (*Index, func(string) string) {
	t.Helper()
	root := testfiles.Enter(t, files)
	absolute := func(name string) string { return filepath.Join(root, name) }
	x := NewIndex()
	for _, folder := range folders {
		x.Add(absolute(folder))
	}
	return x, absolute
}

func TestEachWayToNameAFile(t *testing.T) {
	x, absolute := indexOf(t, map[string]string{
		"prod/kustomization.yaml": `
resources: [own.yaml, ../base, https://example.com/remote, github.com/example/repo//base?ref=v1]
components: [../tls]
patches: [{path: a.yaml}, b.yaml, {patch: "kind: Job"}]
patchesStrategicMerge: [./c.yaml, "kind: Job\nspec: {}"]
patchesJson6902: [{path: d.json, target: {kind: Job}}]
transformers: [plugins.yaml, plugins]
configMapGenerator: [{files: [e.yaml, key=f.yaml]}]
helmCharts: [{valuesFile: g.yaml, additionalValuesFiles: [h.yaml]}]
replacements: [{path: i.yaml}]
configurations: [j.yaml]
#- path: spare.yaml
# own.yaml is ours
`,
		"prod/plugins.yaml":               "{kind: PatchTransformer, path: k.yaml}\n---\n{paths: [l.yaml]}",
		"prod/plugins/kustomization.yaml": "resources: [one.yaml]",
		"prod/plugins/one.yaml":           "{kind: PatchJson6902Transformer, path: m.yaml}",
		"base/Kustomization":              "{bases: [../prod], resources: [job.yaml], patches: [{path: job.yaml}]}",
		"tls/kustomization.yml":           "{kind: Component, patches: [{path: n.yaml}]}",
		"flux/kustomization.yaml":         "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization}",
	}, "prod", "flux")
	for want, names := range map[Use][]string{
		Resource: {"prod/own.yaml", "base/job.yaml"},
		Patch: {
			"prod/a.yaml", "prod/b.yaml", "prod/c.yaml", "prod/d.json", "prod/k.yaml", "prod/l.yaml", "prod/m.yaml",
			"tls/n.yaml",
		},
		Data: {
			"prod/kustomization.yaml", "prod/plugins.yaml", "prod/e.yaml", "prod/f.yaml", "prod/g.yaml", "prod/h.yaml",
			"prod/i.yaml", "prod/j.yaml",
		},
		Unused: {"prod/spare.yaml", "flux/kustomization.yaml"},
	} {
		for _, name := range names {
			if got := x.UseOf(absolute(name)); got != want {
				t.Errorf("%s: got %d, want %d", name, got, want)
			}
		}
	}
	if !x.IsSpare(absolute("prod/spare.yaml")) || x.IsSpare(absolute("prod/own.yaml")) {
		t.Error("only a file that is not used is spare")
	}
}

func TestRootsAndNamespacesAreTheOutermost(t *testing.T) {
	x, absolute := indexOf(t, map[string]string{
		"base/kustomization.yaml":   "{namespace: base, resources: [job.yaml]}",
		"dev/kustomization.yaml":    "resources: [../base, own.yaml]",
		"prod/kustomization.yaml":   "{namespace: prod, resources: [../base]}",
		"unused/kustomization.yaml": "{kind: Component, resources: [job.yaml]}",
	}, "dev", "prod", "unused")
	dev, prod := absolute("dev/kustomization.yaml"), absolute("prod/kustomization.yaml")
	for name, want := range map[string][]string{
		"base/job.yaml": {dev, prod}, "dev/kustomization.yaml": {dev}, "unused/job.yaml": nil, "loose.yaml": nil,
	} {
		if got := x.Roots(absolute(name)); !slices.Equal(got, want) {
			t.Error(name, got)
		}
	}
	for name, want := range map[string]string{"base/job.yaml": "prod", "dev/own.yaml": ""} {
		if got := x.Namespace(absolute(name)); got != want {
			t.Error(name, got)
		}
	}
}

const (
	web = `{kind: Deployment, metadata: {name: web}, spec: {template: {spec: {
serviceAccountName: $(ACCOUNT), containers: [{name: app}, {name: proxy}]}}}}`
	setImage = `{kind: Deployment, metadata: {name: web},
  spec: {template: {spec: {containers: [{name: app, image: a}]}}}}`
	image = "spec.template.spec.containers[0].image"
	label = "spec.template.metadata.labels[app]"
)

func TestWhatAnOverlayWrites(t *testing.T) {
	for _, test := range []struct{ overlay, written, untouched string }{
		{"patches: [{path: image.yaml}]", image, "spec.template.spec.containers[1].image"},
		{"patchesStrategicMerge: ['" + setImage + "']", image, "metadata.name"},
		{"components: [../part]", image, "spec.selector"},
		{"patches: [{path: image.yaml, target: {kind: Job}}]", "", image},
		{"patches: [{path: image.yaml, target: {name: other}}]", "", image},
		{"patches: [{path: image.yaml, target: {name: 'w.*'}}]", image, "spec.replicas"},
		{"patches: [{patch: '{kind: Deployment, spec: {strategy: null}}'}]", "spec.strategy.type", "spec.paused"},
		{"patches: [{patch: '[{op: add, path: /metadata/labels/a~1b}]'}]", "metadata.labels[a/b]", image},
		{"commonLabels: {app: web}", "spec.selector", "spec.template.metadata.labels[tier]"},
		{"labels: [{pairs: {app: web}, includeSelectors: true}]", "spec.selector", image},
		{"labels: [{pairs: {app: web}, includeTemplates: true}]", label, "spec.selector"},
		{"replacements: [{targets: [{fieldPaths: ['spec.template.spec.containers.[name=app]']}]}]", image, label},
		{"transformers: ['{fieldSpecs: [{path: spec/selector/matchLabels}]}']", "spec.selector", image},
		{"vars: [{name: ACCOUNT}]", "spec.template.spec.serviceAccountName", image},
		{"replicas: [{name: web, count: 2}]", "spec.replicas", image},
		{"namespace: prod", "metadata.namespace", "metadata.name"},
	} {
		x, absolute := indexOf(t, map[string]string{
			"base/kustomization.yaml": "resources: [web.yaml]",
			"prod/kustomization.yaml": "resources: [../base]\n" + test.overlay,
			"prod/image.yaml":         setImage,
			"part/kustomization.yaml": "{kind: Component, patches: [{path: ../prod/image.yaml}]}",
		}, "prod")
		writes := func(path string) bool {
			return x.Writes(absolute("base/web.yaml"), field.Documents([]byte(web))[0], field.Parse(path))
		}
		if test.written != "" && !writes(test.written) || writes(test.untouched) {
			t.Errorf("%+v", test)
		}
	}
}
