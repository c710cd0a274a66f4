package batchjob

import (
	"testing"

	"github.com/validatord/validatord/validators/internal/report"
)

func FuzzIndexes(f *testing.F) {
	for _, list := range []string{"0,2-4", "", "-", "1--2", "3,1", "99999999999999999999"} {
		f.Add(list)
	}
	f.Fuzz(func(t *testing.T, list string) {
		const completions = 8
		scratch := report.New(report.Options{MaxViolations: 1})
		defer scratch.Finish(nil)
		if count := validateIndexes(scratch.Root(), list, completions); count < 0 || count > completions {
			t.Errorf("%q names %d of %d indexes", list, count, completions)
		}
	})
}
