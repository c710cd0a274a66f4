package validators_test

import (
	"fmt"
	"strings"
	"testing"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

const twoNodes = `nodes: [
  {name: a1, labels: {zone: a, gpu: A100}, resources: {CPU: 4, GPU: 2, memory: 8589934592}},
  {name: b1, labels: {zone: b, rack: '7'}, resources: {CPU: 8}}]`

func match(t *testing.T, request string) (*validatordv1.MatchSelectorResponse, error) {
	t.Helper()
	parsed := kindtest.Parse(t, "{"+request+"}", new(validatordv1.MatchSelectorRequest))
	return kindtest.Validator.MatchSelector(t.Context(), parsed)
}

func TestMatchSelector(t *testing.T) {
	const kubernetes = "dialect: DIALECT_KUBERNETES, "
	for _, test := range [][2]string{
		{"label_selector: {}", "true [a1 b1]"},
		{"label_selector: {gpu: '!A100'}", "true [b1]; a1 wants gpu != A100; the node has gpu=A100"},
		{"label_selector: {zone: 'in(a, b)'}", `true [a1]; b1 wants zone in (" b", a); the node has zone=b`},
		{"label_selector: {zone: 'in(a'}", "false []"},
		{
			"label_selector: {zone: c}, fallback_strategy: " +
				"[{label_selector: {zone: d}}, {label_selector: {gpu: A100}}, {label_selector: {}}]",
			"true [a1] by fallback 1; b1 wants gpu=A100; the node has no label gpu",
		},
		{
			"resources: {CPU: 8}, label_selector: {zone: a}, fallback_strategy: [{label_selector: {}}]",
			"true [b1] by fallback 0; a1 wants 8 CPU; the node has 4 CPU",
		},
		{"bundle_label_selector: [{zone: a}, {zone: b}]", "true [a1 b1] bundle [a1] bundle [b1]"},
		{"bundle_label_selector: [{zone: a}, {zone: c}]", "false [a1 b1] bundle [a1] bundle []"},
		{"bundles: [{GPU: 2}, {CPU: 1}, {GPU: 2}]", "false [] bundle [a1] bundle [a1 b1] bundle [a1]"},
		{kubernetes + "expression: 'rack>6,!gpu'", "true [b1]; a1 wants no gpu; the node has gpu=A100"},
		{kubernetes + "selector: {matchLabels: {zone: a}}", "true [a1]; b1 wants zone=a; the node has zone=b"},
		{
			kubernetes + "node_selector_terms: [{}]",
			"false []; a1 an empty term matches no node; b1 an empty term matches no node",
		},
		{
			kubernetes + "node_selector_terms: [{matchFields: [{key: metadata.name, operator: In, values: [b1]}]}]",
			"true [b1]; a1 wants metadata.name=b1; the node has metadata.name=a1",
		},
		{
			kubernetes + "node_selector_terms: [{matchExpressions: [{key: gpu, operator: Exists}]}, " +
				"{matchFields: [{key: metadata.name, operator: In, values: [b1]}]}]",
			"true [a1 b1]",
		},
	} {
		response, err := match(t, test[0]+", "+twoNodes)
		if err != nil {
			t.Fatal(err)
		}
		if got := summarize(response); got != test[1] {
			t.Errorf("%s\n got: %s\nwant: %s", test[0], got, test[1])
		}
	}
}

func summarize(response *validatordv1.MatchSelectorResponse) string {
	var text strings.Builder
	fmt.Fprint(&text, response.GetMatched(), response.GetNodes())
	if response.Fallback != nil {
		fmt.Fprint(&text, " by fallback ", response.GetFallback())
	}
	for _, bundle := range response.GetBundles() {
		fmt.Fprint(&text, " bundle ", bundle.GetNodes())
	}
	for _, mismatch := range response.GetMismatches() {
		fmt.Fprintf(&text, "; %s %s", mismatch.GetNode(), mismatch.GetReason())
	}
	return text.String()
}

func TestANoSaysWhatFallsShort(t *testing.T) {
	for _, test := range [][2]string{
		{"resources: {GPU: 4}", `the task or actor needs 4 GPU, and the most on one node is 2 GPU, in "a1"`},
		{"resources: {NPU: 1}", "the task or actor needs 1 NPU, and no node has any"},
		{"resources: {memory: 17179869184}", `needs 16Gi of memory, and the most on one node is 8Gi of memory`},
		{"resources: {GPU: 1}, label_selector: {zone: b}", "needs 1 GPU, and no node that it selects has any"},
		{"resources: {GPU: 1, CPU: 8}", `no one node has together; "b1" has the 8 CPU, but no GPU where 1 is needed`},
		{"label_selector: {zone: c}", "selects zone=c, and the nodes have zone=a, zone=b"},
		{"label_selector: {zone: b, gpu: A100}", `together; it wants zone=b, and "a1" has zone=a`},
		{"resources: {CPU: 9}, fallback_strategy: [{label_selector: {zone: a}}]", "; no fallback fits either"},
		{"bundles: [{CPU: 1}, {GPU: 3}]", "bundle 1 needs 3 GPU, and the most on one node is 2 GPU"},
		{"bundles: [{GPU: 0.6}, {GPU: 0.6}, {GPU: 0.6}]", "3 bundles like bundle 0, which needs 0.6 GPU, and all"},
		{"bundles: [{GPU: 2}, {GPU: 1}]", "the bundles need 3 GPU in all, and the nodes that they fit have 2 GPU"},
		{"bundles: [{CPU: 6}, {CPU: 3}, {CPU: 3}]", "no way of sharing out the nodes holds them at once"},
		{"bundles: [{GPU: 0.6}, {GPU: 0.6}, {GPU: 0.7}]", "3 bundles need 0.6 GPU or more, and all the nodes"},
		{"bundles: [{CPU: 6}, {CPU: 3}], strategy: STRICT_PACK", "the whole needs 9 CPU, and the most on one node"},
		{"bundles: [{GPU: 0.6}, {GPU: 0.7}, {GPU: 0.5}], strategy: STRICT_PACK", "come from a single device"},
		{"bundles: [{CPU: 5}, {CPU: 6}], strategy: STRICT_SPREAD", `fit only in "b1", where the nodes number 1`},
		{"bundles: [{CPU: 1}], bundle_label_selector: [{zone: c}]", "bundle 0 selects zone=c"},
	} {
		response, err := match(t, test[0]+", "+twoNodes)
		if err != nil || response.GetMatched() || !strings.Contains(response.GetReason(), test[1]) {
			t.Errorf("%s\n got: %s %v\nwant: %s", test[0], response.GetReason(), err, test[1])
		}
	}
}

func TestDemandsAreValidatedAsRayDoes(t *testing.T) {
	for request, want := range map[string]string{
		"resources: {CPU: 1.5, GPU: 0.0001, NPU: 0.5, TPU: 4, x: 0}": "",
		"bundles: [{CPU: 0.00001, TPU: 3, HPU: 0.5, GPU: 0}]":        "",

		"resources: {CPU: 0.00009}":         "admission ray.resource.amount resources[CPU]",
		"resources: {CPU: NaN}":             "admission ray.resource.amount resources[CPU]",
		"resources: {NPU: 2.5}":             "admission ray.resource.device resources[NPU] → 3",
		"resources: {TPU: 0}":               "admission ray.resource.device resources[TPU]",
		"resources: {neuron_cores: 0.5}":    "admission ray.resource.device resources[neuron_cores] → 1",
		"resources: {é: 1}":                 "admission ray.resource.name resources[é]",
		"resources: {nvidia.com/gpu: 1}":    "warning ray.resource.misspelt resources[nvidia.com/gpu] → GPU",
		"bundles: [{CPU: '1'}]":             "admission ray.resource.amount bundles[0][CPU]",
		"bundles: [{CPU: 1}, {GPU: -1}]":    "admission ray.resource.amount bundles[1][GPU]",
		"bundles: [{GPU: 1.5}]":             "admission ray.resource.device bundles[0][GPU] → 2",
		"bundles: [1]":                      "admission ray.bundle.empty bundles[0]",
		"bundles: [{}]":                     "admission ray.bundle.empty bundles[0]",
		"strategy: PACK":                    "admission ray.bundle.empty bundles",
		"bundles: [{a: 1}], strategy: pack": "admission ray.bundle.strategy strategy → PACK",

		"bundles: [{a: 1}], bundle_label_selector: [{}, {}]": "admission ray.bundle.selectors bundle_label_selector",
	} {
		response, err := match(t, request)
		if err != nil {
			t.Fatal(err)
		}
		kindtest.Expect(t, request, response.GetViolations(), want)
	}
}

func TestMatchRefusesFieldsThatDoNotGoTogether(t *testing.T) {
	for request, field := range map[string]string{
		"dialect: DIALECT_KUBERNETES, resources: {CPU: 1}": "dialect",
		"bundles: [{CPU: 1}], resources: {CPU: 1}":         "bundles",
		"bundles: [{CPU: 1}], label_selector: {a: b}":      "bundles",
		"bundles: [{CPU: 1}], bundle_count: 2":             "bundle_count",
		"nodes: [{name: a}], cluster: {text: a}":           "cluster",
		"nodes: [{}, {resources: {CPU: -1}}]":              "nodes[1].resources",
		"expression: a=b":                                  "expression",
	} {
		_, err := match(t, request)
		kindtest.ExpectRefusal(t, err, field, false)
	}
	request := &validatordv1.MatchSelectorRequest{Nodes: []*validatordv1.LabeledNode{{Name: "\xff"}}}
	_, err := kindtest.Validator.MatchSelector(t.Context(), request)
	kindtest.ExpectRefusal(t, err, "nodes[0].name", false)
}

func TestSelectorRefusals(t *testing.T) {
	_, err := kindtest.Validator.ValidateSelector(t.Context(), &validatordv1.ValidateSelectorRequest{Expression: "a=b"})
	kindtest.ExpectRefusal(t, err, "expression", false)
	_, err = kindtest.Validator.ValidateSelector(t.Context(), &validatordv1.ValidateSelectorRequest{Dialect: 9})
	kindtest.ExpectRefusal(t, err, "dialect", false)
}

func TestSelectorIsReturnedAsTheSchedulerReadsIt(t *testing.T) {
	request := &validatordv1.ValidateSelectorRequest{LabelSelector: map[string]string{"zone": "!in(a, b)"}}
	response, err := kindtest.Validator.ValidateSelector(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	kindtest.Expect(t, "space", response.GetViolations(), "warning ray.selector.space label_selector[zone] → !in(a,b)")
	if c := response.GetConstraints()[0]; fmt.Sprintf("%s %q", c.GetOperator(), c.GetValues()) != `NotIn ["a" " b"]` {
		t.Error(c)
	}
}
