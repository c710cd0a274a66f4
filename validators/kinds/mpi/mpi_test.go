package mpi_test

import (
	"strings"
	"testing"

	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestMPIJob(t *testing.T) {
	launcher := func(container string) string {
		return "spec: {mpiReplicaSpecs: {Launcher: {template: {spec: " +
			"{containers: [{name: app, image: app, " + container + "}]}}}}}"
	}
	const first = "spec.mpiReplicaSpecs[Launcher].template.spec.containers[0]"
	kindtest.ExpectAll(t, "MPIJob", []kindtest.Edit{
		{"spec: null", "controller mpi.replicas spec.mpiReplicaSpecs[Launcher]"},
		{"spec: {mpiReplicaSpecs: null}", "admission schema.required spec.mpiReplicaSpecs"},
		{
			"spec: {mpiReplicaSpecs: {Launcher: null, launcher: {}}}",
			"controller mpi.replicas spec.mpiReplicaSpecs[launcher] → Launcher",
		},
		{
			"spec: {mpiReplicaSpecs: {Worker: {replicas: '4'}}}",
			"admission schema.type spec.mpiReplicaSpecs[Worker].replicas → 4",
		},
		{"spec: {slotsPerWorker: 4294967296}", "controller schema.decode spec.slotsPerWorker"},
		{"spec: {backoffLimit: 1}", "admission schema.unknown-field spec.backoffLimit → spec.runPolicy.backoffLimit"},
		{"spec: {sshAuthMountPath: /etc/mpi}", "launch mpi.operator-volume spec.sshAuthMountPath"},
		{"spec: {sshAuthMountPath: /data}", "launch mpi.operator-volume POD.containers[0].volumeMounts[0].mountPath"},
		{
			"metadata: {name: null, generateName: " + strings.Repeat("a", 50) + "}",
			"controller mpi.name metadata.generateName",
		},
		{"spec: {launcherCreationPolicy: WaitForWorkersReady, runPolicy: {schedulingPolicy: {minAvailable: 4}}}", ""},
		{"spec: {runPolicy: {schedulingPolicy: {minAvailable: 5}}}", ""},
		{
			"spec: {runPolicy: {schedulingPolicy: {minAvailable: 6}}}",
			"warning mpi.gang-deadlock spec.runPolicy.schedulingPolicy.minAvailable → 5",
		},
		{launcher("command: [mpirun, -np, '8', app]"), ""},
		{launcher("command: [mpirun], args: [-n, '9', app]"), "warning mpi.ranks " + first + ".args[1]"},
		{launcher("command: [sh, -c, '/usr/bin/mpirun -np 9 app']"), "warning mpi.ranks " + first + ".command[2]"},
		{launcher("command: [mpirun, -np, '9', --oversubscribe, app]"), ""},
		{launcher("command: [mpirun, app, -n, '9']"), ""},
		{launcher("volumeMounts: [{name: mpi-job-config, mountPath: /hosts}]"), ""},
	})
}
