package pod_test

import (
	"strings"
	"testing"

	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestPods(t *testing.T) {
	container := func(fields string) string { return "containers: [{name: app, image: app, " + fields + "}]" }
	const at = " POD.containers[0]."
	kindtest.ExpectAll(t, "PodSpec", []kindtest.Edit{
		{"{hostname: Not_Used, restartPolicy: Sometimes}", ""},
		{"{hostNetwork: true, dnsPolicy: Replaced}", ""},
		{"dnsConfig: {searches: [" + strings.Repeat("a,", 30) + "a]}", ""},
		{"dnsConfig: {searches: [" + strings.Repeat("a,", 31) + "a]}", "launch pod.dns POD.dnsConfig.searches"},
		{"volumes: [{name: date}]", "launch pod.mount.volume" + at + "volumeMounts[0].name → date"},
		{"volumes: [{name: data, persistentVolumeClaim: {claimName: train-worker-0-own}}, {name: own, ephemeral: {volumeClaimTemplate: {spec: {" +
			"accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]", "launch pod.volume.source POD.volumes[0].persistentVolumeClaim.claimName"},
		{"volumes: [{name: 7}]", `admission schema.type POD.volumes[0].name → "7"`},
		{container("volumeMounts: [{name: mpi-job-config, mountPath: /hosts}]"), "launch pod.mount.volume" + at + "volumeMounts[0].name"},
		{container("resources: {limits: {gpu: 1}}"), "launch pod.resources.name" + at + "resources.limits[gpu] → nvidia.com/gpu"},
		{container("resources: {limits: {cpu: 0.5}}"), "admission schema.quantity" + at + `resources.limits[cpu] → "0.5"`},
		{container("resources: {requests: {cpu: '1e999999999'}, limits: {cpu: '1e-999999999'}}"), "launch pod.resources.limit" + at + "resources.requests[cpu]"},
		{container("resources: {requests: {memory: 512m}}"), "warning pod.resources.millibytes" + at + "resources.requests[memory] → 512Mi"},
		{container("resources: {limits: {cpu: 1, hugepages-2Mi: 3Mi}}"), "launch pod.resources.amount" + at + "resources.limits[hugepages-2Mi]"},
		{container("imagePullPolicy: always"), "launch pod.container.image" + at + "imagePullPolicy → Always"},
		{container("imagePullPolicy: Sometimes, ports: [{containerPort: 0}], envs: []"), "admission schema.unknown-field" + at + "envs → env; " +
			"launch pod.container.image" + at + "imagePullPolicy; launch pod.port" + at + "ports[0].containerPort"},
	})
}
