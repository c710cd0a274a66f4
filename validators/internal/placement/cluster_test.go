package placement_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestNodes(t *testing.T) {
	const small = "status: {allocatable: {cpu: 1930m}, images: []}"
	notNamed := requiring("{matchFields: [{key: metadata.name, operator: NotIn, values: [n1]}]}")
	expect(t,
		gives("fits", pod("cpu: 1, memory: 1Ti", "nodeSelector: {zone: a}"), node(small)),
		gives("pod requests 2 of cpu; Node n1 has 1930m allocatable", pod("cpu: 2", ""), node(small)),
		gives("pod requests 2 of nvidia.com/gpu; Node n1 has 0 allocatable",
			pod("nvidia.com/gpu: 2", ""), node("status: {capacity: {cpu: 8}}")),
		gives("pod selects zone=b; Node n1 has zone=a", selecting("zone: b"), node()),
		gives("pod selects metadata.name != n1; this is Node n1", pod("", notNamed), node()),
		gives("Node n1 is cordoned; pod does not tolerate that", pod("", ""), node("spec: {unschedulable: true}")),
		gives("Node n1 has the taint b:NoExecute; pod does not tolerate it",
			pod("", ""), node("spec: {taints: [{key: a, effect: PreferNoSchedule}, {key: b, effect: NoExecute}]}")),
	)
}

func TestDaemonSets(t *testing.T) {
	daemon := func(name, fields string) string { return workload("DaemonSet", name, "cpu: 500m", fields) }
	job, tolerant := pod("cpu: 1500m", ""), pod("cpu: 1500m", "tolerations: [{operator: Exists}]")
	const crowded = "pod needs 1500m of cpu; the largest type that NodePool p allows, m5.large, has 1930m for pods, " +
		"of which DaemonSets take 500m"
	expect(t,
		gives(crowded, job, poolOf(large), daemon("a", "")),
		gives(crowded, job, poolOf(large), daemon("a", ""), daemon("a", "")),
		gives(crowded, job, poolOf(large), daemon("a", "nodeSelector: {karpenter.sh/registered: 'true'}")),
		gives(fits, job, poolOf(large), daemon("a", "nodeSelector: {team: data}")),
		gives(fits, job, poolOf(large), daemon("a", "nodeSelector: {kubernetes.io/os: windows}")),
		gives(fits, tolerant, poolOf(large, tainted("a")), daemon("a", "")),
		gives(fits, job, poolOf("m5.large m6g.large"), daemon("a", "nodeSelector: {kubernetes.io/arch: arm64}")),
		gives("pod needs 1 of pods; the largest type that NodePool p allows, m5.large, has 1, of "+
			"which DaemonSets take 1",
			pod("", ""), poolOf(large), class("spec: {kubelet: {maxPods: 1}}"), daemon("a", "")),
		gives("pod requests 1500m of cpu; Node n1 has 1930m allocatable, of which DaemonSets leave 1430m",
			job, node("status: {allocatable: {cpu: 1930m}}"), daemon("a", "")),
		// Alone, a DaemonSet is a job like another, and is not its own overhead.
		gives(fits, workload("DaemonSet", "a", "cpu: 1500m", ""), poolOf(large, "spec: {replicas: 2}")),
		gives(`pod selects a=b; NodePool p declares no label "a"`, daemon("a", "nodeSelector: {a: b}"), poolOf(large)),
	)
}

const stored = "metadata: {uid: u, resourceVersion: '7'}"

func TestLiveObjects(t *testing.T) {
	const unready = `status: {conditions: [{type: Ready, status: "False", reason: UnhealthyDependents},
  {type: SubnetsReady, status: "False", reason: SubnetsNotFound}]}`
	const limited = "{spec: {limits: {cpu: 100, nodes: 50}}, status: {resources: {cpu: '%d', nodes: '%d'}}}"
	job := pod("", "")
	expect(t,
		gives(fits, job, poolOf(large, `status: {conditions: [{type: Ready, status: "True"}]}`)),
		gives(`NodePool p is not Ready ("SubnetsNotFound"), so it launches no node for pod`,
			job, poolOf(large, unready)),
		gives(`EC2NodeClass "c" is not Ready ("SubnetsNotFound"), so NodePool p launches no node for pod`,
			job, poolOf(large, unready), class(unready)),
		gives("NodePool p is being deleted, so it launches no node for pod",
			job, poolOf(large, "metadata: {deletionTimestamp: '2027-01-01T00:00:00Z'}")),
		gives(fits, job, poolOf(large, fmt.Sprintf(limited, 98, 49))),
		gives("pod needs m5.large or larger, which counts as 2 of cpu; NodePool p has used 99 of its limit of 100",
			job, poolOf(large, fmt.Sprintf(limited, 99, 1))),
		gives("pod needs a node; NodePool p has used 50 of its limit of 50",
			job, poolOf(large, fmt.Sprintf(limited, 1, 50))),
		gives("pod selects topology.kubernetes.io/zone=b; the node class of NodePool p gives "+
			"topology.kubernetes.io/zone=a",
			selecting("topology.kubernetes.io/zone: b"), pool(), class("status: {subnets: [{id: subnet-a, zone: a}]}")),
		// What a cluster holds stands, though it would be refused as new.
		gives(fits, pod("", "novelty: 1, dnsPolicy: Newer", stored),
			poolOf(large, stored, "spec: {novelty: 1, disruption: {consolidationPolicy: Newer}}"),
			class(stored, "spec: {amiFamily: AL2099}")),
	)
}

