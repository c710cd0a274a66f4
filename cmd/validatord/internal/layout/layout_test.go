package layout

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/validatord/validatord/cmd/validatord/internal/testfiles"
	"github.com/validatord/validatord/cmd/validatord/internal/walk"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
)

func survey(folder string) *Layout {
	l := New()
	l.Survey(folder, new(walk.Walker).Folder(folder, func(string) bool { return false }))
	return l
}

func TestRolesAreKnownFromInsideAChartOrAKustomization(t *testing.T) {
	root := testfiles.Enter(t, map[string]string{
		"Chart.yaml": "", "templates/job.yaml": "", "more/patch.yaml": "",
		"kustomization.yaml": "{patches: [{path: more/patch.yaml}], configMapGenerator: [{files: [more/job.yaml]}]}",
	})
	l := survey("more")
	for name, want := range map[string]Role{
		"templates/job.yaml": Unrendered, "more/patch.yaml": Unrendered, "more/job.yaml": Other, "more/pod.yaml": Plain,
	} {
		if got := l.RoleOf(filepath.Join(root, name)); got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
}

func TestOnlyWhatAToolMayMendIsExcused(t *testing.T) {
	root := testfiles.Enter(t, map[string]string{"kustomization.yaml": `
resources: [base.yaml, patch-job.yaml]
commonLabels: {app: web}
patches: [{patch: '{kind: Deployment, spec: {template: {spec: {volumes: [{name: data}]}}}}'}]
# - spare.yaml
`})
	const (
		noSelector  = "spec: {selector: null}"
		badReplicas = "spec: {replicas: -1}"
		container   = "spec: {template: {spec: {containers: "
		noVolume    = container + "[{name: a, image: a, volumeMounts: [{name: data, mountPath: /a}]}]}}}"
	)
	l := survey(".")
	run, _ := validators.New(validators.Limits{}).NewRun(nil)
	for _, test := range []struct {
		file    string
		patches []string
		left    []string
	}{
		{"base.yaml", []string{noSelector}, nil},
		{"base.yaml", []string{noSelector, badReplicas}, []string{"spec.replicas"}},
		{"base.yaml", []string{noVolume}, nil},
		{"loose.yaml", []string{noSelector}, []string{"spec.selector"}},
		{"dispatcher.yaml", []string{noSelector}, []string{"spec.selector"}},
		{"e2e/01-assert.yaml", []string{noSelector}, nil},
		{"spare.yaml", []string{noSelector}, nil},
		{"patches/size.yaml", []string{noSelector}, nil},
		{"patches/size.yaml", []string{badReplicas}, []string{"spec.replicas"}},
		{"patch-job.yaml", []string{container + "[{name: a}]}}}"}, []string{"spec.template.spec.containers[0].image"}},
		{"driver.yaml", []string{container + "[{name: spark-kubernetes-driver}]}}}"}, nil},
	} {
		chunk := validators.Chunk{Text: string(cases.YAML(cases.Patched("Deployment", test.patches...))), Line: 1}
		for verdict, err := range run.Check(chunk) {
			if err != nil {
				t.Fatal(err)
			}
			isPartial := l.ExcusePartial(filepath.Join(root, test.file), chunk, verdict)
			var left []string
			for _, v := range verdict.GetViolations() {
				left = append(left, v.GetField())
			}
			if !slices.Equal(left, test.left) || isPartial != (left == nil) || verdict.GetSkipped() != isPartial {
				t.Errorf("%+v: %v", test, verdict)
			}
		}
	}
}
