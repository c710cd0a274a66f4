package validators

import (
	"slices"

	"google.golang.org/protobuf/proto"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/demand"
	"github.com/validatord/validatord/validators/internal/ray"
	"github.com/validatord/validatord/validators/internal/report"
)

// rayDemand is a request in Ray's dialect, as its scheduler will read it.
type rayDemand struct {
	// choices are the task with its selector, and then with each fallback.
	choices []demand.Request
	// shapes are the different bundles. shapeOf holds each bundle's index among them.
	shapes   []demand.Shape
	shapeOf  []int
	strategy string
}

func (v *Validator) matchRay(request *validatordv1.MatchSelectorRequest) (*validatordv1.MatchSelectorResponse, error) {
	options, err := v.reportOptions(request.GetDisable())
	if err != nil {
		return nil, err
	}
	if err := v.budget.Spend(countSelector(selectorOf(request)) + countAmounts(request)); err != nil {
		return nil, err
	}
	groups, err := v.readGroups(request)
	if err != nil {
		return nil, err
	}
	r := report.New(options)
	d := readRayDemand(r.Root(), request)
	result := r.Finish(nil)
	response := &validatordv1.MatchSelectorResponse{
		Valid: result.Valid, Violations: result.Violations, Omitted: result.Omitted,
	}
	if !result.Valid {
		return response, nil
	}
	if err := v.budget.compare("nodes", d.steps(groups, v.limits.Comparisons)); err != nil {
		return nil, err
	}

	m := rayMatch{d, groups, v.budget, response, newMatchLists(v.budget, response, len(d.shapeOf))}
	verdict := demand.Verdict{Answer: demand.Yes}
	if len(request.GetBundles()) == 0 {
		verdict = m.matchTask()
	}
	if len(d.shapes) > 0 {
		m.listBundles()
		if ofBundles := m.placeBundles(); ofBundles.Answer < verdict.Answer {
			verdict = ofBundles
		}
	}
	response.Matched, response.Truncated = verdict.Answer != demand.No, m.lists.truncated()
	if verdict.Answer != demand.Yes {
		response.Reason = &verdict.Reason
	}
	if verdict.Answer == demand.Maybe {
		response.Uncertain = new(true)
	}
	return response, nil
}

func readRayDemand(root report.Field, request *validatordv1.MatchSelectorRequest) rayDemand {
	options := ray.Options{
		LabelSelector:       request.GetLabelSelector(),
		FallbackStrategy:    request.GetFallbackStrategy(),
		BundleLabelSelector: request.GetBundleLabelSelector(),
		BundleCount:         request.BundleCount,
	}
	if count := len(request.GetBundles()); count > 0 {
		options.BundleCount = new(int32(count))
	}
	selectors, bundleSelectors := options.Read(root)
	at := root.Child("resources")
	for name, amount := range request.GetResources() {
		ray.ValidateResource(at.Key(name), name, amount)
	}
	bundles := ray.ReadBundles(root, request.GetBundles(), request.GetStrategy(), bundleSelectors)

	d := rayDemand{strategy: request.GetStrategy()}
	task := demand.NewRequest(request.GetResources(), nil)
	for _, selector := range selectors {
		d.choices = append(d.choices, task.Selecting(selector.Requirements))
	}
	d.shapes, d.shapeOf = ray.Shapes(bundles)
	return d
}

// steps returns the work of comparing each part of the demand with each group. It stops counting past the limit.
func (d rayDemand) steps(groups []demand.Group, limit int) int {
	if len(groups) == 0 {
		return 0
	}
	requests := slices.Clone(d.choices)
	for _, shape := range d.shapes {
		requests = append(requests, shape.Request)
	}
	steps := 0
	for _, request := range requests {
		steps += request.Steps(groups)
		if steps > limit {
			break
		}
	}
	return steps
}

// rayMatch fills in the reply to a valid demand.
type rayMatch struct {
	rayDemand
	groups   []demand.Group
	budget   *budget
	response *validatordv1.MatchSelectorResponse
	lists    *matchLists
}

// matchTask lets the first choice win that some node can hold, by its labels and its resources both.
func (m rayMatch) matchTask() demand.Verdict {
	winner, best := 0, demand.No
	for i, choice := range m.choices {
		if best == demand.Yes || m.budget.Err() != nil {
			break
		}
		answer := choice.Fit(m.groups)
		if best == demand.No && answer != demand.No {
			winner = i
		}
		best = max(best, answer)
	}
	if winner > 0 {
		m.response.Fallback = new(int32(winner - 1))
	}
	found := m.list(m.choices[winner])
	m.response.Nodes, m.response.Mismatches = found.GetNodes(), found.GetMismatches()
	if best == demand.Yes {
		return demand.Verdict{Answer: best}
	}
	reason := "the task or actor " + m.choices[winner].Explain(m.groups)
	if best == demand.No && len(m.choices) > 1 {
		reason += "; no fallback fits either"
	}
	return demand.Verdict{Answer: best, Reason: reason}
}

func (m rayMatch) listBundles() {
	bundles := make([]*validatordv1.BundleMatch, len(m.shapeOf))
	for i := 0; i < len(bundles) && m.budget.Err() == nil; i++ {
		shape := m.shapes[m.shapeOf[i]]
		switch first := bundles[shape.Index]; {
		case first == nil:
			bundles[i] = m.list(shape.Request)
			bundles[i].Matched = shape.Fit(m.groups) != demand.No
		case m.lists.take(first):
			bundles[i] = proto.CloneOf(first)
		default:
			bundles[i] = &validatordv1.BundleMatch{Matched: first.GetMatched()}
		}
	}
	m.response.Bundles = bundles
}

// placeBundles lets the search use the comparisons that the request has left.
func (m rayMatch) placeBundles() demand.Verdict {
	if m.budget.Err() != nil {
		return demand.Verdict{Answer: demand.Maybe}
	}
	left := m.budget.limits.Comparisons - m.budget.comparisons
	effort := demand.NewMeteredEffort(left, func(steps int) error { return m.budget.compare("bundles", steps) })
	return demand.Place(m.shapes, m.strategy, m.groups, effort)
}

// list sorts the groups into those that may hold a request and those that cannot, while the reply has room.
func (m rayMatch) list(request demand.Request) *validatordv1.BundleMatch {
	found := new(validatordv1.BundleMatch)
	for i := 0; i < len(m.groups) && !m.lists.full; i++ {
		group := &m.groups[i]
		if request.FitOn(group) != demand.No {
			m.lists.addNode(found, group.Name)
			continue
		}
		short := request.MismatchOn(group)
		mismatch := &validatordv1.Mismatch{Node: group.Name, Key: echoKey(short.Label), Reason: short.Reason}
		if short.Resource != "" {
			mismatch.Resource = new(echoKey(short.Resource))
		}
		m.lists.addMismatch(found, mismatch)
	}
	return found
}
