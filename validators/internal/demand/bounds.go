package demand

import "github.com/validatord/validatord/internal/display"

// maxShapesCompared keeps crowdOfLargeBundles, which is quadratic, from using up the effort of a search.
const maxShapesCompared = 32

// onAnyNodes tries what is quick to see before it searches.
func (p placing) onAnyNodes() string {
	for _, shape := range p.shapes {
		if most := shape.capacity(p.groups, p.view); most < shape.Count {
			return display.Sprintf("there are %d bundles like %s, which needs %s, and all the nodes together hold %d",
				shape.Count, shape.name(), shape.describeAmounts(), most)
		}
	}
	if len(p.shapes) < 2 {
		return ""
	}
	search := newPacker(p)
	if needed, offered, short := search.shortTotal(); short {
		return display.Sprintf("the bundles need %s in all, and the nodes that they fit have %s",
			needed.String(), offered.String())
	}
	if crowd := p.crowdOfLargeBundles(); crowd != "" {
		return crowd
	}
	if search.packRest() {
		return ""
	}
	return "each bundle fits a node, and there is enough in all, but no way of sharing out the nodes holds them at once"
}

// crowdOfLargeBundles finds an amount such that the bundles which need at least that much outnumber the places for it.
func (p placing) crowdOfLargeBundles() string {
	if len(p.shapes) > maxShapesCompared {
		return ""
	}
	for _, shape := range p.shapes {
		for _, least := range shape.amounts {
			request := Request{amounts: []amount{least}}
			if !p.effort.spend(len(p.shapes) + request.Steps(p.groups)/passes) {
				return ""
			}
			bundles, places := p.bundlesWithAtLeast(least), request.capacity(p.groups, p.view)
			if bundles > places {
				return display.Sprintf("%d bundles need %s or more, and all the nodes together hold %d of those",
					bundles, least.String(), places)
			}
		}
	}
	return ""
}

func (p placing) bundlesWithAtLeast(least amount) int64 {
	var bundles int64
	for _, shape := range p.shapes {
		if shape.amountOf(least.resource).units >= least.units {
			bundles = plus(bundles, shape.Count)
		}
	}
	return bundles
}
