package demand

import (
	"slices"
	"strconv"

	"github.com/validatord/validatord/validators/internal/requirement"
)

// The strategies of a placement group. Pack and Spread are preferences, so both fit wherever either does.
const (
	Pack         = "PACK"
	Spread       = "SPREAD"
	StrictPack   = "STRICT_PACK"
	StrictSpread = "STRICT_SPREAD"
)

// Shape is a number of like bundles.
type Shape struct {
	Request
	// Count is at least 1.
	Count int64
	// Index is the place of the first of them among the placement group's bundles.
	Index int
}

func (s Shape) name() string { return "bundle " + strconv.Itoa(s.Index) }

// Verdict is the answer on a placement group.
type Verdict struct {
	Answer Answer
	// Reason is a sentence that explains a No or a Maybe.
	Reason string
}

// Place says whether the groups can hold all the bundles at once. An empty strategy is Pack.
// The effort bounds the search. Before that, it does the work that each shape's Steps counts.
func Place(shapes []Shape, strategy string, groups []Group, effort *Effort) Verdict {
	var doubt string
	for _, shape := range shapes {
		if shape.Fit(groups) == No {
			return Verdict{No, shape.name() + " " + shape.Explain(groups)}
		}
		if doubt == "" {
			doubt = shape.namedDoubt(groups)
		}
	}
	shortfall := placing{shapes, groups, atBest, effort}.shortfall(strategy)
	switch {
	case effort.exhausted():
		return Verdict{Maybe, "the search was cut short at its limit, so whether the bundles fit is not known"}
	case shortfall != "":
		return Verdict{No, shortfall}
	case doubt == "":
		return Verdict{Answer: Yes}
	}
	shortfall = placing{shapes, groups, atWorst, effort}.shortfall(strategy)
	if shortfall != "" || effort.exhausted() {
		return Verdict{Maybe, doubt}
	}
	return Verdict{Answer: Yes}
}

func (s Shape) namedDoubt(groups []Group) string {
	doubt := s.doubt(groups)
	if doubt == "" {
		return ""
	}
	return s.name() + " " + doubt
}

// placing is one attempt to place bundles, with one outlook on what is not known.
type placing struct {
	shapes []Shape
	groups []Group
	view   outlook
	effort *Effort
}

// shortfall says why the bundles do not fit, or "" if they do. Once the effort is exhausted, it means nothing.
func (p placing) shortfall(strategy string) string {
	switch strategy {
	case StrictPack:
		return p.onOneNode()
	case StrictSpread:
		return p.onSeparateNodes()
	default:
		return p.onAnyNodes()
	}
}

func (p placing) onOneNode() string {
	const start = "with STRICT_PACK all bundles go on one node: the whole "
	whole := sum(p.shapes)
	enough := false
	for i := range p.groups {
		g := &p.groups[i]
		if g.Count <= 0 || !whole.fits(g, p.view) {
			continue
		}
		if devicesSuffice(g, p.shapes, p.view, p.effort) {
			return ""
		}
		enough = true
	}
	if enough {
		return start + "has fractions of a device that cannot be shared out, since each must come from a single device"
	}
	return start + whole.Explain(p.groups)
}

// sum returns what all the bundles need together.
func sum(shapes []Shape) Request {
	totals := map[string]int64{}
	var selector requirement.Conditions
	for _, shape := range shapes {
		selector = append(selector, shape.selector...)
		for _, wanted := range shape.amounts {
			totals[wanted.resource] = plus(totals[wanted.resource], times(wanted.units, shape.Count))
		}
	}
	amounts := make([]amount, 0, len(totals))
	for resource, units := range totals {
		amounts = append(amounts, amount{resource, units})
	}
	slices.SortFunc(amounts, byResource)
	return Request{amounts, selector}
}

func (r Request) describeAmounts() []string {
	texts := make([]string, len(r.amounts))
	for i, wanted := range r.amounts {
		texts[i] = wanted.String()
	}
	if len(texts) == 0 {
		return []string{"no resources"}
	}
	return texts
}
