package placement_test

import (
	"os"
	"testing"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

const (
	large    = "m5.large"
	fits     = "fits m5.large"
	noLaunch = "; Karpenter launches no node from NodePool p for such a pod"
)

func selecting(labels string) string { return pod("", "nodeSelector: {"+labels+"}") }

func TestLabels(t *testing.T) {
	varied := patched(poolOf(large), `spec: {template: {spec: {requirements: [
  {key: topology.kubernetes.io/zone, operator: In, values: [a, b], minValues: 2}]}}}`)
	eitherTerm := requiring("{matchExpressions: [{key: rack, operator: Exists}]}, " +
		"{matchExpressions: [{key: rack, operator: NotIn, values: [a]}]}")
	expect(t,
		gives(fits, selecting("team: data, karpenter.sh/nodepool: p"), poolOf(large, labelled("team: data"))),
		gives(fits, pod("", eitherTerm), poolOf(large)),
		gives(`pod selects team=data; NodePool p declares no label "team" (it has "teams")`,
			selecting("team: data"), poolOf(large, labelled("teams: data"))),
		gives("pod selects kubernetes.io/arch=arm64; NodePool p offers kubernetes.io/arch=amd64",
			selecting("beta.kubernetes.io/arch: arm64"), pool("kubernetes.io/arch In amd64")),
		gives("pod selects kubernetes.io/arch=arm64; no instance type that NodePool p allows has that",
			selecting("kubernetes.io/arch: arm64"), poolOf(large)),
		gives("pod selects karpenter.sh/capacity-type=ondemand; the nodes of NodePool p are "+
			"on-demand, spot or reserved",
			selecting("karpenter.sh/capacity-type: ondemand"), pool()),
		gives("pod selects topology.kubernetes.io/zone=a, which leaves 1 of the values; NodePool p has minValues 2",
			selecting("topology.kubernetes.io/zone: a"), varied),
		gives("pod has an empty affinity term, which no node of NodePool p matches", pod("", requiring("{}")), pool()),
		gives("NodePool p has the taint a:NoSchedule; pod does not tolerate it",
			pod("", ""), poolOf(large, tainted("a"))),
		gives(fits, pod("", "tolerations: [{key: a, operator: Exists}]"), poolOf(large, tainted("a"))),
	)
}

func TestPodsThatKarpenterPassesOver(t *testing.T) {
	for _, key := range []string{
		"karpenter.sh/registered", "karpenter.sh/initialized", "kubernetes.io/hostname",
		"karpenter.k8s.aws/ec2nodeclass",
	} {
		expect(t, gives(`pod selects on the restricted label "`+key+`"`+noLaunch, selecting(key+": c"), pool()))
	}
	byName := requiring("{matchFields: [{key: metadata.name, operator: In, values: [n1]}]}")
	expect(t,
		gives("pod selects with matchFields"+noLaunch, pod("", byName), pool()),
		gives("NodePool p is static and never grows for a pod; only its present nodes can serve pod",
			pod("", ""), poolOf(large, "spec: {replicas: 2}")),
	)
}

func TestInstanceTypes(t *testing.T) {
	const gpus = "g5.xlarge g5.2xlarge"
	varied := patched(pool(), `spec: {template: {spec: {requirements: [
  {key: karpenter.k8s.aws/instance-family, operator: In, values: [m5, g5], minValues: 2}]}}}`)
	expect(t,
		gives("fits g5.xlarge g5.2xlarge", pod("nvidia.com/gpu: 1", ""), poolOf(gpus)),
		gives("fits g5.2xlarge", pod("memory: 29317Mi", ""), poolOf(gpus)),
		gives("pod needs 29318Mi of memory; the largest type that NodePool p allows, g5.2xlarge, has 29317Mi for pods",
			pod("memory: 29318Mi", ""), poolOf(gpus)),
		gives("pod needs 8 of nvidia.com/gpu; the largest type that NodePool p allows, g5.2xlarge, has 1",
			pod("nvidia.com/gpu: 8", ""), poolOf(gpus)),
		gives("pod needs 1 of nvidia.com/gpu; no instance type that NodePool p allows has any for pods",
			pod("nvidia.com/gpu: 1", ""), pool("aws/category In c m r")),
		gives("pod needs 16 of cpu; the largest type that NodePool p allows and that has enough of the rest, "+
			"g5.xlarge, has 3920m for pods", pod("nvidia.com/gpu: 1, cpu: 16", ""), poolOf("g5.xlarge m5.24xlarge")),
		gives("pod needs g5.2xlarge or larger, which counts as 8 of cpu; NodePool p is limited to 6",
			pod("cpu: 4", ""), poolOf(gpus, "spec: {limits: {cpu: 6}}")),
		gives("no known instance type meets the requirements of NodePool p, so it launches no node for pod",
			pod("", ""), pool("aws/family In m7g", "kubernetes.io/arch In amd64")),
		gives("the types that can hold pod have 1 of the values of karpenter.k8s.aws/instance-family; "+
			"NodePool p has minValues 2", pod("nvidia.com/gpu: 1", ""), varied),
		gives("pod requests 1 of example.test/fuse; Karpenter expects that of no instance type, "+
			"so NodePool p launches no node for it", pod("example.test/fuse: 1", ""), pool()),
		gives(fits, pod("example.test/fuse: 1", ""), poolOf(large), `{apiVersion: karpenter.sh/v1alpha1,
  kind: NodeOverlay, metadata: {name: fuse}, spec: {capacity: {example.test/fuse: 1}}}`),
	)
}

func TestTypesOutsideTheTable(t *testing.T) {
	const unknown = `fits only if "g99" has room, which is not a known instance type or family`
	gpu := pod("nvidia.com/gpu: 2", "")
	expect(t,
		gives(unknown, gpu, pool("aws/family In m5 g99")),
		gives(unknown, selecting("karpenter.k8s.aws/instance-family: g99"), pool("aws/category In g")),
		gives("pod selects karpenter.k8s.aws/instance-family=g99; no instance type that NodePool p allows has that",
			selecting("karpenter.k8s.aws/instance-family: g99"), pool("aws/category In m")),
		gives("pod requests 2 of nvidia.com/gpu; on NodePool p it can get only instances with "+
			"karpenter.k8s.aws/instance-gpu-count=1", gpu, pool("aws/family In g99", "aws/gpu-count In 1")),
		gives("pod requests 2 of nvidia.com/gpu; NodePool p is limited to 1",
			gpu, poolOf("g99.large", "spec: {limits: {nvidia.com/gpu: 1}}")),
		gives("fits", gpu,
			poolOf(large, "spec: {template: {spec: {nodeClassRef: {group: example.test, kind: Class}}}}")),
	)
}

func TestTheCallersOwnInstanceTypes(t *testing.T) {
	described, err := os.ReadFile("../instance/testdata/described.json")
	if err != nil {
		t.Fatal(err)
	}
	expect(t,
		gives("fits g99.2xlarge", pod("nvidia.com/gpu: 2", ""), pool(), string(described)),
		gives("pod needs 4 of nvidia.com/gpu; the largest type that NodePool p allows, g99.2xlarge, has 2",
			string(described), pod("nvidia.com/gpu: 4", ""), pool()),
	)
	_, err = kindtest.Validator.ExplainPlacement(t.Context(), request(pod("", ""), pool(), `{"InstanceTypes": [{}]}`))
	kindtest.ExpectRefusal(t, err, "manifests", false)
}

func TestNodeClasses(t *testing.T) {
	const bottlerocket = "spec: {amiSelectorTerms: [{alias: bottlerocket@latest}]}"
	const windows = "spec: {amiSelectorTerms: [{alias: windows2022@latest}]}"
	disk := func(device string) string {
		return "spec: {blockDeviceMappings: [{deviceName: " + device + ", ebs: {volumeSize: 100Gi}}]}"
	}
	scratch, memory := pod("ephemeral-storage: 60Gi", ""), pod("memory: 6800Mi", "")
	const smallDisk = "pod needs 60Gi of ephemeral-storage; the largest type that NodePool p allows, m5.large, " +
		"has 17Gi for pods"
	const manyPods = "spec: {kubelet: {maxPods: 110}}"
	expect(t,
		gives(fits, scratch, poolOf(large)),
		gives(smallDisk, scratch, poolOf(large), class()),
		gives(fits, scratch, poolOf(large), class(disk("/dev/xvda"))),
		gives(smallDisk, scratch, poolOf(large), class(bottlerocket, disk("/dev/xvda"))),
		gives(fits, scratch, poolOf(large), class(bottlerocket, disk("/dev/xvdb"))),
		gives(fits, scratch, poolOf(large), class("spec: {amiFamily: Custom}", disk("/dev/sdf"))),
		gives("fits m5d.large", scratch, poolOf("m5.large m5d.large"), class("spec: {instanceStorePolicy: RAID0}")),
		gives(fits, memory, poolOf(large), class(manyPods)),
		gives("pod needs 6800Mi of memory; the largest type that NodePool p allows, m5.large, has 6012Mi for pods",
			memory, poolOf(large), class(bottlerocket, manyPods)),
		gives(fits, selecting("kubernetes.io/os: windows"), poolOf("m5.large m6g.large"), class(windows)),
		gives("pod selects kubernetes.io/os=windows; the node class of NodePool p gives kubernetes.io/os=linux",
			selecting("kubernetes.io/os: windows"), pool(), class()),
		gives("NodePool p requires karpenter.sh/capacity-type=reserved, and its node class gives "+
			"karpenter.sh/capacity-type in (on-demand, spot), so it launches no node for pod",
			pod("", ""), pool("karpenter.sh/capacity-type In reserved"), class()),
		gives("pod can get only types such as a1.large from NodePool p, and the image of its node class does not run "+
			"on those", pod("", ""), poolOf("a1.large"), class()),
	)
}

func TestProvisioners(t *testing.T) {
	provisioner := string(cases.Base("Provisioner"))
	onAWS := patched(provisioner, `spec: {taints: null, requirements: [
  {key: karpenter.k8s.aws/instance-category, operator: In, values: [c]}]}`)
	const tolerant = "tolerations: [{operator: Exists}], "
	expect(t,
		gives("fits", pod("", tolerant+"nodeSelector: {karpenter.sh/provisioner-name: general}"), provisioner),
		gives("pod needs 1 of nvidia.com/gpu; no instance type that Provisioner general allows has any for pods",
			pod("nvidia.com/gpu: 1", ""), onAWS),
	)
}
