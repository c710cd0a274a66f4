package demand

import (
	"cmp"
	"slices"

	"github.com/validatord/validatord/validators/internal/requirement"
)

// Request is what a task, an actor or a bundle needs of one node.
type Request struct {
	// amounts is sorted by resource, and holds no zero.
	amounts  []amount
	selector requirement.Conditions
}

// NewRequest rounds resources as Ray's scheduler does. The selector may be nil.
func NewRequest(resources map[string]float64, selector []requirement.Requirement) Request {
	amounts := make([]amount, 0, len(resources))
	for name, value := range resources {
		if units := toUnits(value); units > 0 {
			amounts = append(amounts, amount{name, units})
		}
	}
	slices.SortFunc(amounts, byResource)
	return Request{amounts: amounts}.Selecting(selector)
}

func byResource(a, b amount) int { return cmp.Compare(a.resource, b.resource) }

// Selecting returns the request with another selector, as a fallback has.
func (r Request) Selecting(selector []requirement.Requirement) Request {
	return Request{r.amounts, requirement.Combine(selector)}
}

// Fit says whether a node of some group can hold the request. Explain gives the words for a No or a Maybe.
func (r Request) Fit(groups []Group) Answer {
	best := No
	for i := range groups {
		best = max(best, r.FitOn(&groups[i]))
		if best == Yes {
			break
		}
	}
	return best
}

// FitOn says whether a node of one group can hold the request.
func (r Request) FitOn(g *Group) Answer {
	switch {
	case g.Count <= 0:
		return No
	case r.fits(g, atWorst):
		return Yes
	case !g.Running && r.fits(g, atBest):
		return Maybe
	default:
		return No
	}
}

// Capacity returns the most copies of the request that the groups could ever hold at once.
// It is math.MaxInt64 if nothing that is known limits them.
func (r Request) Capacity(groups []Group) int64 { return r.capacity(groups, atBest) }

func (r Request) capacity(groups []Group, view outlook) int64 {
	var total int64
	for i := range groups {
		total = plus(total, times(max(groups[i].Count, 0), r.copiesOn(&groups[i], view)))
	}
	return total
}

// copiesOn returns how many copies of the request one node holds.
func (r Request) copiesOn(g *Group, view outlook) int64 {
	if !r.fits(g, view) {
		return 0
	}
	copies := int64(unlimited)
	for _, wanted := range r.amounts {
		switch offered := g.offers(wanted.resource, view); {
		case offered == unlimited:
		case wanted.isShare():
			onWholeDevices := offered / unitsPerWhole * (unitsPerWhole / wanted.units)
			copies = min(copies, onWholeDevices+offered%unitsPerWhole/wanted.units)
		default:
			copies = min(copies, offered/wanted.units)
		}
	}
	return copies
}

func (r Request) fits(g *Group, view outlook) bool {
	return r.unmetCondition(g, view) == nil && r.unmetAmount(g, view) == nil
}

func (r Request) unmetCondition(g *Group, view outlook) *requirement.Condition {
	for i := range r.selector {
		if !g.meets(&r.selector[i], view) {
			return &r.selector[i]
		}
	}
	return nil
}

func (r Request) unmetAmount(g *Group, view outlook) *amount {
	for i, wanted := range r.amounts {
		if g.offers(wanted.resource, view) < wanted.units {
			return &r.amounts[i]
		}
	}
	return nil
}

// amountOf returns how much of a resource the request asks for.
func (r Request) amountOf(resource string) amount {
	none := amount{resource: resource}
	if i, found := slices.BinarySearchFunc(r.amounts, none, byResource); found {
		return r.amounts[i]
	}
	return none
}

// passes is how many times a request may be compared with one group.
const passes = 6

// Steps returns the most work, as Effort counts it, of finding and explaining how the request fits the groups.
func (r Request) Steps(groups []Group) int {
	// A long name takes longer to look up.
	const bytesPerStep = 64
	perGroup := 1 + r.selector.Steps()
	for _, wanted := range r.amounts {
		perGroup += 1 + len(wanted.resource)/bytesPerStep
	}
	size := len(groups)
	for i := range groups {
		if !groups[i].Running {
			// statesAcceleratorType reads all of a group's resources.
			size += len(groups[i].Resources)
		}
	}
	return passes * perGroup * size
}
