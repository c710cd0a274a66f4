package placement

import (
	"slices"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/instance"
)

// How far each sort of obstacle puts a place from fitting. A pod's labels say most about where it was meant to run.
const (
	unready  = 1.0
	tooSmall = 1.0
	// A share of lacking is added for the share of a resource that is missing.
	lacking = 2.0
	tainted = 2.0
	// absent is for none of a resource. A pod that asks for GPUs is meant for the pool that has some, tainted or not.
	absent     = tainted + tooSmall + lacking
	mislabeled = absent + 1
	hopeless   = 2 * mislabeled
)

const maxReasons = 8

// verdict gathers whether a demand fits a place. Most are never shown, so words are made only on request.
type verdict struct {
	*meter
	explains bool
	// toBeat is the distance of the nearest place so far. Without words, a check stops once it is further.
	toBeat float64
	// distance is 0 if nothing stands in the way.
	distance float64
	reasons  []string

	// types are those of a pool's instance types that could hold the pod.
	types instance.Set
	// unlisted names a type or a family outside the table that may hold it too.
	unlisted string
}

func (v *verdict) fits() bool { return v.distance == 0 }

func (v *verdict) isBeaten() bool { return !v.explains && v.distance > v.toBeat }

// fail records an obstacle, and returns whether a reason is wanted for it.
func (v *verdict) fail(distance float64) bool {
	v.distance += distance
	return v.explains && len(v.reasons) < maxReasons
}

func (v *verdict) because(format string, args ...any) {
	v.spend(stepsPerReason)
	reason := display.Sprintf(format, args...)
	if !slices.Contains(v.reasons, reason) {
		v.reasons = append(v.reasons, reason)
	}
}

// shortOf returns the distance of a place that has too little of a resource.
func shortOf(has, wants float64) float64 {
	if has <= 0 {
		return absent
	}
	return tooSmall + lacking*(1-min(has/wants, 1))
}

// check tries a demand on a place.
func (d *demand) check(v *verdict, place *Place) {
	v.spend(stepsPerCheck + 1)
	if d.refusal != "" && v.fail(hopeless) {
		v.because("%s", d.refusal)
	}
	if place.pool != nil {
		d.checkPool(v, place)
	} else {
		d.checkNode(v, place)
	}
}

func (d *demand) checkTaints(v *verdict, place *Place) {
	for _, taint := range place.taints {
		if v.isBeaten() || !v.spend(stepsPerCheck) {
			return
		}
		if d.tolerated.keptOffBy(taint) && v.fail(tainted) {
			v.because("%s has the taint %s; %s does not tolerate it", place, taintText(taint), d.name)
		}
	}
}
