package placement

import (
	"math"
	"slices"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/quantity"
)

// fit is a role with the places that admit it.
type fit struct {
	*demand
	places []*Place
}

// shortfalls says, for each role, why not all of its pods fit, or "".
func shortfalls(fits []fit) []string {
	texts := make([]string, len(fits))
	for i, f := range fits {
		if room := f.room(); len(f.places) > 0 && room < float64(f.Count) {
			texts[i] = display.Sprintf("%s has %d pods; the limits of %s leave room for %.0f", f.Name, f.Count, names(f.places), room)
		}
	}
	if len(fits) > 1 && !slices.ContainsFunc(texts, func(text string) bool { return text != "" }) {
		texts[len(texts)-1] = jointShortfall(fits)
	}
	return texts
}

// room returns how many of the role's pods its places can hold at the most.
func (f fit) room() float64 {
	var total float64
	for _, place := range f.places {
		pods := math.Inf(1)
		if limit, capped := place.room.Get("pods"); capped && place.pool == nil {
			pods = limit.AsFloat64Slow()
		}
		for _, request := range f.requests {
			if limit, capped := place.room.Get(request.Name); capped {
				// The nudge keeps 0.3 / 0.1 from rounding down to 2.
				pods = min(pods, math.Floor(limit.AsApproximateFloat64()/request.Quantity.AsApproximateFloat64()*(1+1e-12)))
			}
		}
		if total += pods; total >= float64(f.Count) {
			break
		}
	}
	return total
}

// jointShortfall holds the sum over all roles against the sum over all their places.
func jointShortfall(fits []fit) string {
	var needs []quantity.Amount
	seen := map[*Place]bool{}
	var places []*Place
	for _, f := range fits {
		if len(f.places) == 0 {
			return ""
		}
		needs = append(needs, f.requests.Times(int64(f.Count))...)
		for _, place := range f.places {
			if !seen[place] {
				seen[place], places = true, append(places, place)
			}
		}
	}
	for _, need := range quantity.Merge(needs, quantity.Sum) {
		if room, short := roomBelow(places, need); short {
			return display.Sprintf("the job's pods need %s of %s in all; the limits of %s come to %s",
				quantity.Text(need.Quantity), need.Name, names(places), quantity.Text(room))
		}
	}
	return ""
}

// roomBelow returns the places' total limit on a resource, if that is below the need.
func roomBelow(places []*Place, need quantity.Amount) (room quantity.Quantity, short bool) {
	for _, place := range places {
		limit, capped := place.room.Get(need.Name)
		if room = quantity.Sum(room, limit); !capped || !quantity.Less(room, need.Quantity) {
			return room, false
		}
	}
	return room, true
}

func names(places []*Place) []string {
	all := make([]string, len(places))
	for i, place := range places {
		all[i] = place.String()
	}
	return all
}
