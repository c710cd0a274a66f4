package validators_test

import (
	"testing"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
)

func TestRunsWithOtherOptionsShareWhatTheyLearn(t *testing.T) {
	first, _ := validators.New(validators.Limits{}).NewRun(nil)
	learner, _ := first.With(&validatordv1.ValidateManifestsRequest{Namespace: "full"})
	quota := validators.Chunk{Text: "{apiVersion: v1, kind: ResourceQuota, spec: {hard: {pods: 0}}}", Line: 1}
	if err := learner.Learn(quota); err != nil {
		t.Fatal(err)
	}
	pod := validators.Chunk{Text: string(cases.Patched("Pod", "metadata: {namespace: null}")), Line: 1}
	for options, wantValid := range map[*validatordv1.ValidateManifestsRequest]bool{
		{}:                  true,
		{Namespace: "full"}: false,
		{Namespace: "full", Disable: []string{"quota"}}: true,
	} {
		run, _ := first.With(options)
		for document, err := range run.Check(pod) {
			if err != nil || document.GetValid() != wantValid {
				t.Error(options, document, err)
			}
		}
	}
}
