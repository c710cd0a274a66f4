package workload_test

import (
	"fmt"
	"testing"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestPodUpdates(t *testing.T) {
	for _, test := range []struct{ stored, change, want string }{
		{
			"{}",
			"{metadata: {labels: {a: b}}, spec: {activeDeadlineSeconds: 60, tolerations: [{operator: Exists}]}}",
			"",
		},
		{"{}", "spec: {activeDeadlineSeconds: null}", "admission workload.immutable spec.activeDeadlineSeconds"},
		{"{}", "spec: {nodeSelector: {a: b}}", "admission workload.immutable spec.nodeSelector[a]"},
		{"spec: {containers: [{name: a, image: 'a:1'}]}", "spec: {containers: [{name: a, image: 'a:2'}]}", ""},
		{
			"spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 1}}}]}",
			"spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 1}, requests: {cpu: 1000m}}}]}",
			"",
		},
		{
			"spec: {tolerations: [{key: a}]}",
			"spec: {tolerations: [{key: b}]}",
			"admission workload.immutable spec.tolerations",
		},
		{"spec: {schedulingGates: [{name: a}]}", "spec: {schedulingGates: null, nodeSelector: {a: b}}", ""},
		{
			"spec: {schedulingGates: [{name: a}]}",
			"spec: {nodeSelector: {pool: cpu}}",
			"admission workload.immutable spec.nodeSelector[pool]",
		},
		{
			"spec: {initContainers: [{name: a, image: a}]}",
			"spec: {initContainers: [{name: a, image: a, restartPolicy: Always}]}",
			"admission workload.immutable spec.initContainers[0].restartPolicy",
		},
		{
			"spec: {containers: [{name: a, image: a}]}",
			"spec: {containers: [{name: a, image: a, restartPolicy: Always}]}",
			"warning pod.dropped-field spec.containers[0].restartPolicy; " +
				"warning workload.immutable spec.containers[0].restartPolicy",
		},
		{
			"spec: {volumes: [{name: a, csi: {driver: a.io}}], containers: [{name: a, image: a}]}",
			"spec: {volumes: [{name: a, csi: {driver: a.io, fsType: ''}}]}",
			"admission workload.immutable spec.volumes[0].csi.fsType",
		},
		{"{}", "spec: {schedulingGates: [{name: a}]}", "admission workload.immutable spec.schedulingGates[0]"},
		{
			"metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}",
			"metadata: {finalizers: [example.com/a]}",
			"admission workload.immutable metadata.finalizers[0]",
		},
	} {
		stored := cases.Patched("Pod", test.stored)
		changed := cases.Patched("Pod", test.stored, test.change)
		kindtest.Expect(t, test.stored+test.change, kindtest.Update(t, "Pod", stored, changed), test.want)
	}
}

// Kubernetes 1.34 drops the volume and its mounts, and then finds no change.
func TestAddingAnImageVolumeIsRefusedOnlyByLaterReleases(t *testing.T) {
	const plain = "spec: {volumes: null, containers: [{name: a, image: a}]}"
	const mounting = "spec: {volumes: [{name: model, image: {reference: model}}], " +
		"containers: [{name: a, image: a, volumeMounts: [{name: model, mountPath: /model}]}]}"
	for _, test := range []struct{ kind, patch, at string }{
		{"Pod", "%s", "spec"},
		{"Job", "spec: {podFailurePolicy: null, template: {%s}}", "spec.template.spec"},
	} {
		stored := cases.Patched(test.kind, fmt.Sprintf(test.patch, plain))
		changed := cases.Patched(test.kind, fmt.Sprintf(test.patch, mounting))
		kindtest.Expect(t, test.kind, kindtest.Update(t, test.kind, stored, changed),
			"warning workload.immutable "+test.at+".volumes; warning pod.dropped-field "+test.at+".volumes[0].image")
	}
}

func TestGenerateNameInAnUpdate(t *testing.T) {
	const refused = "admission metadata.name metadata.generateName"
	for _, test := range []struct{ kind, prefix, want string }{
		{"Pod", "Two Words", refused},
		{"Job", "Two Words", refused},
		{"Pod", "a/b", refused},
		{"Deployment", "a/b", refused},
		{"Deployment", "Two Words", ""},
	} {
		changed := cases.Patched(test.kind, "metadata: {generateName: "+test.prefix+"}")
		found := kindtest.Update(t, test.kind, cases.Patched(test.kind, "{}"), changed)
		kindtest.Expect(t, test.kind+" "+test.prefix, found, test.want)
	}
}

func TestDeploymentUpdates(t *testing.T) {
	for _, test := range []struct{ stored, change, want string }{
		{"{}", "spec: {replicas: 5, template: {metadata: {labels: {a: b}}}}", ""},
		{
			"{}",
			"spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}}}",
			"admission workload.immutable spec.selector.matchLabels[a]",
		},
		{"{}", "spec: {template: {spec: {dnsPolicy: Other}}}", "admission pod.dns spec.template.spec.dnsPolicy"},
		{
			"spec: {template: {metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: low}}}}",
			"spec: {replicas: 5}",
			"warning pod.annotation spec.template.metadata.annotations[controller.kubernetes.io/pod-deletion-cost]",
		},
	} {
		stored := cases.Patched("Deployment", test.stored)
		changed := cases.Patched("Deployment", test.stored, test.change)
		kindtest.Expect(t, test.stored+test.change, kindtest.Update(t, "Deployment", stored, changed), test.want)
	}
}

func TestCronJobUpdates(t *testing.T) {
	for _, test := range []struct{ stored, change, want string }{
		{"spec: {timeZone: null}", "spec: {schedule: 'TZ=UTC 0 3 * * *'}", "admission cronjob.time-zone spec.schedule"},
		{"spec: {timeZone: null, schedule: 'TZ=UTC 0 3 * * *'}", "spec: {schedule: 'TZ=Asia/Tokyo 0 4 * * *'}", ""},
	} {
		stored := cases.Patched("CronJob", test.stored)
		changed := cases.Patched("CronJob", test.stored, test.change)
		kindtest.Expect(t, test.stored+test.change, kindtest.Update(t, "CronJob", stored, changed), test.want)
	}
}
