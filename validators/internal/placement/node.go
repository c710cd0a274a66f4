package placement

import (
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// NodePlace returns the place that a Node is.
func NodePlace(node *kubev1.Node) *Place {
	amounts := node.GetStatus().GetAllocatable()
	if len(amounts) == 0 {
		amounts = node.GetStatus().GetCapacity()
	}
	name := node.GetMetadata().GetName()
	place := &Place{
		kind: "Node", name: name, room: quantity.ListOf(amounts), cordoned: node.GetSpec().GetUnschedulable(),
		labels: node.GetMetadata().GetLabels(), fields: map[string]string{requirement.NodeNameField: name},
	}
	for _, taint := range node.GetSpec().GetTaints() {
		place.taints = append(place.taints, taint)
	}
	place.size = int64(len(place.taints))
	return place
}

// checkNode decides as kube-scheduler's filters do, for a node with no other pod.
func (d *demand) checkNode(v *verdict, place *Place) {
	switch named := d.Pod.Spec.GetNodeName(); {
	case named == "":
		if place.cordoned && !d.tolerates("node.kubernetes.io/unschedulable", "", "NoSchedule") && v.fail() {
			v.because("%s is cordoned; %s does not tolerate that", place, d.Name)
		}
		d.checkTaints(v, place)
	case named != place.name && v.fail():
		v.because("%s names node %q; this is %s", d.Name, named, place)
	}
	d.checkTerms(v, func(v *verdict, t *term) {
		if t.void && v.fail() {
			v.because("%s has an empty affinity term; neither %s nor any other node matches that", d.Name, place)
		}
		if unmet := t.written.FirstUnmet(place.labels); unmet != nil && v.fail() {
			v.because("%s selects %s; %s has %s", d.Name, unmet, place, requirement.Has(place.labels, unmet.Key))
		}
		if unmet := t.fields.FirstUnmet(place.fields); unmet != nil && v.fail() {
			v.because("%s selects %s; this is %s", d.Name, unmet, place)
		}
	})
	for _, request := range d.requests {
		name, wants := request.Name, request.Quantity
		// A node that lists its resources has no device that it leaves out.
		has, known := place.room.Get(name)
		known = known || len(place.room) > 0 && (pod.IsExtended(name) || pod.IsHugePages(name))
		if known && quantity.Less(has, wants) && v.fail() {
			v.because("%s requests %s of %s; %s has %s allocatable", d.Name, quantity.Text(wants), name, place, quantity.Text(has))
		}
	}
	if pods, known := place.room.Get("pods"); known && pods.Sign() <= 0 && v.fail() {
		v.because("%s is a pod; %s has room for none", d.Name, place)
	}
}
