//go:build unix

package render

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/validatord/validatord/cmd/validatord/internal/testfiles"
	"github.com/validatord/validatord/validators"
)

func TestAChartsPathStaysOneArgument(t *testing.T) {
	testfiles.Program(t, "helm", `printf -- '---\n# Source: name/templates/job.yaml\n'; printf '%s\n' "$@"`)
	got, err := Chart(t.Context(), "/repo/a b; $(c)/Chart.yaml", "ml", "1.35")
	want := Document{
		Source: "/repo/a b; $(c)/templates/job.yaml",
		Chunk:  validators.Chunk{Text: "template\n/repo/a b; $(c)\n--namespace=ml\n--kube-version=1.35\n", Line: 1},
	}
	if err != nil || !slices.Equal(got, []Document{want}) {
		t.Error(got, err)
	}
}

func TestAnObjectsOriginIsItsSource(t *testing.T) {
	testfiles.Program(t, "kubectl", `cat <<END
metadata: {annotations: {config.kubernetes.io/origin: "path: ../base/job.yaml"}}
---
metadata: {annotations: {config.kubernetes.io/origin: "{path: job.yaml, repo: elsewhere}"}}
---
kind: Job
END`)
	documents, err := Kustomization(t.Context(), "/repo/prod/kustomization.yaml")
	var got []string
	for _, document := range documents {
		got = append(got, document.Source)
	}
	want := []string{"/repo/base/job.yaml", "/repo/prod/kustomization.yaml", "/repo/prod/kustomization.yaml"}
	if err != nil || !slices.Equal(got, want) {
		t.Error(got, err)
	}
}

func TestAFailureNamesItsCauseAndQuotesNothing(t *testing.T) {
	testfiles.Program(t, "helm", `echo 'kind: Job'; echo 'Error: execution error at (a.yaml:1:2): hunter2' >&2; exit 1`)
	documents, err := Chart(t.Context(), "/repo/Chart.yaml", "", "")
	if err == nil || len(documents) > 0 {
		t.Fatal(documents)
	}
	if !strings.Contains(err.Error(), "refuses the default values") || strings.Contains(err.Error(), "hunter2") {
		t.Error(err)
	}
}

func TestAMissingToolIsNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := Kustomization(t.Context(), "/repo/kustomization.yaml"); !errors.Is(err, ErrNoTool) {
		t.Error(err)
	}
}
