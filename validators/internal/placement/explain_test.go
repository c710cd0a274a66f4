package placement_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestTheCauseIsSharedOrThatOfTheNearest(t *testing.T) {
	cpus, gpus := poolOf(large, named("cpus")), poolOf("g5.xlarge", named("gpus"))
	expect(t,
		gives(`pod selects team=a; no pool declares "team" (NodePool gpus has "teams")`,
			selecting("team: a"), cpus, patched(gpus, labelled("teams: a"))),
		gives("pod selects zone=b; no pool or node offers that", selecting("zone: b"), cpus, node()),
		gives("pod selects kubernetes.io/arch=arm64; no pool offers that",
			selecting("kubernetes.io/arch: arm64"), cpus, gpus),
		gives("every pool has the taint a:NoSchedule; pod does not tolerate it",
			pod("", ""), patched(cpus, tainted("a")), patched(gpus, tainted("a"))),
		gives("pod needs 2 of nvidia.com/gpu; the largest type that NodePool gpus allows, g5.xlarge, has 1 "+
			"(it is the nearest of 2)", pod("nvidia.com/gpu: 2", ""), cpus, gpus),
		gives("NodePool gpus has the taint a:NoSchedule; pod does not tolerate it (it is the nearest of 2)",
			pod("nvidia.com/gpu: 1", ""), cpus, patched(gpus, tainted("a"))),
		gives("NodePool gpus has the taint a:NoSchedule; pod does not tolerate it. Also, pod needs 8 of "+
			"nvidia.com/gpu; the largest type that NodePool gpus allows, g5.xlarge, has 1 (it is the nearest of 2)",
			pod("nvidia.com/gpu: 8", ""), cpus, patched(gpus, tainted("a"))),
	)
}

func TestCandidatesThatFitComeFirstByWeight(t *testing.T) {
	weighing := func(name string, weight int, types string) string {
		return poolOf(types, named(name), fmt.Sprintf("spec: {weight: %d}", weight))
	}
	response := explain(t, pod("cpu: 2", ""), node(),
		weighing("light", 1, "m5.xlarge"), weighing("small", 99, large), weighing("heavy", 50, "m5.xlarge c5.xlarge"))
	var got []string
	for _, c := range response.GetPlacements()[0].GetCandidates() {
		got = append(got, fmt.Sprint(c.GetName(), " ", c.GetFits(), " ", c.GetInstanceTypeCount()))
	}
	if strings.Join(got, ", ") != "heavy true 2, light true 1, n1 true 0, small false 0" {
		t.Error(got)
	}
}

func TestShortfall(t *testing.T) {
	spark := string(cases.Base("SparkApplication"))
	limited := func(cpu string) string { return patched(pool(), "spec: {limits: {cpu: "+cpu+"}}") }
	for cpu, want := range map[string]string{
		"9": "",
		"8": "the job's pods need 9 of cpu in all; what is left on NodePool p comes to 8",
		"7": "executor has 4 pods; what is left on NodePool p has room for 3",
	} {
		response := explain(t, spark, limited(cpu))
		if got := response.GetPlacements()[1].GetShortfall(); got != want || !response.GetFeasible() {
			t.Errorf("limit %s: got %q, want %q", cpu, got, want)
		}
	}
	for _, file := range [][]string{{spark, limited("4"), pool()}, {patched(spark, stored), limited("4")}} {
		if got := explain(t, file...).GetPlacements()[1]; got.Shortfall != nil {
			t.Error(got.GetShortfall())
		}
	}
}

func TestARoleWithNoPodsYetIsPlaced(t *testing.T) {
	idle := patched(workload("Deployment", "idle", "cpu: 1", ""), "spec: {replicas: 0}")
	expect(t, gives(fits, idle, poolOf(large)))
}

func TestDocumentsThatAreNotPlacedAreNamed(t *testing.T) {
	const flink = "{apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, metadata: {name: f}, spec: {image: f}}"
	const service = "{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {ports: [{port: 80}]}}"
	response := explain(t, pod("cpu: -1", ""), pod("", ""), flink, service, poolOf(large, "spec: {weight: 0}"))
	unplaced := response.GetUnplaced()
	if len(response.GetInvalid()) != 2 || response.GetValid() || response.GetFeasible() ||
		len(response.GetPlacements()) != 1 || len(unplaced) != 1 || unplaced[0].GetName() != "f" {
		t.Error(response)
	}
	for _, file := range [][]string{{pool()}, {pod("", "")}, {flink, pool()}} {
		_, err := kindtest.Validator.ExplainPlacement(t.Context(), request(file...))
		kindtest.ExpectRefusal(t, err, "manifests", false)
	}
}

