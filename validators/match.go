package validators

import (
	"cmp"
	"context"
	"slices"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// MatchSelector says which nodes meet a Kubernetes selector, or whether a demand of Ray's can ever be met.
func (v *Validator) MatchSelector(
	ctx context.Context, request *validatordv1.MatchSelectorRequest,
) (*validatordv1.MatchSelectorResponse, error) {
	if request == nil {
		request = new(validatordv1.MatchSelectorRequest)
	}
	selector := selectorOf(request)
	err := cmp.Or(checkEnum("dialect", request.GetDialect()), checkDialect(selector),
		checkDemand(request), checkNodes(request.GetNodes()))
	if err != nil {
		return nil, err
	}
	v = v.begin(ctx)
	var response *validatordv1.MatchSelectorResponse
	if request.GetDialect() == validatordv1.Dialect_DIALECT_KUBERNETES {
		response, err = v.matchKubernetes(selector, request.GetNodes())
	} else {
		response, err = v.matchRay(request)
	}
	if err != nil {
		return nil, err
	}
	return finish(v, response)
}

func selectorOf(request *validatordv1.MatchSelectorRequest) *validatordv1.ValidateSelectorRequest {
	return &validatordv1.ValidateSelectorRequest{
		Dialect:             request.GetDialect(),
		Disable:             request.GetDisable(),
		LabelSelector:       request.GetLabelSelector(),
		FallbackStrategy:    request.GetFallbackStrategy(),
		BundleLabelSelector: request.GetBundleLabelSelector(),
		Expression:          request.GetExpression(),
		Selector:            request.GetSelector(),
		NodeSelectorTerms:   request.GetNodeSelectorTerms(),
	}
}

func (v *Validator) matchKubernetes(
	request *validatordv1.ValidateSelectorRequest, nodes []*validatordv1.LabeledNode,
) (*validatordv1.MatchSelectorResponse, error) {
	s, err := v.readSelection(request)
	if err != nil {
		return nil, err
	}
	response := &validatordv1.MatchSelectorResponse{Valid: s.Valid, Violations: s.Violations, Omitted: s.Omitted}
	if !s.Valid {
		return response, nil
	}
	selector := nodeSelector{
		all: requirement.Combine(slices.Concat(s.choices[0].Requirements, s.choices[1].Requirements)),
	}
	for _, term := range request.GetNodeSelectorTerms() {
		selector.terms = append(selector.terms, requirement.NewTerm(term))
	}
	lists, found := newMatchLists(v.budget, response, 0), new(validatordv1.BundleMatch)
	if err := v.budget.compare("nodes", selector.steps()*len(nodes)); err != nil {
		return nil, err
	}
	for _, node := range nodes {
		miss, matches := selector.match(node)
		if matches {
			response.Matched = true
			lists.addNode(found, node.GetName())
		} else if !lists.full {
			lists.addMismatch(found, describeMiss(node, miss))
		}
		if err := v.budget.Err(); err != nil {
			return nil, err
		}
	}
	response.Nodes, response.Mismatches, response.Truncated = found.GetNodes(), found.GetMismatches(), lists.truncated()
	return response, nil
}

// nodeSelector has conditions that must all hold, and terms of which one must, if there are any.
type nodeSelector struct {
	all   requirement.Conditions
	terms []requirement.Term
}

func (s nodeSelector) steps() int {
	steps := 1 + s.all.Steps()
	for _, term := range s.terms {
		steps += 1 + term.Labels.Steps() + term.Fields.Steps()
	}
	return steps
}

func (s nodeSelector) match(node *validatordv1.LabeledNode) (requirement.Miss, bool) {
	if unmet := s.all.FirstUnmet(node.GetLabels()); unmet != nil {
		return requirement.Miss{Condition: unmet}, false
	}
	return requirement.MatchAny(s.terms, node.GetName(), node.GetLabels())
}

func describeMiss(node *validatordv1.LabeledNode, miss requirement.Miss) *validatordv1.Mismatch {
	unmet, labels := miss.Condition, node.GetLabels()
	if unmet == nil {
		return &validatordv1.Mismatch{Node: node.GetName(), Reason: "an empty term matches no node"}
	}
	if miss.OnName {
		labels = map[string]string{unmet.Key: node.GetName()}
	}
	return &validatordv1.Mismatch{Node: node.GetName(), Key: echoKey(unmet.Key), Reason: unmet.Against(labels)}
}
