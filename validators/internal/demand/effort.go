package demand

import "context"

// stepsPerReport is how often a search tells its meter what it has done.
const stepsPerReport = 1 << 14

// Effort bounds a search. A step is about the work of one look-up in a map.
type Effort struct {
	meter      func(steps int) error
	left       int
	unreported int
}

// NewEffort allows some steps, for as long as the caller waits.
func NewEffort(ctx context.Context, steps int) *Effort {
	return NewMeteredEffort(steps, func(int) error { return ctx.Err() })
}

// NewMeteredEffort allows some steps, and tells the meter of them now and then. An error from it ends the search.
func NewMeteredEffort(steps int, meter func(steps int) error) *Effort {
	return &Effort{meter: meter, left: steps}
}

// spend counts work that is about to be done, and reports whether it may be.
func (e *Effort) spend(steps int) bool {
	e.left -= steps
	e.unreported += steps
	if e.left >= 0 && e.unreported >= stepsPerReport {
		if e.meter(e.unreported) != nil {
			e.giveUp()
		}
		e.unreported = 0
	}
	return !e.exhausted()
}

// exhausted reports whether some work was refused.
func (e *Effort) exhausted() bool { return e.left < 0 }

func (e *Effort) giveUp() { e.left = -1 }
