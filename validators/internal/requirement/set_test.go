package requirement_test

import (
	"flag"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/validatord/validatord/validators/internal/requirement"
)

func TestMain(m *testing.M) {
	// The command line is parsed later, so it can still choose another seed.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "3000")
	m.Run()
}

var (
	operators = []string{"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte"}
	written   = []string{"", "a", "0", "1", "2", "3", "03"}
	// universe has each written value, and for each gap between them one that no requirement lists.
	universe = append([]string{"b", "-1", "00", "01", "02", "003", "4"}, written...)

	anyRequirement = rapid.Custom(func(t *rapid.T) requirement.Requirement {
		r := requirement.Requirement{
			Key:      rapid.SampledFrom([]string{"x", "y"}).Draw(t, "key"),
			Operator: rapid.SampledFrom(operators).Draw(t, "operator"),
			Values:   rapid.SliceOfN(rapid.SampledFrom(written), 1, 4).Draw(t, "values"),
		}
		if requirement.IsComparison(r.Operator) {
			r.Values = r.Values[:1]
		}
		return r
	})
)

// meets is the meaning of a requirement, with no algebra.
func meets(r requirement.Requirement, labels map[string]string) bool {
	value, present := labels[r.Key]
	number, numberErr := strconv.Atoi(value)
	bound, boundErr := strconv.Atoi(r.Values[0])
	numeric := present && numberErr == nil && boundErr == nil
	return map[string]bool{
		"In": present && slices.Contains(r.Values, value), "NotIn": !present || !slices.Contains(r.Values, value),
		"Exists": present, "DoesNotExist": !present,
		"Gt": numeric && number > bound, "Lt": numeric && number < bound,
		"Gte": numeric && number >= bound, "Lte": numeric && number <= bound,
	}[r.Operator]
}

func TestCombinedSetsAgreeWithEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(anyRequirement, 1, 5).Draw(t, "requirements")
		for _, condition := range requirement.Combine(all) {
			holds := func(labels map[string]string) bool {
				return !slices.ContainsFunc(all, func(r requirement.Requirement) bool {
					return r.Key == condition.Key && !meets(r, labels)
				})
			}
			allowed := 0
			for _, value := range universe {
				want := holds(map[string]string{condition.Key: value})
				if condition.Has(value) != want {
					t.Fatalf("%s: Has(%q) is not %t", condition, value, want)
				}
				if most, bounded := condition.Most(); want {
					allowed++
					if number, _ := strconv.ParseInt(value, 10, 64); bounded && number > most {
						t.Fatalf("%s: Most is %d, yet it has %q", condition, most, value)
					}
				}
			}
			isEmpty := allowed == 0 && !holds(nil)
			if condition.Allows(nil, condition.Key) != holds(nil) || condition.Empty() != isEmpty {
				t.Fatalf("%s is wrong on an absent label, or on being empty", condition)
			}
			if count := condition.Count(); count < len(universe) && count != allowed {
				t.Fatalf("%s: Count is %d, want %d", condition, count, allowed)
			}
		}
	})
}

func TestIntersectionDoesNotDependOnGrouping(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sets []requirement.Set
		for _, r := range rapid.SliceOfN(anyRequirement, 3, 3).Draw(t, "requirements") {
			sets = append(sets, requirement.NewSet(r.Operator, r.Values))
		}
		flat := requirement.Intersect(sets...)
		nested := requirement.Intersect(sets[2], requirement.Intersect(sets[1], sets[0]))
		if flat.Count() != nested.Count() || flat.Empty() != nested.Empty() ||
			slices.ContainsFunc(universe, func(value string) bool { return flat.Has(value) != nested.Has(value) }) {
			t.Fatalf("%+v differs from %+v", flat, nested)
		}
	})
}
