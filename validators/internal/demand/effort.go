package demand

import "context"

// stepsBetweenLooks is how often a search looks whether its caller has gone.
const stepsBetweenLooks = 1 << 14

// Effort bounds a search. A step is about the work of one look-up in a map.
type Effort struct {
	gone func() error
	left int
	// nextLook is the value of left at which to call gone again.
	nextLook int
}

// NewEffort allows some steps, for as long as the caller waits.
func NewEffort(ctx context.Context, steps int) *Effort {
	return &Effort{gone: ctx.Err, left: steps, nextLook: steps - stepsBetweenLooks}
}

// Spend counts work that is about to be done, and reports whether it may be.
func (e *Effort) Spend(steps int) bool {
	e.left -= steps
	if e.left >= 0 && e.left < e.nextLook {
		e.nextLook = e.left - stepsBetweenLooks
		if e.gone() != nil {
			e.giveUp()
		}
	}
	return !e.Exhausted()
}

// Exhausted reports whether some work was refused.
func (e *Effort) Exhausted() bool { return e.left < 0 }

func (e *Effort) giveUp() { e.left = -1 }
