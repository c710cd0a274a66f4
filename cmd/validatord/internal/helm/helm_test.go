package helm

import (
	"path/filepath"
	"testing"

	"github.com/validatord/validatord/cmd/validatord/internal/testfiles"
)

func TestPartOf(t *testing.T) {
	root := testfiles.Enter(t, map[string]string{"app/Chart.yaml": "", "app/charts/db/Chart.yaml": ""})
	for name, want := range map[string]Part{
		"app/templates/tests/job.yaml": Source, "app/values.yaml": Source, "app/files/job.yaml": Source,
		"app/charts/db/templates/job.yaml": Source,
		"app/values-prod.yaml":             OtherValues, "app/ci/small.yaml": OtherValues,
		"app/envs/prod-values.yaml": OtherValues,
		"app/crds/values.yaml":      None, "app/examples/job.yaml": None, "app/values.schema.json": None,
		"templates/job.yaml": None, "values.yaml": None,
	} {
		if got := (Charts{}).PartOf(filepath.Join(root, name)); got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
}

func TestRoot(t *testing.T) {
	root := testfiles.Enter(t, map[string]string{
		"charts/app/Chart.yaml": "", "charts/app/charts/db/Chart.yaml": "", "charts/common/Chart.yaml": "type: library",
	})
	app := filepath.Join(root, "charts", "app", ChartFile)
	for name, want := range map[string]string{
		"charts/app/templates/a.yaml": app, "charts/app/charts/db/templates/a.yaml": app,
		"charts/common/templates/a.yaml": "", "a.yaml": "",
	} {
		if got := (Charts{}).Root(filepath.Join(root, name)); got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
}
