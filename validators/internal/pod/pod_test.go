package pod_test

import (
	"strings"
	"testing"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestPods(t *testing.T) {
	const at = " POD.containers[0]."
	kindtest.ExpectAll(t, "PodSpec", []kindtest.Edit{
		{"{hostname: Not_Used, restartPolicy: Sometimes}", ""},
		{"{hostNetwork: true, dnsPolicy: Replaced}", ""},
		{"dnsConfig: {searches: [" + strings.Repeat("a,", 30) + "a]}", ""},
		{"dnsConfig: {searches: [" + strings.Repeat("a,", 31) + "a]}", "launch pod.dns POD.dnsConfig.searches"},
		{"volumes: [{name: date}]", "launch pod.mount.volume" + at + "volumeMounts[0].name → date"},
		{"volumes: [{name: 7}]", `admission schema.type POD.volumes[0].name → "7"`},
		{
			"volumes: [{name: data, persistentVolumeClaim: {claimName: train-worker-0-own}}, {name: own, ephemeral: " +
				"{volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: " +
				"1Gi}}}}}}]",
			"launch pod.volume.source POD.volumes[0].persistentVolumeClaim.claimName",
		},
	})
}

func TestContainers(t *testing.T) {
	for _, test := range []struct{ fields, want string }{
		{"volumeMounts: [{name: mpi-job-config, mountPath: /hosts}]", "launch pod.mount.volume volumeMounts[0].name"},
		{"resources: {limits: {gpu: 1}}", "launch pod.resources.name resources.limits[gpu] → nvidia.com/gpu"},
		{"resources: {limits: {cpu: 0.5}}", `admission schema.quantity resources.limits[cpu] → "0.5"`},
		{
			"resources: {requests: {cpu: '1e999999999'}, limits: {cpu: '1e-999999999'}}",
			"launch pod.resources.limit resources.requests[cpu]",
		},
		{
			"resources: {requests: {memory: 512m}}",
			"warning pod.resources.millibytes resources.requests[memory] → 512Mi",
		},
		{
			"resources: {limits: {cpu: 1, hugepages-2Mi: 3Mi}}",
			"launch pod.resources.amount resources.limits[hugepages-2Mi]",
		},
		{"imagePullPolicy: always", "launch pod.container.image imagePullPolicy → Always"},
		{
			"imagePullPolicy: Sometimes, ports: [{containerPort: 0}], envs: []",
			"admission schema.unknown-field envs → env; launch pod.container.image imagePullPolicy; " +
				"launch pod.port ports[0].containerPort",
		},
	} {
		manifest := cases.Patched("PodSpec", "containers: [{name: app, image: app, "+test.fields+"}]")
		found := kindtest.Brief(kindtest.Check(t, manifest).GetDocuments()[0].GetViolations())
		if got := strings.ReplaceAll(strings.Join(found, "; "), "POD.containers[0].", ""); got != test.want {
			t.Errorf("%s\n got: %s\nwant: %s", test.fields, got, test.want)
		}
	}
}
