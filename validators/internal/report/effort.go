package report

import "slices"

// An object's size does not bound the work on it: an operator may add one long list to each of many pods.
// So the work itself is counted, in steps. Naming a field is one step, and looking up its path is several.

const (
	stepsPerPath = 6
	// stepsPerMessage is for putting a violation into words, and sorting it in.
	stepsPerMessage = 16
	// stepsPerDerived stands for the memory of a derived object. It counts only against its own report's limit.
	stepsPerDerived = 128
	// stepsPerBill is how many steps are gathered before the meter is told.
	stepsPerBill = 4096
	// fewSteps take less time than telling the meter of them, as in each label set of a batch.
	fewSteps = 32
)

// Meter counts the steps of all the objects of one request.
type Meter interface {
	// Step returns an error if the work must end.
	Step(steps int) error
}

// effort is the count of a report's steps.
type effort struct {
	// total counts the steps but for those that the meter has not been told of.
	total, unbilled int
	// most is the limit while Within is running, and 0 at other times.
	most int
}

// unwinding is what Within's work panics with at a limit. So no rule needs to ask whether it may go on.
type unwinding struct{}

func (r *Report) exert(steps int) {
	r.effort.unbilled += steps
	if r.effort.unbilled >= stepsPerBill {
		r.growLinks()
		r.bill()
	}
}

// growLinks doubles a long list of links. By itself it would grow by a quarter, and leave four times its size behind.
func (r *Report) growLinks() {
	if len(r.links) > maxPooledLinks && cap(r.links)-len(r.links) < stepsPerBill {
		r.links = slices.Grow(r.links, len(r.links))
	}
}

func (r *Report) bill() {
	e := &r.effort
	mustEnd := r.options.Meter != nil && r.options.Meter.Step(e.unbilled) != nil
	e.total, e.unbilled = e.total+e.unbilled, 0
	if e.most > 0 && (mustEnd || e.total > e.most) {
		panic(unwinding{})
	}
}

// Within runs rules. If they take more than the given steps, or the meter ends them, it cuts them short
// and reports that under limit, even if that rule is switched off: what was not checked must not pass as valid.
func (r *Report) Within(steps int, limit *Rule, rules func()) {
	r.effort.most = steps
	defer func() {
		r.effort.most = 0
		switch cause := recover(); cause {
		case nil:
		case unwinding{}:
			r.options.Disabled = nil
			r.add(r.Root(), nil, limit, "", "the object, with all that is made from it, is over the limit on "+
				"the work of checking it, so not all of it was checked; make its lists shorter", nil)
		default:
			panic(cause)
		}
	}()
	rules()
}
