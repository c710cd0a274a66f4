// Package demand says whether Ray's tasks, actors and placement groups can ever be scheduled.
//
// It looks at nodes that run nothing else. Its No is certain: whatever it cannot know makes a Maybe.
package demand

import (
	"slices"
	"strings"

	"github.com/validatord/validatord/validators/internal/requirement"
)

// Group is a number of like Ray nodes.
type Group struct {
	Name string
	// Count is the most nodes that the group can have.
	Count int64
	// Resources are those of one node, by Ray's names: CPU, GPU, memory in bytes, and custom ones.
	// A zero is a stated amount. If CPU or memory is left out, Ray measures it when the node starts.
	Resources map[string]float64
	Labels    map[string]string
	// MoreResources and MoreLabels say that the nodes may have any besides those listed.
	MoreResources, MoreLabels bool
	// Running says that the nodes have started, so that what Ray detects on them is listed already.
	Running bool
}

// Answer says whether a demand can be met.
type Answer uint8

// The answers, from worst to best.
const (
	No Answer = iota
	// Maybe hangs on what Ray detects when a node starts, or on a search that was cut short.
	Maybe
	Yes
)

// outlook is how to count what is known only once a node has started.
type outlook bool

const (
	atBest  outlook = true
	atWorst outlook = false
)

// offers returns the units of a resource on one node.
func (g *Group) offers(resource string, view outlook) int64 {
	stated, isStated := g.Resources[resource]
	if isStated || view == atWorst || g.Running {
		return toUnits(stated)
	}
	if g.MoreResources || g.mayDetect(resource) {
		return unlimited
	}
	return 0
}

// mayDetect reports whether Ray may give a node a resource that its group does not state.
func (g *Group) mayDetect(resource string) bool {
	switch {
	case resource == "CPU", isBytes(resource):
		return true
	case strings.HasPrefix(resource, acceleratorTypePrefix):
		return g.hasAccelerator() && !g.statesAcceleratorType()
	case strings.HasPrefix(resource, "node:"):
		// Each node has a resource named after its address.
		return resource != HeadResource
	default:
		// A TPU slice adds resources of its own, one of which has the slice's name.
		return g.Resources["TPU"] > 0 && !IsDevice(resource)
	}
}

func (g *Group) hasAccelerator() bool {
	return g.MoreResources || slices.ContainsFunc(devices[:], func(name string) bool { return g.Resources[name] > 0 })
}

func (g *Group) statesAcceleratorType() bool {
	for name := range g.Resources {
		if strings.HasPrefix(name, acceleratorTypePrefix) {
			return true
		}
	}
	return false
}

func (g *Group) meets(condition *requirement.Condition, view outlook) bool {
	if g.mayGainLabel(condition.Key) {
		return view == atBest
	}
	return condition.Allows(g.Labels, condition.Key)
}

// mayGainLabel reports whether a node may start with a label that its group does not state.
func (g *Group) mayGainLabel(key string) bool {
	if g.Running {
		return false
	}
	_, isStated := g.Labels[key]
	switch {
	case isStated:
		return false
	case g.MoreLabels, key == "ray.io/node-id":
		return true
	case key == "ray.io/accelerator-type":
		return g.hasAccelerator()
	default:
		return strings.HasPrefix(key, "ray.io/tpu-") && g.Resources["TPU"] > 0
	}
}