func TestPodsOnNodesAreNotPlacedAndTakeRoom(t *testing.T) {
	response := explain(t, node("status: {allocatable: {cpu: 4}}"), poolOf(large, "spec: {limits: {cpu: 0}}"),
		pod("cpu: 3", "nodeName: n1, ephemeralContainers: [{name: debug, image: debug}]"),
		pod("cpu: 3", "nodeName: n1", "status: {phase: Succeeded}"), pod("cpu: 99", "", "status: {phase: Failed}"),
		pod("cpu: 1", "", named("small")), pod("cpu: 1500m", "", named("large")))
	placements := response.GetPlacements()
	if !response.GetValid() || !response.GetFeasible() || response.GetSettledPods() != 3 || len(placements) != 2 {
		t.Fatal(response)
	}
	const want = "what is left on Node n1 is too little for pod, and no pool can add a node: " +
		"pod needs m5.large or larger, which counts as 2 of cpu; NodePool p is limited to 0"
	if placements[0].Shortfall != nil || placements[1].GetShortfall() != want {
		t.Error(placements)
	}
}

func TestKueue(t *testing.T) {
	object := func(kind, name, spec string) string {
		return "{apiVersion: kueue.x-k8s.io/v1beta2, kind: " + kind + ", " + named(name) + ", spec: {" + spec + "}}"
	}
	queueOf := func(flavor, quota, fields string) string {
		return object("ClusterQueue", "all", fields+"resourceGroups: [{coveredResources: [cpu], "+
			"flavors: [{name: "+flavor+", resources: [{name: cpu, nominalQuota: "+quota+"}]}]}]")
	}
	const inQueue = "metadata: {labels: {kueue.x-k8s.io/queue-name: q}}"
	queued, batch := pod("cpu: 1", "", inQueue), poolOf(large, tainted("batch"), labelled("tier: batch"))
	supplying := object("ResourceFlavor", "batch",
		"nodeLabels: {tier: batch}, tolerations: [{key: batch, operator: Exists}]")
	plain, local := object("ResourceFlavor", "plain", ""), object("LocalQueue", "q", "clusterQueue: all")
	const (
		flavored    = fits + ` with Kueue's flavor "batch"`
		untolerated = "NodePool p has the taint batch:NoSchedule; pod does not tolerate it"
		refused     = `ClusterQueue "all" has no flavor for pod: `
	)
	expect(t,
		gives(untolerated, pod("cpu: 1", ""), batch, supplying),
		gives(flavored, queued, batch, supplying, plain),
		gives(flavored, queued, batch, strings.Replace(supplying, "v1beta2", "v1beta1", 1)),
		gives(flavored, queued, batch, supplying, local, queueOf("batch", "9", "")),
		gives(flavored, pod("cpu: 1", ""), batch, supplying, patched(local, named("default")),
			queueOf("batch", "9", "")),
		gives(flavored, queued, batch, supplying, local, queueOf("batch", "0", "cohortName: shared, ")),
		gives(`with Kueue's flavor "plain", `+untolerated,
			queued, batch, supplying, plain, local, queueOf("plain", "9", "")),
		gives(`with Kueue's flavor "batch", pod selects tier=batch; NodePool p declares no label "tier"`,
			queued, poolOf(large), supplying),
		gives(refused+`it requests 1 of cpu, and the quota in "batch" is 0`,
			queued, batch, supplying, local, queueOf("batch", "0", "")),
		gives(refused+`it selects tier=web, and "batch" has tier=batch`,
			pod("cpu: 1", "nodeSelector: {tier: web}", inQueue), batch, supplying, local, queueOf("batch", "9", "")),
		gives(refused+`"plain" has the taint spot:NoSchedule, which it does not tolerate`, queued, poolOf(large),
			patched(plain, "spec: {nodeTaints: [{key: spot, effect: NoSchedule}]}"), local, queueOf("plain", "9", "")),
	)
}
