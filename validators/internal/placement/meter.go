package placement

// What some pieces of work count for. A step takes some tens of nanoseconds, or keeps a few bytes alive.
const (
	stepsPerCheck     = 4
	stepsPerCondition = 3
	stepsPerDaemon    = 16
	// A value that is kept until the reply is written.
	stepsPerKeptValue = 40
	// A role, a term or a pool, each of which holds sets of instance types.
	stepsPerKeptObject = 250
	stepsPerReason     = 40
	// Finding the instance types that meet a condition.
	stepsPerSelection = 200
	// Working out how much each instance type has of a resource, and each set of types that this keeps.
	stepsPerResource = 2000
	stepsPerKeptSet  = 80
)

// Spend is told of work as it is done. An error stops the work, and must come again from each later call.
type Spend func(steps int) error

// meter passes steps on in batches. One goroutine uses it.
type meter struct {
	report  Spend
	pending int
	err     error
}

// spend counts steps that are about to be taken, and returns whether to go on.
func (m *meter) spend(steps int) bool {
	const batch = 200
	m.pending += steps
	if m.pending >= batch {
		return m.flush() == nil
	}
	return m.err == nil
}

// flush returns the error that stopped the work, if any did. What was worked out since then is incomplete.
func (m *meter) flush() error {
	if m.err == nil {
		m.err = m.report(m.pending)
	}
	m.pending = 0
	return m.err
}
