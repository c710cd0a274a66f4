package validators

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/ray"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// selection is a selector request, as its scheduler will read it.
type selection struct {
	report.Result
	// choices are Ray's selector and its fallbacks, or the parts of a Kubernetes selector, which must all hold.
	choices []requirement.Selector
	bundles []requirement.Selector
	// Of the node selector terms, one must hold.
	terms []nodeTerm
}

type nodeTerm struct{ labels, fields requirement.Selector }

// ValidateSelector checks Ray's scheduling options, or a Kubernetes selector.
func (v *Validator) ValidateSelector(_ context.Context, request *validatordv1.ValidateSelectorRequest) (*validatordv1.ValidateSelectorResponse, error) {
	s, err := v.readSelection(request)
	if err != nil {
		return nil, err
	}
	response := &validatordv1.ValidateSelectorResponse{Valid: s.Valid, Violations: s.Violations, Omitted: s.Omitted}
	if !s.Valid {
		return response, nil
	}
	for _, selector := range s.all() {
		for _, r := range selector.Requirements {
			response.Constraints = append(response.Constraints,
				&validatordv1.Constraint{Source: selector.Source, Key: r.Key, Operator: r.Operator, Values: r.Values})
		}
	}
	return response, nil
}

func (s *selection) all() []requirement.Selector {
	all := slices.Concat(s.choices, s.bundles)
	for _, term := range s.terms {
		all = append(all, term.labels, term.fields)
	}
	return all
}

func (v *Validator) readSelection(request *validatordv1.ValidateSelectorRequest) (selection, error) {
	options, err := v.reportOptions(request.GetDisable())
	if err := cmp.Or(err, checkEnum("dialect", request.GetDialect()), checkDialect(request)); err != nil {
		return selection{}, err
	}
	var s selection
	r := report.New(options)
	if request.GetDialect() == validatordv1.Dialect_DIALECT_KUBERNETES {
		s.readKubernetes(r.Root(), request)
	} else if request != nil {
		s.choices, s.bundles = ray.Options{
			LabelSelector: request.GetLabelSelector(), FallbackStrategy: request.GetFallbackStrategy(),
			BundleLabelSelector: request.GetBundleLabelSelector(), BundleCount: request.BundleCount,
		}.Read(r.Root())
	}
	s.Result = r.Finish(nil)
	return s, nil
}

// checkDialect refuses a field of the other dialect, which would otherwise pass unchecked.
func checkDialect(request *validatordv1.ValidateSelectorRequest) error {
	kubernetes := request.GetDialect() == validatordv1.Dialect_DIALECT_KUBERNETES
	for _, field := range [...]struct {
		name              string
		given, kubernetes bool
	}{
		{"label_selector", len(request.GetLabelSelector()) > 0, false},
		{"fallback_strategy", len(request.GetFallbackStrategy()) > 0, false},
		{"bundle_label_selector", len(request.GetBundleLabelSelector()) > 0, false},
		{"expression", request.GetExpression() != "", true},
		{"selector", request.GetSelector() != nil, true},
		{"node_selector_terms", len(request.GetNodeSelectorTerms()) > 0, true},
	} {
		if field.given && field.kubernetes && !kubernetes {
			return badRequest(field.name, "this is a Kubernetes selector; set dialect to DIALECT_KUBERNETES")
		} else if field.given && !field.kubernetes && kubernetes {
			return badRequest(field.name, "this is an option of Ray's; for Kubernetes give expression, selector or node_selector_terms")
		}
	}
	return nil
}

func (s *selection) readKubernetes(root report.Field, request *validatordv1.ValidateSelectorRequest) {
	requirement.ValidateSelector(root.Child("selector"), request.GetSelector())
	s.choices = []requirement.Selector{
		{Source: "expression", Requirements: requirement.ParseExpression(root.Child("expression"), request.GetExpression())},
		{Source: "selector", Requirements: requirement.FromSelector(request.GetSelector())},
	}
	for _, part := range s.choices {
		requirement.WarnOfContradiction(root.Child(part.Source), requirement.Combine(part.Requirements))
	}
	for i, term := range request.GetNodeSelectorTerms() {
		s.terms = append(s.terms, readTerm(root.Child("node_selector_terms").Index(i), "node_selector_terms["+strconv.Itoa(i)+"]", term))
	}
}

func readTerm(at report.Field, source string, term *kubev1.NodeSelectorTerm) nodeTerm {
	requirement.ValidateTerm(at, term, true)
	read := nodeTerm{
		requirement.Selector{Source: source + ".matchExpressions", Requirements: requirement.FromExpressions(term.GetMatchExpressions())},
		requirement.Selector{Source: source + ".matchFields", Requirements: requirement.FromExpressions(term.GetMatchFields())},
	}
	requirement.WarnOfContradiction(at, requirement.Combine(read.labels.Requirements))
	return read
}
