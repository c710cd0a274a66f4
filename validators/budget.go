package validators

import "context"

// A request is large once it passes one of these. Up to there it takes a few milliseconds, and about 1 MiB.
const (
	// SmallValues is the most values that a request may have without being large.
	SmallValues      = 8192
	smallSteps       = stepsPerValue * SmallValues
	smallComparisons = 200_000
	smallReplyBytes  = 512 << 10
)

// stepsPerValue is how much work a request may cause for each value that it may have.
const stepsPerValue = 4

// Queue lets a server bound how many large requests are worked on at once. Bytes do not tell which those are:
// a short text of aliases may expand to a great many values, and a short request may draw a long reply.
type Queue interface {
	// Wait returns when the request may go on. An error ends the request.
	Wait(ctx context.Context) error
}

// QueueKey is the key under which a request's context may hold a Queue.
type QueueKey struct{}

// budget counts what one request has cost, over all its items, documents and aliases. One goroutine uses it.
// A nil budget never runs out.
type budget struct {
	ctx    context.Context //nolint:containedctx // A budget lives as long as one request.
	limits *Limits

	values, steps, comparisons, replyBytes int
	// otherValues is the count of the pass over the texts that is not under way. See swapValues.
	otherValues int
	isLarge     bool
	// err is why the work must stop.
	err error
}

// begin returns a Validator for one request, with a budget of its own. The items of a batch share the batch's.
func (v *Validator) begin(ctx context.Context) *Validator {
	if v.budget != nil {
		return v
	}
	request := &struct {
		Validator
		own budget
	}{*v, budget{ctx: ctx, limits: &v.limits}}
	request.budget, request.text.Meter = &request.own, &request.own
	return &request.Validator
}

// Err returns why the work must stop: the budget has run out, or the caller has gone.
func (b *budget) Err() error {
	if b == nil {
		return nil
	}
	if b.err == nil {
		b.err = b.ctx.Err()
	}
	return b.err
}

// Expect is called before values are read. It returns an error if there is no room for them.
func (b *budget) Expect(values int) error {
	if b == nil {
		return nil
	}
	if b.values+values > b.limits.Values && b.err == nil {
		b.err = b.limits.TooManyValues()
	}
	if b.values+values > SmallValues {
		b.becomeLarge()
	}
	return b.Err()
}

// expectText has a request wait at once if its text is likely to make it large, so that no work is lost if it is shed.
func (b *budget) expectText(length int) {
	const usualBytesPerValue = 4
	if length > usualBytesPerValue*SmallValues {
		b.becomeLarge()
	}
}

// Spend counts values that are about to be checked.
func (b *budget) Spend(values int) error {
	if b == nil {
		return nil
	}
	b.values += values
	return b.Expect(0)
}

// Step counts work that rules have done.
func (b *budget) Step(steps int) error {
	if b == nil {
		return nil
	}
	b.steps += steps
	if b.steps > stepsPerValue*b.limits.Values && b.err == nil {
		b.err = overLimit("", "checking the request, with all that is made from its objects, "+
			"is over the limit on work; send less at once")
	}
	if b.steps > smallSteps {
		b.becomeLarge()
	}
	return b.Err()
}

// swapValues changes between the pass that learns from the texts and the one that checks them. Each has the limit.
func (b *budget) swapValues() {
	if b != nil {
		b.values, b.otherValues = b.otherValues, b.values
	}
}

// compare counts comparisons that are about to be made. field is the part of the request that asks for them.
func (b *budget) compare(field string, comparisons int) error {
	if b == nil {
		return nil
	}
	b.comparisons += comparisons
	if b.comparisons > b.limits.Comparisons && b.err == nil {
		b.err = overLimit(field,
			"the request is over the limit of %d comparisons; send less at once", b.limits.Comparisons)
	}
	if b.comparisons > smallComparisons {
		b.becomeLarge()
	}
	return b.Err()
}

func (b *budget) becomeLarge() {
	if b.isLarge || b.err != nil {
		return
	}
	b.isLarge = true
	if queue, ok := b.ctx.Value(QueueKey{}).(Queue); ok {
		b.err = queue.Wait(b.ctx)
	}
}

// TooManyValues returns the refusal of a request that is over the limit on values. A transport may count them too.
func (l Limits) TooManyValues() error {
	return overLimit("", "the request is over the limit of %d values, where aliases are expanded and "+
		"a list item counts as %d; send less at once", l.Values, ValuesPerItem)
}
