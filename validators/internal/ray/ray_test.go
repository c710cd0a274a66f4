package ray_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/validatord/validatord/validators/internal/ray"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

func TestKeys(t *testing.T) {
	long := strings.Repeat("a", 63)
	for key, valid := range map[string]bool{
		"a": true, "/a": true, "My_Team/a": true, "a..b/c": true, long + "." + long + "/" + long: true,
		"": false, "a/": false, "-a/b": false, "a/b/c": false, long + "a": false, long + "a/b": false,
	} {
		if fault := ray.KeyFault(key); (fault == "") != valid {
			t.Errorf("%q: %q", key, fault)
		}
	}
}

func TestSelectorValues(t *testing.T) {
	for text, want := range map[string]string{
		"":          `In [""]`,
		"!a":        `NotIn ["a"]`,
		"!in(a,b)":  `NotIn ["a" "b"]`,
		"in(a, b)":  `In ["a" " b"] ray.selector.space in(a,b)`,
		"(a,b)":     `In ["(a,b)"] ray.selector.bare-list in(a,b)`,
		"not in(a)": `In ["not in(a)"] ray.selector.value !in(a)`,
	} {
		r := report.New(report.Options{MaxViolations: 10})
		read := ray.ReadSelector(r.Root(), map[string]string{"zone": text})[0]
		got := fmt.Sprintf("%s %q", read.Operator, read.Values)
		for _, violation := range r.Finish(nil).Violations {
			got += " " + violation.GetRule() + " " + violation.GetSuggestion()
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestOnlyLikeBundlesShareAShape(t *testing.T) {
	one, two := map[string]float64{"CPU": 1}, map[string]float64{"CPU": 2}
	zone := requirement.FromLabels(map[string]string{"zone": "a"})
	shapes, shapeOf := ray.Shapes([]ray.Bundle{{one, nil}, {two, nil}, {one, zone}, {one, nil}, {one, zone}})
	if !slices.Equal(shapeOf, []int{0, 1, 2, 0, 2}) || shapes[2].Count != 2 || shapes[2].Index != 2 {
		t.Error(shapes, shapeOf)
	}
}
