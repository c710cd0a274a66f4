package karpenter_test

import (
	"testing"

	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestNodePool(t *testing.T) {
	node := func(fields string) string { return "spec: {template: {spec: {" + fields + "}}}" }
	requires := func(key, value string) string {
		return node("requirements: [{key: " + key + ", operator: In, values: [" + value + "]}]")
	}
	budgets := func(list string) string { return "spec: {disruption: {budgets: [" + list + "]}}" }
	const first, uncapped = " spec.template.spec.requirements[0]", "warning karpenter.budget.uncapped spec.disruption.budgets"
	kindtest.ExpectAll(t, "NodePool", []kindtest.Edit{
		{requires("beta.kubernetes.io/arch", "aarch64"), "warning karpenter.near-miss" + first + ".values[0] → arm64"},
		{requires("karpenter.sh/capacity-type", "spot, ondemand"), "warning karpenter.near-miss" + first + ".values[1] → on-demand"},
		{requires("karpenter.sh/capacity-type", "ondemand"), "controller karpenter.requirement.known-values" + first + ".values → on-demand"},
		{requires("karpenter.k8s.aws/instance-tenancy", "host"), "controller karpenter.requirement.known-values" + first + ".values"},
		{requires("node.kubernetes.io/instance-family", "m7i"), "warning karpenter.near-miss" + first + ".key → karpenter.k8s.aws/instance-family"},
		{requires("karpenter.k8s.aws/instance-famly", "m7i"), "admission karpenter.key.restricted" + first + ".key → karpenter.k8s.aws/instance-family"},
		{requires("node-role.kubernetes.io/zone", "a"), ""},
		{node("nodeClassRef: {kind: Ec2NodeClass}"), "warning karpenter.near-miss spec.template.spec.nodeClassRef.kind → EC2NodeClass"},
		{node("nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass}"), ""},
		{node("taints: [{key: a, effect: NoSchedule, timeAdded: []}]"), "controller schema.decode spec.template.spec.taints[0].timeAdded"},
		{
			node("taints: [{key: a, effect: NoSchedule, timeAdded: 2027-01-01t00:00:00z}]"),
			"controller schema.decode spec.template.spec.taints[0].timeAdded → 2027-01-01T00:00:00Z",
		},
		{"metadata: {creationTimestamp: 2027-01-01t00:00:00z}", "admission schema.pattern metadata.creationTimestamp"},
		{node("expireAfter: 14d"), "admission schema.pattern spec.template.spec.expireAfter → 336h"},
		{"spec: {weight: null, limits: null, replicas: 2147483648}", "admission karpenter.static spec.replicas"},
		{"spec: {limits: {memory: 4000000000000}}", ""},
		{"spec: {limits: {memory: 4000}}", "warning karpenter.limits.unit spec.limits[memory] → 4000Gi"},
		{"metadata: {ownerReferences: [&a {apiVersion: v1, kind: Pod, name: a, uid: a, controller: true}, *a]}", ""},
		{budgets(""), ""},
		{budgets("{schedule: '@daily', duration: 24h}"), ""},
		{budgets("{schedule: '@daily', duration: 23h59m}"), uncapped},
		{budgets("{schedule: 0 9 * * *, duration: 8h}, {schedule: 0 17 * * *, duration: 16h}"), ""},
		{budgets("{schedule: 0 9 * * 1-5, duration: 8h}, {schedule: 0 17 * * 1-5, duration: 16h}"), uncapped},
		{budgets("{nodes: '1'}, {schedule: 0 0 31 2 *, duration: 1h}"), "warning schedule.never spec.disruption.budgets[1].schedule"},
	})
}

func TestOneMistakeInEachKind(t *testing.T) {
	const twice = "taints: [{key: a, effect: NoSchedule}, {key: a, effect: NoSchedule}]"
	kindtest.ExpectAll(t, "NodePool", []kindtest.Edit{{"spec: {template: {spec: {" + twice + "}}}", "controller karpenter.taint.duplicate spec.template.spec.taints[1]"}})
	kindtest.ExpectAll(t, "NodeClaim", []kindtest.Edit{{"spec: {" + twice + "}", "warning karpenter.taint.duplicate spec.taints[1]"}})
	kindtest.ExpectAll(t, "Provisioner", []kindtest.Edit{{"spec: {" + twice + "}", "admission karpenter.taint.duplicate spec.taints[1]"}})
}