func TestCheckWarnsOnlyOnRequestAndNamesTheCause(t *testing.T) {
	file := request(selecting("team: a"), pool(), poolOf(large)).GetManifests()
	const warning = `pod fits nowhere: pod selects team=a; no pool declares "team"`
	for asked, want := range map[bool]string{false: "", true: warning} {
		response, err := kindtest.Validator.ValidateManifests(t.Context(),
			&validatordv1.ValidateManifestsRequest{Manifests: file, Placement: asked})
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, v := range response.GetDocuments()[0].GetViolations() {
			got += v.GetMessage()
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheNamespaceFindsTheQueue(t *testing.T) {
	const kueue = "{apiVersion: kueue.x-k8s.io/v1beta2, kind: "
	asked := request(pod("", ""), poolOf(large, tainted("a")),
		kueue+"ResourceFlavor, metadata: {name: f}, spec: {tolerations: [{operator: Exists}]}}",
		kueue+"LocalQueue, metadata: {name: default, namespace: team}, spec: {clusterQueue: all}}")
	for namespace, want := range map[string]bool{"": false, "team": true} {
		asked.Namespace = namespace
		response, err := kindtest.Validator.ExplainPlacement(t.Context(), asked)
		if err != nil || response.GetFeasible() != want {
			t.Errorf("%q: got %v, %v", namespace, response, err)
		}
	}
}

func TestWorkIsBounded(t *testing.T) {
	// Each term is joined with the whole selector.
	job := pod("", "nodeSelector: {"+kindtest.Repeat(1000, "k%d: a,")+"}, "+
		requiring(kindtest.Repeat(1000, "{matchExpressions: [{key: t%d, operator: Exists}]},")))
	_, err := kindtest.Validator.ExplainPlacement(t.Context(), request(pool(), job))
	kindtest.ExpectRefusal(t, err, "manifests", true)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = kindtest.Validator.ExplainPlacement(ctx, request(pool(), pod("", "")))
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after the caller had gone", err)
	}
}

// largeCluster has 1,000 jobs of two roles, and 200 pools on 20 node classes, with DaemonSets.
func largeCluster() *validatordv1.ExplainPlacementRequest {
	documents := []string{
		workload("DaemonSet", "logs", "cpu: 100m, memory: 200Mi", "tolerations: [{operator: Exists}]"),
		workload("DaemonSet", "arm", "cpu: 50m", "nodeSelector: {kubernetes.io/arch: arm64}"),
	}
	for i := range 20 {
		documents = append(documents,
			class(named(fmt.Sprint("c", i)), fmt.Sprintf("spec: {kubelet: {maxPods: %d}}", 50+i)))
	}
	for i := range 200 {
		category := "aws/category In " + []string{"c m r", "g p", "m", "r i x"}[i%4]
		documents = append(documents,
			patched(pool(category, "aws/generation Gt 4", "karpenter.sh/capacity-type In spot"),
				named(fmt.Sprint("p", i)), labelled(fmt.Sprint("team: t", i%20)),
				fmt.Sprintf("spec: {limits: {cpu: 1000}, template: {spec: {nodeClassRef: {name: c%d}}}}", i%20)))
	}
	for i := range 1000 {
		worker := podSpec(fmt.Sprintf("cpu: %d, memory: %dGi, nvidia.com/gpu: %d", 1+i%64, 1+i%200, i%3),
			fmt.Sprintf("nodeSelector: {team: t%d}", i%25))
		documents = append(documents, string(cases.Patched("MPIJob", named(fmt.Sprint("job", i)),
			"spec: {mpiReplicaSpecs: {Worker: {template: {spec: "+worker+"}}}}")))
	}
	return request(documents...)
}

func TestALargeClusterGetsItsAnswerInFourMebibytes(t *testing.T) {
	response, err := kindtest.Validator.ExplainPlacement(t.Context(), largeCluster())
	if err != nil {
		t.Fatal(err)
	}
	text, _ := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(response)
	if len(text) > 4<<20 || len(response.GetPlacements()) != 2002 || !response.GetValid() {
		t.Fatalf("%d placements in %d bytes; %v", len(response.GetPlacements()), len(text), response.GetInvalid())
	}
	for _, p := range response.GetPlacements() {
		listed := len(p.GetCandidates())
		if listed == 0 || listed+int(p.GetOmitted()) != 200 || p.GetCandidates()[0].GetFits() != p.GetFeasible() {
			t.Fatal(p)
		}
	}
}

func TestALargeClusterLeavesAMarginUnderTheLimit(t *testing.T) {
	limits := validators.Limits{Comparisons: validators.DefaultLimits().Comparisons * 2 / 3}
	if _, err := validators.New(limits).ExplainPlacement(t.Context(), largeCluster()); err != nil {
		t.Error(err)
	}
}

func TestAShortReplyListsFewerCandidates(t *testing.T) {
	documents := []string{pool(), poolOf(large), node()}
	for i := range 40 {
		documents = append(documents, pod("cpu: 999", "nodeSelector: {a: b}", named(fmt.Sprint("job", i))))
	}
	answered := 0
	for limit := 5000; limit < 60_000; limit += 1700 {
		validator := validators.New(validators.Limits{ReplyBytes: limit})
		response, err := validator.ExplainPlacement(t.Context(), request(documents...))
		if bad, ok := errors.AsType[*validators.RequestError](err); ok && bad.OverLimit && answered == 0 {
			continue
		}
		answered++
		text, _ := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(response)
		if err != nil || len(text) > limit || len(response.GetPlacements()) != 40 {
			t.Fatalf("limit %d: %d bytes, %v", limit, len(text), err)
		}
	}
	if answered == 0 {
		t.Error("no limit was enough")
	}
}

func BenchmarkThousandJobsOnTwoHundredPools(b *testing.B) {
	asked := largeCluster()
	for b.Loop() {
		if _, err := kindtest.Validator.ExplainPlacement(b.Context(), asked); err != nil {
			b.Fatal(err)
		}
	}
}
