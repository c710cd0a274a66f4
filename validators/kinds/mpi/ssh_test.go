package mpi_test

import (
	"testing"

	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestSSHKey(t *testing.T) {
	job := func(path, role, pod string) string {
		return "spec: {sshAuthMountPath: " + path +
			", mpiReplicaSpecs: {" + role + ": {template: {spec: {" + pod + "}}}}}"
	}
	const (
		root, home = "/root/.ssh", "/home/mpiuser/.ssh"
		launcher   = "warning mpi.ssh-key spec.mpiReplicaSpecs[Launcher].template.spec."
		path       = "warning mpi.ssh-key spec.sshAuthMountPath → /root/.ssh"
	)
	kindtest.ExpectAll(t, "MPIJob", []kindtest.Edit{
		{job(root, "Launcher", "securityContext: {runAsUser: 0}"), ""},
		{job(root, "Launcher", "securityContext: {runAsUser: 0, fsGroup: 0}"), launcher + "securityContext.fsGroup"},
		{job(root, "Launcher", "securityContext: {fsGroup: 2000}"), launcher + "securityContext.fsGroup"},
		{job(root, "Launcher", "securityContext: {runAsUser: 1000}"), launcher + "securityContext.runAsUser"},
		{job(root, "Launcher", "securityContext: {runAsUser: 1000, fsGroup: 1000}"), ""},
		{job(root, "Worker", "securityContext: {fsGroup: 2000}"), ""},
		{
			job(root, "Worker", "securityContext: {runAsNonRoot: true}"),
			"warning mpi.ssh-key POD.securityContext.runAsNonRoot",
		},
		{job(home, "Launcher", "securityContext: {runAsUser: 1000, fsGroup: 1000}"), ""},
		{job(home, "Launcher", "securityContext: {fsGroup: 1000}"), ""},
		{job(home, "Launcher", "securityContext: {runAsUser: 0}"), path},
		{job(root+"/", "Launcher", ""), path},
		{job(root, "Launcher", "securityContext: {fsGroup: 1}, containers: [{name: a, image: a, args: [chmod]}]"), ""},
		{
			job(root, "Launcher", "securityContext: {runAsUser: 1000}, "+
				"containers: [{name: a, image: a, securityContext: {runAsUser: 0}}]"),
			"",
		},
	})
}
