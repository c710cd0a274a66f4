package validators_test

import (
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

// exampleCluster has a head with no CPU for tasks, and up to four workers with 8 CPUs, 32Gi and one GPU each.
func exampleCluster(tb testing.TB) string {
	tb.Helper()
	text, err := os.ReadFile("../examples/python-client/raycluster.yaml")
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func TestDemandsAgainstACluster(t *testing.T) {
	text := "{apiVersion: v1, kind: ConfigMap}\n---\n" + exampleCluster(t)
	for demand, want := range map[string]string{
		"resources: {CPU: 8, GPU: 1}":                                 "yes",
		"resources: {CPU: 9}":                                         "no",
		"resources: {'node:__internal_head__': 0.001}":                "yes",
		"resources: {'accelerator_type:A100': 0.001}":                 "maybe",
		"resources: {'accelerator_type:A100': 0.001, GPU: 2}":         "no",
		"label_selector: {ray.io/node-group: gpu}":                    "yes",
		"label_selector: {ray.io/accelerator-type: A100}":             "maybe",
		"bundles: [{CPU: 8}, {CPU: 8}, {CPU: 8}, {CPU: 8}]":           "yes",
		"bundles: [{CPU: 5}, {CPU: 5}, {CPU: 5}, {CPU: 5}, {CPU: 4}]": "no",
	} {
		request := kindtest.Parse(t, demand, new(validatordv1.MatchSelectorRequest))
		request.Cluster = &validatordv1.Manifest{Text: text}
		response, err := kindtest.Validator.MatchSelector(t.Context(), request)
		got := "no"
		if response.GetUncertain() {
			got = "maybe"
		} else if response.GetMatched() {
			got = "yes"
		}
		if err != nil || got != want {
			t.Errorf("%s: %s, %s, %v", demand, got, response.GetReason(), err)
		}
	}
}

func TestAClusterThatCannotBeReadIsNotANo(t *testing.T) {
	valid := exampleCluster(t)
	for cause, text := range map[string]string{
		"maxReplica":            strings.Replace(valid, "maxReplicas", "maxReplica", 1),
		"did you mean":          strings.Replace(valid, "RayCluster", "Raycluster", 1),
		"cannot be read":        valid + "\t{",
		"more than one":         valid + "---\n" + valid,
		"describes no Ray node": "{apiVersion: v1, kind: ConfigMap}",
	} {
		_, err := kindtest.Validator.MatchSelector(t.Context(), &validatordv1.MatchSelectorRequest{
			Cluster: &validatordv1.Manifest{Text: text}, Disable: []string{"manifest"},
		})
		kindtest.ExpectRefusal(t, err, "cluster", false)
		if err != nil && !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", cause, err)
		}
	}
}

func BenchmarkTaskAgainstCluster(b *testing.B) {
	text := exampleCluster(b)
	asJSON, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		b.Fatal(err)
	}
	for form, text := range map[string]string{"yaml": text, "json": string(asJSON)} {
		b.Run(form, func(b *testing.B) {
			request := &validatordv1.MatchSelectorRequest{
				Resources: map[string]float64{"CPU": 1, "GPU": 1}, LabelSelector: map[string]string{"pool": "vision"},
				Cluster: &validatordv1.Manifest{Text: text},
			}
			for b.Loop() {
				if response, err := kindtest.Validator.MatchSelector(b.Context(), request); !response.GetMatched() {
					b.Fatal(response, err)
				}
			}
		})
	}
}
