package validators_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
)

var validator = validators.New(validators.Limits{})

func check(tb testing.TB, documents ...[]byte) *validatordv1.ValidateManifestsResponse {
	tb.Helper()
	response, err := validator.ValidateManifests(tb.Context(), &validatordv1.ValidateManifestsRequest{Manifests: cases.Stream(documents...)})
	if err != nil {
		tb.Fatal(err)
	}
	return response
}

// brief writes each violation as "STAGE rule field", then " → suggestion" if there is one.
func brief(violations []*validatordv1.Violation) []string {
	var lines []string
	for _, v := range violations {
		stage := "warning"
		if v.Stage != nil {
			stage = strings.ToLower(strings.TrimPrefix(v.GetStage().String(), "STAGE_"))
		}
		line := strings.TrimSpace(stage + " " + v.GetRule() + " " + v.GetField())
		if v.Suggestion != nil {
			line += " → " + v.GetSuggestion()
		}
		if v.GetRule() != "karpenter.provisioner.retired" {
			lines = append(lines, strings.Replace(line, "spec.mpiReplicaSpecs[Worker].template.spec", "POD", 1))
		}
	}
	return lines
}

// slip is a patch on a kind's valid manifest, with all that it must draw, between semicolons.
type slip struct{ patch, want string }

func expectAll(t *testing.T, kind string, slips []slip) {
	t.Helper()
	for _, s := range slips {
		expect(t, s.patch, check(t, cases.Patched(kind, s.patch)).GetDocuments()[0].GetViolations(), s.want)
	}
}

func expect(t *testing.T, name string, violations []*validatordv1.Violation, want string) {
	t.Helper()
	if got := strings.Join(brief(violations), "; "); got != want {
		t.Errorf("%s\n got: %s\nwant: %s", name, got, want)
	}
}

func expectRefusal(t *testing.T, err error, field string, overLimit bool) {
	t.Helper()
	if bad, ok := errors.AsType[*validators.RequestError](err); !ok || bad.Field != field || bad.OverLimit != overLimit {
		t.Errorf("got %#v, want a refusal of %q with OverLimit %t", err, field, overLimit)
	}
}

func hasRule(violations []*validatordv1.Violation, id string) bool {
	return slices.ContainsFunc(violations, func(v *validatordv1.Violation) bool { return v.GetRule() == id })
}
