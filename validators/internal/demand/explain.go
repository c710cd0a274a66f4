package demand

import (
	"slices"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// Mismatch is why the nodes of one group cannot hold a request.
type Mismatch struct {
	// Label or Resource is what falls short. Both are empty for a group that can have no nodes.
	Label, Resource string
	Reason          string
}

// MismatchOn explains a No of FitOn.
func (r Request) MismatchOn(g *Group) Mismatch {
	if unmet := r.unmetCondition(g, atBest); unmet != nil {
		return Mismatch{Label: unmet.Key, Reason: unmet.Against(g.Labels)}
	}
	if unmet := r.unmetAmount(g, atBest); unmet != nil {
		reason := display.Sprintf("wants %s; the node has %s", unmet.String(), g.offer(unmet.resource).String())
		return Mismatch{Resource: unmet.resource, Reason: reason}
	}
	return Mismatch{Reason: "the group can have no nodes"}
}

func (g *Group) offer(resource string) amount { return amount{resource, g.offers(resource, atBest)} }

// Explain says why Fit is No or Maybe, in words that follow the name of what asks:
// `needs 2 GPU, and the most on one node is 1 GPU, in "gpu"`. It returns "" for a Yes.
func (r Request) Explain(groups []Group) string {
	switch r.Fit(groups) {
	case Yes:
		return ""
	case Maybe:
		return r.doubt(groups)
	default:
		return r.shortfall(groups) + r.emptyGroupHint(groups)
	}
}

// doubt names something that the request needs of a group, and that is not known until a node starts.
func (r Request) doubt(groups []Group) string {
	const unknown = "; whether %q has that is known only once its nodes start"
	for i := range groups {
		g := &groups[i]
		if r.FitOn(g) != Maybe {
			continue
		}
		if unsure := r.unmetCondition(g, atWorst); unsure != nil {
			return display.Sprintf("selects %s"+unknown, unsure.String(), g.Name)
		}
		return display.Sprintf("needs %s"+unknown, r.unmetAmount(g, atWorst).String(), g.Name)
	}
	return ""
}

func (r Request) shortfall(groups []Group) string {
	var populated, selected []*Group
	for i := range groups {
		g := &groups[i]
		if g.Count <= 0 {
			continue
		}
		populated = append(populated, g)
		if r.unmetCondition(g, atBest) == nil {
			selected = append(selected, g)
		}
	}
	switch {
	case len(populated) == 0:
		return "needs a node, and there is none"
	case len(selected) == 0:
		return r.labelShortfall(populated)
	case len(selected) < len(populated):
		return r.resourceShortfall(selected, "node that it selects")
	default:
		return r.resourceShortfall(selected, "node")
	}
}

func (r Request) labelShortfall(groups []*Group) string {
	for i := range r.selector {
		wanted := &r.selector[i]
		if !slices.ContainsFunc(groups, func(g *Group) bool { return g.meets(wanted, atBest) }) {
			return display.Sprintf("selects %s, and the nodes have %s", wanted.String(), labelsAt(groups, wanted.Key))
		}
	}
	first := groups[0]
	unmet := r.unmetCondition(first, atBest)
	return display.Sprintf("selects labels that no one node has together; it wants %s, and %q has %s",
		unmet.String(), first.Name, requirement.Has(first.Labels, unmet.Key))
}

// labelsAt lists the different things that the groups have at a key.
func labelsAt(groups []*Group, key string) []string {
	found := make([]string, len(groups))
	for i, g := range groups {
		found[i] = requirement.Has(g.Labels, key)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (r Request) resourceShortfall(groups []*Group, node string) string {
	for _, wanted := range r.amounts {
		largest := richestIn(groups, wanted.resource)
		switch most := largest.offer(wanted.resource); {
		case most.units == 0:
			return display.Sprintf("needs %s, and no %s has any", wanted.String(), node)
		case most.units < wanted.units:
			return display.Sprintf("needs %s, and the most on one %s is %s, in %q",
				wanted.String(), node, most.String(), largest.Name)
		}
	}
	// Each resource is enough somewhere. Name two that no node has together, or at least this one has not.
	wanted := r.unmetAmount(groups[0], atBest)
	largest := richestIn(groups, wanted.resource)
	lacking := r.unmetAmount(largest, atBest)
	return display.Sprintf("needs resources that no one %s has together; %q has the %s, but %s where %s is needed",
		node, largest.Name, wanted.String(), largest.offer(lacking.resource).String(), lacking.figure())
}

func richestIn(groups []*Group, resource string) *Group {
	richest, most := groups[0], int64(0)
	for _, g := range groups {
		if offered := g.offers(resource, atBest); offered > most {
			richest, most = g, offered
		}
	}
	return richest
}

func (r Request) emptyGroupHint(groups []Group) string {
	for i := range groups {
		if groups[i].Count <= 0 && r.fits(&groups[i], atBest) {
			return display.Sprintf("; %q would do, but it can have no nodes", groups[i].Name)
		}
	}
	return ""
}
