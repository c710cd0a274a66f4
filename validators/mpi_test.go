package validators_test

import (
	"strings"
	"testing"
)

func TestMPIJob(t *testing.T) {
	launcher := func(container string) string {
		return "spec: {mpiReplicaSpecs: {Launcher: {template: {spec: {containers: [{name: app, image: app, " + container + "}]}}}}}"
	}
	const first = "spec.mpiReplicaSpecs[Launcher].template.spec.containers[0]"
	expectAll(t, "MPIJob", []slip{
		{"spec: null", "controller mpi.replicas spec.mpiReplicaSpecs[Launcher]"},
		{"spec: {mpiReplicaSpecs: null}", "admission schema.required spec.mpiReplicaSpecs"},
		{"spec: {mpiReplicaSpecs: {Launcher: null, launcher: {}}}", "controller mpi.replicas spec.mpiReplicaSpecs[launcher] → Launcher"},
		{"spec: {mpiReplicaSpecs: {Worker: {replicas: '4'}}}", "admission schema.type spec.mpiReplicaSpecs[Worker].replicas → 4"},
		{"spec: {slotsPerWorker: 4294967296}", "controller schema.decode spec.slotsPerWorker"},
		{"spec: {backoffLimit: 1}", "admission schema.unknown-field spec.backoffLimit → spec.runPolicy.backoffLimit"},
		{"spec: {sshAuthMountPath: /etc/mpi}", "launch mpi.operator-volume spec.sshAuthMountPath"},
		{"spec: {sshAuthMountPath: /data}", "launch mpi.operator-volume POD.containers[0].volumeMounts[0].mountPath"},
		{"metadata: {name: null, generateName: " + strings.Repeat("a", 50) + "}", "controller mpi.name metadata.generateName"},
		{"spec: {launcherCreationPolicy: WaitForWorkersReady, runPolicy: {schedulingPolicy: {minAvailable: 4}}}", ""},
		{launcher("command: [mpirun, -np, '8', app]"), ""},
		{launcher("command: [mpirun], args: [-n, '9', app]"), "warning mpi.ranks " + first + ".args[1]"},
		{launcher("command: [sh, -c, '/usr/bin/mpirun -np 9 app']"), "warning mpi.ranks " + first + ".command[2]"},
		{launcher("command: [mpirun, -np, '9', --oversubscribe, app]"), ""},
		{launcher("command: [mpirun, app, -n, '9']"), ""},
		{launcher("volumeMounts: [{name: mpi-job-config, mountPath: /hosts}]"), ""},
	})
}

func TestPods(t *testing.T) {
	container := func(fields string) string { return "containers: [{name: app, image: app, " + fields + "}]" }
	const at = " POD.containers[0]."
	expectAll(t, "PodSpec", []slip{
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
