package quantity_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/validatord/validatord/validators/internal/quantity"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"", "1", "-1.5Gi", "+.5m", "1e3", "1E-9", "1e", "1Ei", "1e1.5", "1.2.3", "4GB", "."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ours, ok := quantity.Parse(text)
		// With a longer exponent, Kubernetes' own parser may not come back.
		if _, exponent, _ := strings.Cut(
			strings.ToLower(text),
			"e",
		); len(strings.TrimLeft(exponent, "+-")) > 1 ||
			len(text) > 60 {
			return
		}
		if theirs, err := resource.ParseQuantity(text); ok != (err == nil) || ours.Cmp(theirs) != 0 {
			t.Fatalf("%q: we read %v, %t, and Kubernetes %v, %v", text, &ours, ok, &theirs, err)
		}
	})
}

func TestExtremeAmountsKeepTheirOrder(t *testing.T) {
	ascending := []string{"-1e999999999", "0", "1e-999999999", "1", "1Ei", strings.Repeat("9", 1<<20), "1e999999999"}
	for i := 1; i < len(ascending); i++ {
		if !quantity.Less(quantity.Of(ascending[i-1]), quantity.Of(ascending[i])) {
			t.Errorf("%.20s is not below %.20s", ascending[i-1], ascending[i])
		}
	}
}
