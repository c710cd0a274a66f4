package report

import (
	"cmp"
	"slices"
	"sync"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kubeversion"
)

// Options shape a Report.
type Options struct {
	// MaxViolations is how many violations are kept. The rest are counted.
	MaxViolations int
	// Disabled holds the ids and dotted prefixes of rules that are switched off.
	Disabled []string
	// Kubernetes holds the releases that the caller may run. Zero stands for all.
	Kubernetes kubeversion.Set
	// Meter, if set, is told of the work that is done.
	Meter Meter
}

// Result is a finished Report.
type Result struct {
	Valid      bool
	Violations []*validatordv1.Violation
	// Omitted counts the violations past the limit. It is nil when there are none.
	Omitted *int32
}

// Report gathers the violations of one object. One goroutine uses it at a time.
type Report struct {
	options      Options
	muted        []string
	links        []link
	notes        notes
	origins      []redirect
	originsNoted int
	entries      []entry
	embedded     []embedded
	effort       effort
	// cutOff is the last entry kept, once some have been dropped.
	cutOff  *entry
	omitted int32
	guesses int
	invalid bool
}

type entry struct {
	rule *Rule
	// stage is noStage for a warning.
	stage               Stage
	path                Path
	marks               marks
	message, suggestion string
	// quotes says that the fix puts the value in quotes, which holds even if the suggestion must not be shown.
	quotes bool
}

// maxPooledLinks keeps one huge object from pinning its memory.
const maxPooledLinks = 4096

var pool = sync.Pool{New: func() any { return new(Report) }}

// New starts a report. Finish ends it.
func New(options Options) *Report {
	r, _ := pool.Get().(*Report)
	r.options = options
	r.links = append(r.links, link{})
	return r
}

// Root returns the object itself.
func (r *Report) Root() Field { return Field{report: r} }

// MuteWarnings drops the warnings of the rules under the given prefixes. Errors stay.
func (r *Report) MuteWarnings(prefixes []string) {
	r.muted = prefixes
	r.entries = slices.DeleteFunc(r.entries, r.isMuted)
}

func (r *Report) isMuted(e entry) bool {
	return e.stage == noStage && slices.ContainsFunc(r.muted, e.rule.Under)
}

func (r *Report) kubernetes() kubeversion.Set { return cmp.Or(r.options.Kubernetes, kubeversion.All) }

// add records a violation, and returns whether other rules should say no more of the value.
func (r *Report) add(at Field, path Path, rule *Rule, suggestion, format string, args []any) bool {
	refusing := at.Kubernetes()
	if refusing == 0 || r.IsDisabled(rule) {
		return false
	}
	e := entry{rule: rule, path: path, marks: at.marks}
	byAll := refusing == r.kubernetes()
	if rule.Stage != noStage && byAll && !at.marks.has(lenient) {
		e.stage = cmp.Or(Stage(at.marks&stageBits), rule.Stage)
	}
	words := draft{format, args, suggestion}
	placeholder := words.placeholder()
	if placeholder != "" && words.holdsSecret() {
		placeholder = hidden
	}
	if placeholder != "" && rule.Stage != noStage {
		e.rule, words = PlaceholderRule, draft{format: placeholderMessage, args: []any{placeholder}}
		r.notes.silence(path)
		if r.IsDisabled(e.rule) {
			return true
		}
	} else if placeholder != "" {
		words = draft{format: format + "; " + placeholderMessage, args: append(slices.Clip(args), placeholder)}
	}
	if r.isMuted(e) {
		return false
	}
	r.invalid = r.invalid || e.stage != noStage
	if r.cutOff != nil && comparePlaces(e, *r.cutOff) > 0 {
		r.omitted++
		return e.stage != noStage
	}
	r.exert(stepsPerMessage)
	e.write(at, words)
	if !byAll {
		e.message += " (on Kubernetes " + refusing.String() + ")"
	}
	r.entries = append(r.entries, e)
	if len(r.entries) > 2*r.options.MaxViolations {
		r.trim()
	}
	return e.stage != noStage
}

// IsDisabled reports whether a rule is switched off.
func (r *Report) IsDisabled(rule *Rule) bool {
	return slices.ContainsFunc(r.options.Disabled, rule.Under)
}

// comparePlaces puts errors first, then orders by field. It does not depend on the order of
// discovery, so the same violations are kept however maps were iterated.
func comparePlaces(a, b entry) int {
	if aWarns, bWarns := a.stage == noStage, b.stage == noStage; aWarns != bWarns {
		if aWarns {
			return 1
		}
		return -1
	}
	return a.path.compare(b.path)
}

func compareEntries(a, b entry) int {
	return cmp.Or(comparePlaces(a, b), cmp.Compare(a.stage, b.stage),
		cmp.Compare(a.rule.ID, b.rule.ID), cmp.Compare(a.message, b.message))
}

func (r *Report) trim() {
	slices.SortFunc(r.entries, compareEntries)
	r.entries = slices.CompactFunc(r.entries, func(a, b entry) bool { return compareEntries(a, b) == 0 })
	if limit := r.options.MaxViolations; len(r.entries) > limit {
		r.omitted += int32(len(r.entries) - limit)
		r.entries = r.entries[:limit]
		r.cutOff = new(r.entries[limit-1])
	}
}

// Finish returns the result, with positions if there is a source. The report and its fields are then dead.
func (r *Report) Finish(source Locator) Result {
	if r.effort.unbilled > fewSteps {
		r.bill()
	}
	result := Result{Valid: !r.invalid}
	if len(r.entries) > 0 {
		r.trim()
		result.Violations = r.violations(source)
	}
	if r.omitted > 0 {
		result.Omitted = new(r.omitted)
	}
	if cap(r.links) <= maxPooledLinks {
		// Names are parts of the object's text, which the pool must not keep alive.
		clear(r.links)
		*r = Report{links: r.links[:0], origins: r.origins[:0]}
		pool.Put(r)
	}
	return result
}

func (r *Report) violations(source Locator) []*validatordv1.Violation {
	violations := make([]*validatordv1.Violation, 0, len(r.entries))
	refused := map[string]bool{}
	for _, e := range r.entries {
		v := &validatordv1.Violation{Rule: e.rule.ID, Field: e.path.String(), Message: e.message}
		if e.stage != noStage {
			refused[v.Field] = true
		} else if refused[v.Field] {
			continue
		}
		v.Severity, v.Stage = severityAt(e.stage)
		if e.suggestion != "" {
			v.Suggestion = new(e.suggestion)
		}
		if source != nil {
			r.place(v, e, source)
		}
		violations = append(violations, v)
	}
	return violations
}
