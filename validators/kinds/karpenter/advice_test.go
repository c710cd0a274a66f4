package karpenter_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/validatord/validatord/validators/internal/kindtest"
)

const first = " spec.template.spec.requirements[0]"

// requiring writes a patch from requirements such as "aws/family In m5 m6i".
func requiring(requirements ...string) string {
	var written []string
	for _, r := range requirements {
		words := strings.Fields(strings.ReplaceAll(r, "aws/", "karpenter.k8s.aws/instance-"))
		values, _ := json.Marshal(words[2:])
		written = append(written, fmt.Sprintf("{key: %s, operator: %s, values: %s}", words[0], words[1], values))
	}
	return node("requirements: [" + strings.Join(written, ", ") + "]")
}

func node(fields string) string { return "spec: {template: {spec: {" + fields + "}}}" }

func TestNearMisses(t *testing.T) {
	const miss, family = "warning karpenter.near-miss", "node.kubernetes.io/instance-family"
	const typeKey = "node.kubernetes.io/instance-type"
	label := func(text string) string { return "spec: {template: {metadata: {labels: {" + text + "}}}}" }
	kindtest.ExpectAll(t, "NodePool", []kindtest.Edit{
		{requiring("beta.kubernetes.io/arch In amd64 aarch64"), miss + first + ".values[1] → arm64"},
		{requiring("karpenter.sh/capacity-type In spot ondemand"), miss + first + ".values[1] → on-demand"},
		{requiring(typeKey + " In m5.xlrage"), miss + first + ".values[0] → m5.xlarge"},
		{requiring(typeKey + " In m5"), miss + first + ".values[0]"},
		{requiring("aws/family In m6i m5.large"), miss + first + ".values[1]"},
		{requiring("aws/gpu-name In t4 A10G"), miss + first + ".values[1] → a10g"},
		{requiring(typeKey + " In m5.999xlarge g99.metal-1xl"), ""},
		{requiring("node-role.kubernetes.io/zone In a"), ""},
		{node("nodeClassRef: {kind: Ec2NodeClass}"), miss + " spec.template.spec.nodeClassRef.kind → EC2NodeClass"},
		{node("nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass}"), ""},

		// A suggestion never breaks a pool that works.
		{requiring(family + " In m7i"), miss + first + ".key → karpenter.k8s.aws/instance-family"},
		{requiring(family + " In general"), miss + first + ".key"},
		{requiring(family+" In m7i", "kubernetes.io/arch In arm64"), miss + first + ".key"},
		{label("node.kubernetes.io/instance-category: compute"), ""},
		{label(family + ": m7i"), miss + " spec.template.metadata.labels[" + family + "]"},
		{label("node.kubernetes.io/instance-generation: '5'"), ""},
	})
}

func TestPoolsThatNoInstanceTypeMeets(t *testing.T) {
	const none = "warning karpenter.no-instance-type"
	const varied = "requirements: [{key: karpenter.k8s.aws/instance-family, operator: Exists, minValues: 3}, " +
		"{key: karpenter.k8s.aws/instance-gpu-name, operator: In, values: [a10g]}]"
	kindtest.ExpectAll(t, "NodePool", []kindtest.Edit{
		{requiring("kubernetes.io/arch In amd64", "aws/family In m7g"), none + first},
		{requiring("aws/cpu In 3"), none + first},
		{requiring("kubernetes.io/os In windows", "aws/family In m7g"), none + first},
		{requiring("kubernetes.io/os In windows", "aws/family In m7g m7i"), ""},
		{requiring("kubernetes.io/os In windows linux", "aws/family In m7g"), ""},
		{requiring("aws/family In g99", "aws/cpu In 3"), ""},
		{
			"spec: {template: {metadata: {labels: {karpenter.k8s.aws/instance-size: 10xlarge}}}}",
			none + " spec.template.metadata.labels[karpenter.k8s.aws/instance-size]",
		},
		{node(varied), "warning karpenter.requirement.min-values" + first + ".minValues"},
	})
}

func TestAProvisionerShowsItsCloudByTheTypesThatItNames(t *testing.T) {
	onAMD64 := func(name string) string {
		return "spec: {requirements: [{key: node.kubernetes.io/instance-type, operator: In, values: [" + name + "]}, " +
			"{key: kubernetes.io/arch, operator: In, values: [amd64]}]}"
	}
	kindtest.ExpectAll(t, "Provisioner", []kindtest.Edit{
		{onAMD64("m6g.large"), "warning karpenter.no-instance-type spec.requirements[0]"},
		{onAMD64("m6i.large"), ""},
		{onAMD64("Standard_D2ps_v5"), ""},
	})
}

func TestLimits(t *testing.T) {
	limits := func(text string) string { return "spec: {limits: {" + text + "}}" }
	const name, low = "warning karpenter.limits.name spec.limits", "warning karpenter.limits.too-low spec.limits"
	kindtest.ExpectAll(t, "NodePool", []kindtest.Edit{
		{limits("memory: 4000000000000"), ""},
		{limits("memory: 4000"), "warning karpenter.limits.unit spec.limits[memory] → 4000Gi"},
		{limits("memory: 1Gi"), low + "[memory]"},
		{limits("cpu: 500m"), low + "[cpu]"},
		{limits("cpu: 0"), ""},
		{limits("nodes: 3, nvidia.com/gpu: 0, example.test/fuse: 1, hugepages-2Mi: 1Gi"), ""},
		{limits("gpu: 4"), name + "[gpu] → nvidia.com/gpu"},
		{limits("requests.nvidia.com/gpu: 4"), name + "[requests.nvidia.com/gpu] → nvidia.com/gpu"},
		{limits("cpu: null, CPU: 4"), name + "[CPU] → cpu"},
		{limits("limits.cpu: 4"), name + "[limits.cpu]"},
	})
}

func TestBudgets(t *testing.T) {
	budgets := func(list string) string { return "spec: {disruption: {budgets: [" + list + "]}}" }
	const uncapped = "warning karpenter.budget.uncapped spec.disruption.budgets"
	kindtest.ExpectAll(t, "NodePool", []kindtest.Edit{
		{budgets(""), ""},
		{budgets("{schedule: '@daily', duration: 24h}"), ""},
		{budgets("{schedule: '@daily', duration: 23h59m}"), uncapped},
		{budgets("{schedule: 0 9 * * *, duration: 8h}, {schedule: 0 17 * * *, duration: 16h}"), ""},
		{budgets("{schedule: 0 9 * * 1-5, duration: 8h}, {schedule: 0 17 * * 1-5, duration: 16h}"), uncapped},
		{budgets("{reasons: [Empty, Underutilized]}"), uncapped},
		{budgets("{reasons: [Empty, Underutilized]}, {reasons: [Drifted]}"), ""},
		{"spec: {disruption: {consolidationPolicy: WhenEmpty, budgets: [{reasons: [Empty, Drifted]}]}}", ""},
		{
			budgets("{nodes: '1'}, {schedule: 0 0 31 2 *, duration: 1h}"),
			"warning schedule.never spec.disruption.budgets[1].schedule",
		},
	})
}
