package karpenter_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestNodePool(t *testing.T) {
	const unknownValues = "controller karpenter.requirement.known-values" + first + ".values"
	const timeAdded = "controller schema.decode spec.template.spec.taints[0].timeAdded"
	kindtest.ExpectAll(t, "NodePool", []kindtest.Edit{
		{requiring("karpenter.sh/capacity-type In ondemand"), unknownValues + " → on-demand"},
		{requiring("aws/tenancy In host"), unknownValues},
		{
			requiring("aws/famly In m7i"),
			"admission karpenter.key.restricted" + first + ".key → karpenter.k8s.aws/instance-family",
		},
		{node("taints: [{key: a, effect: NoSchedule, timeAdded: []}]"), timeAdded},
		{
			node("taints: [{key: a, effect: NoSchedule, timeAdded: 2027-01-01t00:00:00z}]"),
			timeAdded + " → 2027-01-01T00:00:00Z",
		},
		{"metadata: {creationTimestamp: 2027-01-01t00:00:00z}", "admission schema.pattern metadata.creationTimestamp"},
		{node("expireAfter: 14d"), "admission schema.pattern spec.template.spec.expireAfter → 336h"},
		{"spec: {weight: null, limits: null, replicas: 2147483648}", "admission karpenter.static spec.replicas"},
		{"metadata: {ownerReferences: [&a {apiVersion: v1, kind: Pod, name: a, uid: a, controller: true}, *a]}", ""},
	})
}

func TestKubeletIsToldWhereItMoved(t *testing.T) {
	pool := cases.Patched("NodePool", node("kubelet: {maxPods: 50}"))
	found := kindtest.Check(t, pool).GetDocuments()[0].GetViolations()
	if len(found) != 1 || !strings.Contains(found[0].GetMessage(), "spec.kubelet of the EC2NodeClass") {
		t.Error(found)
	}
}

func TestOneMistakeInEachKind(t *testing.T) {
	const twice = "taints: [{key: a, effect: NoSchedule}, {key: a, effect: NoSchedule}]"
	for kind, edit := range map[string]kindtest.Edit{
		"NodePool":    {node(twice), "controller karpenter.taint.duplicate spec.template.spec.taints[1]"},
		"NodeClaim":   {"spec: {" + twice + "}", "warning karpenter.taint.duplicate spec.taints[1]"},
		"Provisioner": {"spec: {" + twice + "}", "admission karpenter.taint.duplicate spec.taints[1]"},
	} {
		kindtest.ExpectAll(t, kind, []kindtest.Edit{edit})
	}
}

func TestNodeClass(t *testing.T) {
	alias := func(text string) string { return "spec: {amiFamily: null, amiSelectorTerms: [{alias: " + text + "}]}" }
	groups := func(terms string) string { return "spec: {securityGroupSelectorTerms: [" + terms + "]}" }
	const (
		image    = " karpenter.nodeclass.image spec.amiSelectorTerms[0].alias"
		selector = " karpenter.nodeclass.selector spec."
		group    = selector + "securityGroupSelectorTerms"
	)
	kindtest.ExpectAll(t, "EC2NodeClass", []kindtest.Edit{
		{alias("al2023@20260801"), "warning" + image + " → al2023@v20260801"},
		{alias("AL2023@latest"), "admission" + image + " → al2023@latest"},
		{alias("windows2022@v1"), "admission" + image + " → windows2022@latest"},
		{alias("al2023@latest@v1"), "controller" + image},
		{alias("al2023"), "admission" + image},
		{groups(""), "admission" + group},
		{groups("{tags: {}}"), ""},
		{groups("{id: sg-a, tags: {a: b}}"), "admission" + group + "[0]"},
		{
			groups("{id: sg-a, tags: {a: b}}, {name: a, tags: {a: b}}"),
			"warning" + group + "[0]; warning" + group + "[1]",
		},
		{"spec: {capacityReservationSelectorTerms: []}", "admission" + selector + "capacityReservationSelectorTerms"},
		{"spec: {capacityReservationSelectorTerms: [{id: cr-a, tags: {a: b}}, {id: cr-b}]}", ""},
		{"spec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {snapshotID: snap-a}}]}", ""},
		{
			"spec: {role: null, instanceProfile: 'arn:aws:iam::111122223333:instance-profile/node'}",
			"warning karpenter.nodeclass.identity spec.instanceProfile → node",
		},
		{
			"spec: {kubelet: {kubeReserved: {cpu: '-0'}}}",
			"admission karpenter.kubelet.reserved spec.kubelet.kubeReserved[cpu]",
		},
	})
}

func TestUserDataIsNeverEchoed(t *testing.T) {
	for _, data := range []string{`hush = hush`, `hush = 1\nhush = 2`, `[hush]\n[hush]`} {
		class := cases.Patched("EC2NodeClass", `spec: {amiFamily: Bottlerocket, blockDeviceMappings: null,
  amiSelectorTerms: [{id: ami-a}], userData: "`+data+`"}`)
		found := kindtest.Check(t, class).GetDocuments()[0].GetViolations()
		kindtest.Expect(t, data, found, "launch karpenter.nodeclass.user-data spec.userData")
		if strings.Contains(fmt.Sprint(found), "hush") {
			t.Error(found)
		}
	}
}
