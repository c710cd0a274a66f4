package validators

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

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
func (v *Validator) ValidateSelector(
	ctx context.Context, request *validatordv1.ValidateSelectorRequest,
) (*validatordv1.ValidateSelectorResponse, error) {
	v = v.begin(ctx)
	s, err := v.readSelection(request)
	if err != nil {
		return nil, err
	}
	response := &validatordv1.ValidateSelectorResponse{Valid: s.Valid, Violations: s.Violations, Omitted: s.Omitted}
	if s.Valid {
		response.Constraints = s.constraints()
	}
	return finish(v, response)
}

func (s *selection) constraints() []*validatordv1.Constraint {
	var constraints []*validatordv1.Constraint
	for _, selector := range s.all() {
		for _, r := range selector.Requirements {
			constraints = append(constraints, &validatordv1.Constraint{
				Source: selector.Source, Key: asUTF8(r.Key), Operator: asUTF8(r.Operator), Values: allAsUTF8(r.Values),
			})
		}
	}
	return constraints
}

// asUTF8 makes a text fit for protobuf. With its rule switched off, a key or a value may hold any bytes.
func asUTF8(text string) string { return strings.ToValidUTF8(text, "\ufffd") }

func allAsUTF8(texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = asUTF8(text)
	}
	return texts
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
	if err := v.budget.Spend(countSelector(request)); err != nil {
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

// countSelector counts the values that a selector holds inside strings, where no transport sees them.
func countSelector(request *validatordv1.ValidateSelectorRequest) int {
	values := countText(request.GetExpression())
	for _, text := range request.GetLabelSelector() {
		values += countText(text)
	}
	for _, option := range slices.Concat(request.GetFallbackStrategy(), request.GetBundleLabelSelector()) {
		values += countStrings(option)
	}
	return values
}

func countStrings(value *structpb.Value) int {
	values := countText(value.GetStringValue())
	for _, member := range value.GetStructValue().GetFields() {
		values += countStrings(member)
	}
	return values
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
		switch {
		case !field.given || field.kubernetes == kubernetes:
		case field.kubernetes:
			return badRequest(field.name, "this is a Kubernetes selector; set dialect to DIALECT_KUBERNETES")
		default:
			return badRequest(field.name,
				"this is an option of Ray's; for Kubernetes give expression, selector or node_selector_terms")
		}
	}
	return nil
}

func (s *selection) readKubernetes(root report.Field, request *validatordv1.ValidateSelectorRequest) {
	requirement.ValidateSelector(root.Child("selector"), request.GetSelector())
	expression := requirement.ParseExpression(root.Child("expression"), request.GetExpression())
	s.choices = []requirement.Selector{
		{Source: "expression", Requirements: expression},
		{Source: "selector", Requirements: requirement.FromSelector(request.GetSelector())},
	}
	for _, part := range s.choices {
		requirement.WarnOfContradiction(root.Child(part.Source), requirement.Combine(part.Requirements))
	}
	for i, term := range request.GetNodeSelectorTerms() {
		source := "node_selector_terms[" + strconv.Itoa(i) + "]"
		s.terms = append(s.terms, readTerm(root.Child("node_selector_terms").Index(i), source, term))
	}
}

func readTerm(at report.Field, source string, term *kubev1.NodeSelectorTerm) nodeTerm {
	requirement.ValidateTerm(at, term, true)
	labels := requirement.FromExpressions(term.GetMatchExpressions())
	fields := requirement.FromExpressions(term.GetMatchFields())
	read := nodeTerm{
		requirement.Selector{Source: source + ".matchExpressions", Requirements: labels},
		requirement.Selector{Source: source + ".matchFields", Requirements: fields},
	}
	requirement.WarnOfContradiction(at, requirement.Combine(read.labels.Requirements))
	return read
}
