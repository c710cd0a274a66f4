package demand

// stepsPerSharing counts for setting up the search of one node's devices, for each size of share.
const stepsPerSharing = 100

// devicesSuffice reports whether one node's devices can be shared out among bundles whose totals it holds.
// Three bundles of 0.6 GPU need three GPUs, since each share comes from a single one.
func devicesSuffice(g *Group, load []Shape, view outlook, effort *Effort) bool {
	if !effort.spend(len(devices) * len(load)) {
		return false
	}
	for _, device := range devices {
		var shares []Shape
		var shareCount, wholeUnits int64
		for _, shape := range load {
			switch wanted := shape.amountOf(device); {
			case wanted.units == 0:
			case wanted.isShare():
				part := Request{amounts: []amount{{"share", wanted.units}}}
				shares = append(shares, Shape{Request: part, Count: shape.Count})
				shareCount = plus(shareCount, shape.Count)
			default:
				wholeUnits = plus(wholeUnits, times(wanted.units, shape.Count))
			}
		}
		if shareCount < 2 {
			continue
		}
		offered := g.offers(device, view)
		if offered == unlimited || shareCount <= (offered-wholeUnits)/unitsPerWhole {
			continue
		}
		if !sharesFit(shares, offered-wholeUnits, effort) {
			return false
		}
	}
	return true
}

// sharesFit is the same question as that of bundles on nodes, with each device in the place of a node.
func sharesFit(shares []Shape, freeUnits int64, effort *Effort) bool {
	// Half a unit more keeps the fraction from being rounded down.
	part := (float64(freeUnits%unitsPerWhole) + 0.5) / unitsPerWhole
	free := []Group{
		{Count: freeUnits / unitsPerWhole, Resources: map[string]float64{"share": 1}, Running: true},
		{Count: 1, Resources: map[string]float64{"share": part}, Running: true},
	}
	return effort.spend(stepsPerSharing*len(shares)) && placing{shares, free, atWorst, effort}.onAnyNodes() == ""
}
