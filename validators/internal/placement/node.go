package placement

import (
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/requirement"
)

const podsResource = "pods"

type node struct {
	labels   map[string]string
	cordoned bool
	// spare is what DaemonSets leave of the node's room.
	spare quantity.List
}

// NodePlace returns the place that a Node is.
func NodePlace(object *kubev1.Node) *Place {
	amounts := object.GetStatus().GetAllocatable()
	if len(amounts) == 0 {
		amounts = object.GetStatus().GetCapacity()
	}
	return &Place{
		kind: "Node", name: object.GetMetadata().GetName(),
		taints: Taints(object.GetSpec().GetTaints()), room: quantity.ListOf(amounts),
		node: &node{labels: object.GetMetadata().GetLabels(), cordoned: object.GetSpec().GetUnschedulable()},
	}
}

// checkNode decides as kube-scheduler's filters do, for a node that runs only its DaemonSets.
func (d *demand) checkNode(v *verdict, place *Place) {
	d.checkNodeAdmits(v, place)
	if v.isBeaten() {
		return
	}
	v.spend(stepsPerCondition * len(d.requests))
	room := place.node.spare
	if d.isDaemon {
		room = place.room
	}
	for _, request := range d.requests {
		name, wants := request.Name, request.Quantity
		has, known := room.Get(name)
		// A node that lists its resources has no device that it leaves out.
		known = known || len(room) > 0 && (pod.IsExtended(name) || pod.IsHugePages(name))
		if !known || !quantity.Less(has, wants) {
			continue
		}
		if v.fail(shortOf(has.AsApproximateFloat64(), wants.AsApproximateFloat64())) {
			v.because("%s requests %s of %s; %s has %s",
				d.name, quantity.Text(wants), name, place, place.has(name, has))
		}
	}
	if pods, known := room.Get(podsResource); known && pods.Sign() <= 0 && v.fail(tooSmall) {
		v.because("%s is a pod; %s has room for none", d.name, place)
	}
}

// has says what a node has of a resource.
func (p *Place) has(name string, spare quantity.Quantity) string {
	allocatable, _ := p.room.Get(name)
	text := quantity.Text(allocatable) + " allocatable"
	if quantity.Less(spare, allocatable) {
		text += ", of which DaemonSets leave " + quantity.Text(quantity.Max(spare, quantity.Count(0)))
	}
	return text
}

// checkNodeAdmits checks all but the node's resources.
func (d *demand) checkNodeAdmits(v *verdict, place *Place) {
	labels := place.node.labels
	v.spend(len(d.nodeSelector))
	for _, term := range d.nodeTerms {
		v.spend(1 + len(term.Labels) + len(term.Fields))
	}
	if unmet := d.nodeSelector.FirstUnmet(labels); unmet != nil {
		d.missNode(v, place, requirement.Miss{Condition: unmet})
	}
	if miss, matches := requirement.MatchAny(d.nodeTerms, place.name, labels); !matches {
		d.missNode(v, place, miss)
	}
	if d.nodeName != "" {
		// Such a pod goes around the scheduler.
		if d.nodeName != place.name && v.fail(hopeless) {
			v.because("%s names node %q; this is %s", d.name, d.nodeName, place)
		}
		return
	}
	keptOff := place.node.cordoned && !d.tolerated.cover("node.kubernetes.io/unschedulable", "", "NoSchedule")
	if keptOff && v.fail(unready) {
		v.because("%s is cordoned; %s does not tolerate that", place, d.name)
	}
	d.checkTaints(v, place)
}

func (d *demand) missNode(v *verdict, place *Place, miss requirement.Miss) {
	distance := mislabeled
	if miss.OnName {
		distance = hopeless
	}
	switch {
	case !v.fail(distance):
	case miss.Condition == nil:
		v.because("%s has an empty affinity term; neither %s nor any other node matches that", d.name, place)
	case miss.OnName:
		v.because("%s selects %s; this is %s", d.name, miss.Condition, place)
	default:
		has := requirement.Has(place.node.labels, miss.Condition.Key)
		v.because("%s selects %s; %s has %s", d.name, miss.Condition, place, has)
	}
}
