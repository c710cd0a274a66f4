package apps_test

import (
	"strings"
	"testing"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestSelectors(t *testing.T) {
	kindtest.ExpectAll(t, "Deployment", []kindtest.Edit{
		{"spec: {selector: null}", "admission workload.selector spec.selector"},
		{"spec: {selector: {matchExpressions: [{key: tier, operator: NotIn, values: [a]}]}}", ""},
		{
			"spec: {selector: {matchExpressions: [{key: tier, operator: Exists}]}}",
			"admission workload.selector spec.template.metadata.labels[tier]",
		},
		{
			"spec: {selector: {matchExpressions: [{key: app, operator: In}]}}",
			"admission selector.values spec.selector.matchExpressions[0].values",
		},
		{
			"spec: {template: {metadata: {labels: {app: a b}}}}",
			"admission label.value spec.template.metadata.labels[app] → a-b",
		},
	})
}

func TestStatefulSets(t *testing.T) {
	kindtest.ExpectAll(t, "StatefulSet", []kindtest.Edit{
		{"metadata: {name: store.v2}", "admission statefulset.name metadata.name → store-v2"},
		{"spec: {revisionHistoryLimit: -1}", ""},
		{"spec: {template: {spec: {hostname: Not_Used}}}", ""},
		{
			"spec: {updateStrategy: {type: OnDelete, rollingUpdate: {}}}",
			"admission workload.rollout spec.updateStrategy.rollingUpdate",
		},
		{"spec: {template: {spec: {volumes: [{name: data, nfs: {}}]}}}", ""},
		{
			"spec: {template: {spec: {volumes: [{name: data}, {name: a, hostPath: {}}]}}}",
			"admission pod.volume.source spec.template.spec.volumes[1].hostPath.path",
		},
	})
}

func TestAStatefulSetsNameLeavesRoomForAHash(t *testing.T) {
	named := func(length int) string { return "metadata: {name: " + strings.Repeat("a", length) + "}" }
	kindtest.ExpectAll(t, "StatefulSet", []kindtest.Edit{
		{named(52), ""},
		{named(53), "warning statefulset.name metadata.name"},
		{named(56), "launch statefulset.name metadata.name"},
		{named(64), "admission statefulset.name metadata.name"},
	})
}

func TestStatefulSetUpdates(t *testing.T) {
	for _, test := range []struct{ stored, change, want string }{
		{"{}", "spec: {replicas: 1, ordinals: {start: 2}, template: {spec: {hostname: a}}}", ""},
		{"{}", "spec: {podManagementPolicy: null}", "admission workload.immutable spec.podManagementPolicy"},
		{"spec: {podManagementPolicy: null}", "spec: {podManagementPolicy: OrderedReady}", ""},
		{
			"{}",
			"spec: {volumeClaimTemplates: [{kind: PersistentVolumeClaim, metadata: {name: data}, status: {phase: " +
				"Pending}, spec: {accessModes: [ReadWriteOnce], volumeMode: Filesystem, resources: {requests: " +
				"{storage: 10240Mi}}}}]}",
			"",
		},
		{
			"{}",
			"spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: " +
				"{requests: {storage: 20Gi}}}}]}",
			"admission workload.immutable spec.volumeClaimTemplates[0].spec.resources.requests[storage]",
		},
	} {
		stored := cases.Patched("StatefulSet", test.stored)
		changed := cases.Patched("StatefulSet", test.stored, test.change)
		kindtest.Expect(t, test.stored+test.change, kindtest.Update(t, "StatefulSet", stored, changed), test.want)
	}
}
