package placement_test

import (
	"fmt"
	"strings"
	"testing"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func explain(tb testing.TB, documents ...[]byte) *validatordv1.ExplainPlacementResponse {
	tb.Helper()
	response, err := kindtest.Validator.ExplainPlacement(tb.Context(), &validatordv1.ExplainPlacementRequest{Manifests: cases.Stream(documents...)})
	if err != nil {
		tb.Fatal(err)
	}
	return response
}

func pool(patches ...string) []byte { return cases.Patched("NodePool", patches...) }

func poolRequiring(requirement string) []byte {
	return pool("spec: {template: {spec: {requirements: [" + requirement + "]}}}")
}

func node(fields string) []byte {
	return []byte("{apiVersion: v1, kind: Node, metadata: {name: n1, labels: {karpenter.sh/capacity-type: spot, zone: a}}, " + fields + "}")
}

func requiring(terms string) string {
	return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + terms + "]}}}"
}

func TestWhyAnExecutorDoesNotFit(t *testing.T) {
	const gpu = "gpu: {name: nvidia.com/gpu, quantity: 2}"
	const aws = "{key: karpenter.k8s.aws/instance-"
	for _, test := range []struct {
		executor string
		place    []byte
		want     string
	}{
		{"", pool(), ""},
		{"nodeSelector: {teams: data}", pool(), `executor selects teams=data; NodePool batch declares no label "teams" (it has "team")`},
		{"nodeSelector: {team: ml}", pool(), "executor selects team=ml; NodePool batch offers team=data"},
		{"nodeSelector: {kubernetes.io/arch: arm64, karpenter.k8s.aws/instance-family: m7g}", pool(), ""},
		{
			"nodeSelector: {karpenter.sh/capacity-type: ondemand}", poolRequiring(""),
			"executor selects karpenter.sh/capacity-type=ondemand; the nodes of NodePool batch are on-demand, spot or reserved",
		},
		{
			"nodeSelector: {beta.kubernetes.io/arch: arm64}", poolRequiring("{key: kubernetes.io/arch, operator: In, values: [amd64]}"),
			"executor selects kubernetes.io/arch=arm64; NodePool batch offers kubernetes.io/arch=amd64",
		},
		{
			"nodeSelector: {kubernetes.io/os: linux}", poolRequiring("{key: beta.kubernetes.io/os, operator: In, values: [windows]}"),
			"executor selects kubernetes.io/os=linux; NodePool batch offers kubernetes.io/os=windows",
		},
		{
			"nodeSelector: {topology.kubernetes.io/zone: zone-a}", pool(),
			"executor selects topology.kubernetes.io/zone=zone-a, which leaves 1 of the values; NodePool batch has minValues 2",
		},
		{
			"nodeSelector: {kubernetes.io/hostname: n1}", poolRequiring(""),
			`executor selects on kubernetes.io/hostname; Karpenter launches no node from NodePool batch for such a pod|` +
				`executor selects kubernetes.io/hostname=n1; NodePool batch declares no label "kubernetes.io/hostname"`,
		},
		{requiring("{matchExpressions: [{key: rack, operator: Exists}]}, {matchExpressions: [{key: rack, operator: NotIn, values: [a]}]}"), pool(), ""},
		{"tolerations: []", pool(), "NodePool batch has the taint batch=spark:NoSchedule; executor does not tolerate it"},
		{"", pool("spec: {limits: {memory: 5734Mi}}"), ""},
		{"", pool("spec: {limits: {memory: 5Gi}}"), "executor requests 5734Mi of memory; NodePool batch is limited to 5Gi"},
		{
			"", pool("spec: {weight: null, limits: null, replicas: 2}"),
			"NodePool batch is static and never grows for a pod; only its present nodes can serve executor",
		},
		{
			"", poolRequiring(aws + "memory, operator: Lt, values: ['5000']}"),
			"executor requests 5734Mi of memory; on NodePool batch it can get only instances with karpenter.k8s.aws/instance-memory <= 4999",
		},
		{"", poolRequiring(aws + "cpu, operator: In, values: ['1', '4']}"), ""},
		{
			gpu, poolRequiring(aws + "gpu-count, operator: In, values: ['1']}"),
			"executor requests 2 of nvidia.com/gpu; on NodePool batch it can get only instances with karpenter.k8s.aws/instance-gpu-count=1",
		},
		{gpu, pool("spec: {limits: {nvidia.com/gpu: 0}}"), "executor requests 2 of nvidia.com/gpu; NodePool batch is limited to 0"},

		{"nodeSelector: {karpenter.sh/provisioner-name: general, example.test/rack: '3'}", cases.Base("Provisioner"), ""},
		{"nodeSelector: {example.test/rack: '2'}", cases.Base("Provisioner"), "executor selects example.test/rack=2; Provisioner general offers example.test/rack >= 3"},

		{"", node("status: {allocatable: {cpu: 2, memory: 6Gi}, images: []}"), ""},
		{"", node("status: {allocatable: {cpu: 1930m}}"), "executor requests 2 of cpu; Node n1 has 1930m allocatable"},
		{gpu, node("status: {capacity: {cpu: 8}}"), "executor requests 2 of nvidia.com/gpu; Node n1 has 0 allocatable"},
		{"nodeSelector: {zone: b}", node("spec: {}"), "executor selects zone=b; Node n1 has zone=a"},
		{requiring("{matchFields: [{key: metadata.name, operator: NotIn, values: [n1]}]}"), node("spec: {}"), "executor selects metadata.name != n1; this is Node n1"},
		{"", node("spec: {unschedulable: true}"), "Node n1 is cordoned; executor does not tolerate that"},
		{"", node("spec: {taints: [{key: a, effect: PreferNoSchedule}, {key: b, effect: NoExecute}]}"), "Node n1 has the taint b:NoExecute; executor does not tolerate it"},
	} {
		response := explain(t, cases.Patched("SparkApplication", "spec: {executor: {"+test.executor+"}}"), test.place)
		if !response.GetValid() {
			t.Fatalf("%s: %v", test.executor, response)
		}
		executor := response.GetPlacements()[1]
		if got := strings.Join(executor.GetCandidates()[0].GetReasons(), "|"); got != test.want || executor.GetFeasible() != (test.want == "") {
			t.Errorf("%s\n got: %s\nwant: %s", test.executor, got, test.want)
		}
	}
}

func TestCandidatesThatFitComeFirstByWeight(t *testing.T) {
	weighing := func(name string, weight int, cpu string) []byte {
		return pool(fmt.Sprintf("{metadata: {name: %s}, spec: {weight: %d, limits: {cpu: %s}}}", name, weight, cpu))
	}
	var got []string
	for _, c := range explain(t, cases.Base("SparkApplication"), weighing("light", 1, "99"), weighing("small", 99, "1"), weighing("heavy", 50, "99")).
		GetPlacements()[1].GetCandidates() {
		got = append(got, fmt.Sprint(c.GetName(), " ", c.GetFits()))
	}
	if strings.Join(got, ", ") != "heavy true, light true, small false" {
		t.Error(got)
	}
}

func TestShortfall(t *testing.T) {
	const open = "spec: {template: {spec: {taints: null}}}"
	for cpu, want := range map[string]string{
		"9": "",
		"8": "the job's pods need 9 of cpu in all; the limits of NodePool batch come to 8",
		"7": "executor has 4 pods; the limits of NodePool batch leave room for 3",
	} {
		response := explain(t, cases.Base("SparkApplication"), pool(open, "spec: {limits: {cpu: "+cpu+"}}"))
		if got := response.GetPlacements()[1].GetShortfall(); got != want || !response.GetFeasible() {
			t.Errorf("limit %s: got %q, want %q", cpu, got, want)
		}
	}
	unlimited := pool(open, "{metadata: {name: other}, spec: {limits: null}}")
	if got := explain(t, cases.Base("SparkApplication"), pool(open, "spec: {limits: {cpu: 2}}"), unlimited).GetPlacements()[1]; got.Shortfall != nil {
		t.Error(got.GetShortfall())
	}
}

func TestInvalidDocumentsGetViolationsAndNoGuess(t *testing.T) {
	response := explain(t, cases.Patched("MPIJob", "spec: {slotsPerWorker: -1}"), cases.Base("SparkApplication"), pool("spec: {weight: 0}"))
	if len(response.GetInvalid()) != 2 || response.GetValid() || response.GetFeasible() ||
		len(response.GetPlacements()) != 2 || len(response.GetPlacements()[1].GetCandidates()) != 0 {
		t.Error(response)
	}
}

func TestPlacementWarnsOnlyOnRequest(t *testing.T) {
	file := cases.Stream(cases.Base("SparkApplication"), pool())
	for asked, want := range map[bool]string{false: "", true: "warning placement.nowhere spec.driver"} {
		response, err := kindtest.Validator.ValidateManifests(t.Context(), &validatordv1.ValidateManifestsRequest{Manifests: file, Placement: asked})
		if err != nil {
			t.Fatal(err)
		}
		kindtest.Expect(t, fmt.Sprint(asked), response.GetDocuments()[0].GetViolations(), want)
	}
}

func TestPlacementRefusals(t *testing.T) {
	for _, file := range [][]byte{pool(), cases.Base("MPIJob")} {
		_, err := kindtest.Validator.ExplainPlacement(t.Context(), &validatordv1.ExplainPlacementRequest{Manifests: file})
		kindtest.ExpectRefusal(t, err, "manifests", false)
	}
	// Each term is joined with the whole selector.
	job := cases.Patched("PodSpec", "nodeSelector: {"+kindtest.Repeat(1000, "k%d: a,")+"}", requiring(kindtest.Repeat(1000, "{matchExpressions: [{key: t%d, operator: Exists}]},")))
	_, err := kindtest.Validator.ExplainPlacement(t.Context(), &validatordv1.ExplainPlacementRequest{Manifests: cases.Stream(pool(), job)})
	kindtest.ExpectRefusal(t, err, "manifests", true)
}
