package validators

import (
	"context"
	"slices"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// stepsPerAnswer is what one line of a reply counts for against the limit on comparisons.
const stepsPerAnswer = 100

// MatchSelector holds a selector against nodes.
func (v *Validator) MatchSelector(ctx context.Context, request *validatordv1.MatchSelectorRequest) (*validatordv1.MatchSelectorResponse, error) {
	if request == nil {
		request = new(validatordv1.MatchSelectorRequest)
	}
	s, err := v.readSelection(&validatordv1.ValidateSelectorRequest{
		Dialect: request.GetDialect(), Disable: request.GetDisable(),
		LabelSelector: request.GetLabelSelector(), FallbackStrategy: request.GetFallbackStrategy(),
		BundleLabelSelector: request.GetBundleLabelSelector(), BundleCount: request.BundleCount,
		Expression: request.GetExpression(), Selector: request.GetSelector(), NodeSelectorTerms: request.GetNodeSelectorTerms(),
	})
	if err != nil {
		return nil, err
	}
	response := &validatordv1.MatchSelectorResponse{Valid: s.Valid, Violations: s.Violations, Omitted: s.Omitted}
	if !s.Valid {
		return response, nil
	}
	nodes, steps := request.GetNodes(), stepsPerAnswer*(1+len(s.bundles))
	for _, selector := range s.all() {
		steps += 1 + len(selector.Requirements)
	}
	if steps*len(nodes) > v.limits.Comparisons {
		return nil, overLimit("nodes", "these selectors and %d nodes are over the limit of %d comparisons; send fewer at once", len(nodes), v.limits.Comparisons)
	}

	var winner matcher
	if request.GetDialect() == validatordv1.Dialect_DIALECT_KUBERNETES {
		winner = s.kubernetesMatcher()
	} else {
		winner, response.Fallback = s.choose(nodes)
	}
	response.Nodes, response.Mismatches = winner.match(nodes)
	response.Matched = len(response.GetNodes()) > 0
	for _, bundle := range s.bundles {
		match := new(validatordv1.BundleMatch)
		match.Nodes, match.Mismatches = matcher{all: requirement.Combine(bundle.Requirements)}.match(nodes)
		match.Matched = len(match.GetNodes()) > 0
		response.Matched, response.Bundles = response.GetMatched() && match.GetMatched(), append(response.Bundles, match)
	}
	return response, ctx.Err()
}

// choose returns Ray's first option that some node matches, or else its selector.
func (s *selection) choose(nodes []*validatordv1.LabeledNode) (_ matcher, fallback *int32) {
	for i, choice := range s.choices {
		conditions := requirement.Combine(choice.Requirements)
		if slices.ContainsFunc(nodes, func(node *validatordv1.LabeledNode) bool { return conditions.FirstUnmet(node.GetLabels()) == nil }) {
			if i > 0 {
				fallback = new(int32(i - 1))
			}
			return matcher{all: conditions}, fallback
		}
	}
	return matcher{all: requirement.Combine(s.choices[0].Requirements)}, nil
}

func (s *selection) kubernetesMatcher() matcher {
	m := matcher{all: requirement.Combine(slices.Concat(s.choices[0].Requirements, s.choices[1].Requirements))}
	for _, term := range s.terms {
		m.terms = append(m.terms, termMatcher{requirement.Combine(term.labels.Requirements), requirement.Combine(term.fields.Requirements)})
	}
	return m
}

// matcher holds conditions that must all hold, and terms of which one must, if there are any.
type matcher struct {
	all   requirement.Conditions
	terms []termMatcher
}

type termMatcher struct{ labels, fields requirement.Conditions }

func (m matcher) match(nodes []*validatordv1.LabeledNode) (names []string, mismatches []*validatordv1.Mismatch) {
	// Many nodes fail the same condition, whose words are made once.
	wants := map[*requirement.Condition]string{}
	for _, node := range nodes {
		unmet, labels, ok := m.firstUnmet(node)
		switch {
		case ok:
			names = append(names, node.GetName())
		case unmet == nil:
			mismatches = append(mismatches, &validatordv1.Mismatch{Node: node.GetName(), Reason: "an empty term matches no node"})
		default:
			if wants[unmet] == "" {
				wants[unmet] = "wants " + unmet.String() + "; the node has "
			}
			reason := display.Escape(wants[unmet] + requirement.Has(labels, unmet.Key))
			mismatches = append(mismatches, &validatordv1.Mismatch{Node: node.GetName(), Key: unmet.Key, Reason: reason})
		}
	}
	return names, mismatches
}

// firstUnmet returns whether a node matches. If not, it returns the condition, of the first term, and what that was held against.
func (m matcher) firstUnmet(node *validatordv1.LabeledNode) (unmet *requirement.Condition, labels map[string]string, ok bool) {
	if unmet := m.all.FirstUnmet(node.GetLabels()); unmet != nil {
		return unmet, node.GetLabels(), false
	}
	for _, term := range slices.Backward(m.terms) {
		if unmet, labels = term.labels.FirstUnmet(node.GetLabels()), node.GetLabels(); unmet == nil && len(term.fields) > 0 {
			labels = map[string]string{requirement.NodeNameField: node.GetName()}
			unmet = term.fields.FirstUnmet(labels)
		}
		if unmet == nil && len(term.labels)+len(term.fields) > 0 {
			return nil, nil, true
		}
	}
	return unmet, labels, len(m.terms) == 0
}
