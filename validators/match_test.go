package validators_test

import (
	"fmt"
	"strings"
	"testing"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

const twoNodes = "nodes: [{name: a1, labels: {zone: a, gpu: A100}}, {name: b1, labels: {zone: b, rack: '7'}}]"

func TestMatchSelector(t *testing.T) {
	const kubernetes = "dialect: DIALECT_KUBERNETES, "
	for selector, want := range map[string]string{
		"label_selector: {}":                 "true [a1 b1]",
		"label_selector: {gpu: '!A100'}":     "true [b1]; a1 wants gpu != A100; the node has gpu=A100",
		"label_selector: {zone: 'in(a, b)'}": `true [a1]; b1 wants zone in (" b", a); the node has zone=b`,
		"label_selector: {zone: 'in(a'}":     "false []",
		"label_selector: {zone: c}, fallback_strategy: [{label_selector: {zone: d}}, {label_selector: {gpu: A100}}, {label_selector: {}}]": "true [a1] " +
			"by fallback 1; b1 wants gpu=A100; the node has no label gpu",
		"bundle_label_selector: [{zone: a}, {zone: b}]":   "true [a1 b1] bundle [a1] bundle [b1]",
		"bundle_label_selector: [{zone: a}, {zone: c}]":   "false [a1 b1] bundle [a1] bundle []",
		kubernetes + "expression: 'rack>6,!gpu'":          "true [b1]; a1 wants no gpu; the node has gpu=A100",
		kubernetes + "selector: {matchLabels: {zone: a}}": "true [a1]; b1 wants zone=a; the node has zone=b",
		kubernetes + "node_selector_terms: [{}]":          "false []; a1 an empty term matches no node; b1 an empty term matches no node",
		kubernetes + "node_selector_terms: [{matchExpressions: [{key: gpu, operator: Exists}]}, " +
			"{matchFields: [{key: metadata.name, operator: In, values: [b1]}]}]": "true [a1 b1]",
	} {
		response, err := kindtest.Validator.MatchSelector(t.Context(), kindtest.Parse(t, "{"+selector+", "+twoNodes+"}", new(validatordv1.MatchSelectorRequest)))
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		fmt.Fprint(&got, response.GetMatched(), response.GetNodes())
		if response.Fallback != nil {
			fmt.Fprint(&got, " by fallback ", response.GetFallback())
		}
		for _, bundle := range response.GetBundles() {
			fmt.Fprint(&got, " bundle ", bundle.GetNodes())
		}
		for _, mismatch := range response.GetMismatches() {
			fmt.Fprintf(&got, "; %s %s", mismatch.GetNode(), mismatch.GetReason())
		}
		if got.String() != want {
			t.Errorf("%s\n got: %s\nwant: %s", selector, &got, want)
		}
	}
}

func TestSelectorRefusals(t *testing.T) {
	_, err := kindtest.Validator.ValidateSelector(t.Context(), &validatordv1.ValidateSelectorRequest{Expression: "a=b"})
	kindtest.ExpectRefusal(t, err, "expression", false)
	_, err = kindtest.Validator.ValidateSelector(t.Context(), &validatordv1.ValidateSelectorRequest{Dialect: 9})
	kindtest.ExpectRefusal(t, err, "dialect", false)
	_, err = validators.New(validators.Limits{Comparisons: 100}).MatchSelector(t.Context(), kindtest.Parse(t, twoNodes, new(validatordv1.MatchSelectorRequest)))
	kindtest.ExpectRefusal(t, err, "nodes", true)
}

func TestSelectorIsReturnedAsTheSchedulerReadsIt(t *testing.T) {
	response, err := kindtest.Validator.ValidateSelector(t.Context(), &validatordv1.ValidateSelectorRequest{LabelSelector: map[string]string{"zone": "!in(a, b)"}})
	if err != nil {
		t.Fatal(err)
	}
	kindtest.Expect(t, "space", response.GetViolations(), "warning ray.selector.space label_selector[zone] → !in(a,b)")
	if c := response.GetConstraints()[0]; fmt.Sprintf("%s %q", c.GetOperator(), c.GetValues()) != `NotIn ["a" " b"]` {
		t.Error(c)
	}
}
