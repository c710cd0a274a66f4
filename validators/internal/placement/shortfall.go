package placement

import (
	"math"
	"slices"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/quantity"
)

// fit is a role with the places that admit it.
type fit struct {
	*role
	places []*Place
}

func newFit(r *role, outcomes []outcome) fit {
	f := fit{role: r}
	for _, o := range outcomes {
		if o.distance == 0 {
			f.places = append(f.places, o.place)
		}
	}
	return f
}

// roomLeft returns what is left of a pool's limits, or of a node once the pods that are known to run there are counted.
func (e *Explainer) roomLeft(place *Place) quantity.List {
	if place.node == nil {
		return place.room
	}
	running, known := e.running[place.name]
	if !known {
		return place.node.spare
	}
	if e.free[place] == nil && e.meter.spend(stepsPerCheck*len(running)) {
		put(&e.free, place, without(place.room, quantity.Merge(slices.Clone(running), quantity.Sum)))
	}
	return e.free[place]
}

// shortfall says why not all of a role's pods fit, or is nil.
func (e *Explainer) shortfall(f fit, outcomes []outcome) *string {
	if len(f.places) == 0 || f.perNode {
		return nil
	}
	var room float64
	for _, place := range f.places {
		room += e.podsThatFit(f.role, place)
		if room >= float64(f.count) {
			return nil
		}
	}
	text := display.Sprintf("%s has %d pods; %s has room for %.0f", f.name, f.count, whatIsLeft(f.places), room)
	if f.count == 1 {
		text = display.Sprintf("%s is too little for %s", whatIsLeft(f.places), f.name)
	}
	if i := slices.IndexFunc(outcomes, outcome.isOnPool); i >= len(f.places) {
		text += ", and no pool can add a node: " + e.mainReasons(outcomes[i])
	}
	return &text
}

// podsThatFit returns how many of a role's pods a place can hold at the most.
func (e *Explainer) podsThatFit(r *role, place *Place) float64 {
	e.meter.spend(1 + len(r.requests))
	room, pods := e.roomLeft(place), math.Inf(1)
	if left, capped := room.Get(podsResource); capped && place.node != nil {
		pods = left.AsApproximateFloat64()
	}
	for _, request := range r.requests {
		if left, capped := room.Get(request.Name); capped {
			// The nudge keeps 0.3 / 0.1 from rounding down to 2.
			pods = min(pods, math.Floor(left.AsApproximateFloat64()/request.Quantity.AsApproximateFloat64()*(1+1e-12)))
		}
	}
	return max(pods, 0)
}

// jointShortfall compares the sum over all roles with the sum over all their places.
func (e *Explainer) jointShortfall(fits []fit) *string {
	var needs []quantity.Amount
	var places []*Place
	seen := map[*Place]bool{}
	for _, f := range fits {
		if len(f.places) == 0 || !e.meter.spend(len(f.places)) {
			return nil
		}
		if !f.follows {
			needs = append(needs, f.requests.Times(int64(f.count))...)
		}
		for _, place := range f.places {
			if !seen[place] {
				seen[place] = true
				places = append(places, place)
			}
		}
	}
	for _, need := range quantity.Merge(needs, quantity.Sum) {
		if room, short := e.roomBelow(places, need); short {
			return new(display.Sprintf("the job's pods need %s of %s in all; %s comes to %s",
				quantity.Text(need.Quantity), need.Name, whatIsLeft(places), quantity.Text(room)))
		}
	}
	return nil
}

// roomBelow returns what the places have left of a resource, if that is below the need.
func (e *Explainer) roomBelow(places []*Place, need quantity.Amount) (room quantity.Quantity, short bool) {
	for _, place := range places {
		left, capped := e.roomLeft(place).Get(need.Name)
		room = quantity.Sum(room, quantity.Max(left, quantity.Count(0)))
		if !e.meter.spend(stepsPerCheck) || !capped || !quantity.Less(room, need.Quantity) {
			return room, false
		}
	}
	return room, true
}

func whatIsLeft(places []*Place) string {
	if len(places) > 1 {
		return display.Sprintf("what is left on %s and %d more", places[0], len(places)-1)
	}
	return display.Sprintf("what is left on %s", places[0])
}
