package admission

import (
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/report"
)

// storedErrors are the errors that an object had before an update.
type storedErrors struct {
	created, unchanged mistakes
	// unknown says that the stored version is past a limit, so that any error may be an old one.
	unknown bool
}

func newStoredErrors(c Case) *storedErrors {
	if c.Stored == nil {
		return new(storedErrors)
	}
	created, unchanged := c.Stored()
	someOmitted := created.Omitted != nil && len(created.errors()) == len(created.Violations)
	return &storedErrors{mistakesOf(created), mistakesOf(unchanged), created.Root == nil || someOmitted}
}

// excuses reports whether the stored version had an error. Each of its errors excuses one.
func (s *storedErrors) excuses(v *validatordv1.Violation, c Case) bool {
	m := mistakeOf(v, c.Root)
	whenCreated, whenUnchanged := s.created.take(m), s.unchanged.take(m)
	if v.GetStage() == report.Admission && !c.Deferred {
		// Some operators' webhooks overlook an error only while the spec stays as it is.
		return s.unknown || whenUnchanged
	}
	return s.unknown || whenUnchanged || whenCreated
}

// mistake identifies an error across an update. An item that moves in its list keeps its mistake, and another wrong
// value is another mistake.
type mistake struct{ rule, field, value string }

func mistakeOf(v *validatordv1.Violation, root *manifest.Node) mistake {
	at := parsePath(v.GetField())
	m := mistake{rule: v.GetRule(), field: at.withoutIndexes()}
	if value, found := at.follow(root); found {
		m.value = value.Text
	}
	return m
}

// mistakes counts how often each is made.
type mistakes map[mistake]int

func mistakesOf(f Findings) mistakes {
	all := mistakes{}
	for _, v := range f.errors() {
		all[mistakeOf(v, f.Root)]++
	}
	return all
}

func (all mistakes) take(m mistake) bool {
	if all[m] == 0 {
		return false
	}
	all[m]--
	return true
}
