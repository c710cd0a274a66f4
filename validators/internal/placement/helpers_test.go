package placement_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func explain(tb testing.TB, documents ...string) *validatordv1.ExplainPlacementResponse {
	tb.Helper()
	response, err := kindtest.Validator.ExplainPlacement(tb.Context(), request(documents...))
	if err != nil {
		tb.Fatal(err)
	}
	return response
}

func request(documents ...string) *validatordv1.ExplainPlacementRequest {
	return &validatordv1.ExplainPlacementRequest{Manifests: []byte(strings.Join(documents, "\n---\n"))}
}

// patched applies merge patches to a document. All are YAML.
func patched(document string, patches ...string) string {
	object := cases.JSON(document)
	for _, patch := range patches {
		var err error
		object, err = jsonpatch.MergePatch(object, cases.JSON(patch))
		if err != nil {
			panic(err)
		}
	}
	return string(object)
}

// pool returns a NodePool on AWS. Each requirement is "key operator values".
func pool(requirements ...string) string {
	var written []string
	for _, r := range requirements {
		words := strings.Fields(strings.ReplaceAll(r, "aws/", "karpenter.k8s.aws/instance-"))
		values, _ := json.Marshal(words[2:])
		written = append(written, fmt.Sprintf("{key: %s, operator: %s, values: %s}", words[0], words[1], values))
	}
	return `{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {template: {spec: {
  nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: c},
  requirements: [` + strings.Join(written, ", ") + `]}}}}`
}

func poolOf(types string, patches ...string) string {
	return patched(pool("node.kubernetes.io/instance-type In "+types), patches...)
}

func named(name string) string { return "metadata: {name: " + name + "}" }

func tainted(key string) string {
	return "spec: {template: {spec: {taints: [{key: " + key + ", effect: NoSchedule}]}}}"
}

func labelled(labels string) string {
	return "spec: {template: {metadata: {labels: {" + labels + "}}}}"
}

func class(patches ...string) string {
	return patched(`{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: c}, spec: {role: node,
  amiSelectorTerms: [{alias: al2023@latest}], subnetSelectorTerms: [{id: subnet-a}],
  securityGroupSelectorTerms: [{id: sg-a}]}}`, patches...)
}

func node(patches ...string) string {
	return patched("{apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: a}}}", patches...)
}

func podSpec(limits, fields string) string {
	return "{containers: [{name: main, image: main, resources: {limits: {" + limits + "}}}], " + fields + "}"
}

func pod(limits, fields string, patches ...string) string {
	return patched("{apiVersion: v1, kind: Pod, metadata: {name: job}, spec: "+podSpec(limits, fields)+"}", patches...)
}

func workload(kind, name, limits, fields string) string {
	return "{apiVersion: apps/v1, kind: " + kind + ", metadata: {name: " + name + "}, spec: {" +
		"selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, " +
		"spec: " + podSpec(limits, fields) + "}}}"
}

func requiring(terms string) string {
	return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" +
		terms + "]}}}"
}

// answer is what the first job of a file must get: its cause, or "fits" and the details of its first candidate.
type answer struct {
	want      string
	documents []string
}

func gives(want string, documents ...string) answer { return answer{want, documents} }

func expect(t *testing.T, answers ...answer) {
	t.Helper()
	for _, a := range answers {
		response := explain(t, a.documents...)
		if !response.GetValid() {
			t.Errorf("%s: %v", a.want, response.GetInvalid())
			continue
		}
		first := response.GetPlacements()[0]
		got := first.GetCause()
		if c := first.GetCandidates()[0]; first.GetFeasible() {
			words := slices.Concat([]string{"fits"}, c.GetSmallestInstanceTypes(), strings.Fields(c.GetNote()))
			got = strings.Join(words, " ")
		}
		if got != a.want || response.GetFeasible() != first.GetFeasible() {
			t.Errorf("\n got: %s\nwant: %s", got, a.want)
		}
	}
}
