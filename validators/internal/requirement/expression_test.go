package requirement_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/labels"
	"pgregory.net/rapid"

	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

func isValidExpression(expression string) bool {
	r := report.New(report.Options{MaxViolations: 1})
	requirement.ParseExpression(r.Root(), expression)
	return r.Finish(nil).Valid
}

func TestExpressionsAgreeWithKubernetes(t *testing.T) {
	pieces := []string{"a", "a in (b)", ",", ",", "a=b", " notin ", "(", ")", "!", "=", ">", "1", " ", "a/b", "-"}
	rapid.Check(t, func(t *rapid.T) {
		expression := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, "pieces"), "")
		if _, err := labels.Parse(expression); isValidExpression(expression) != (err == nil) {
			t.Fatalf("%q: Kubernetes says %v", expression, err)
		}
	})
}

func TestARunawayTermIsRefusedWithoutBeingHeld(t *testing.T) {
	expression := strings.Repeat("(", 100_000)
	allocations := testing.AllocsPerRun(1, func() {
		if isValidExpression(expression) {
			t.Error("it is valid")
		}
	})
	if allocations > 1000 {
		t.Error(allocations, "allocations")
	}
}
