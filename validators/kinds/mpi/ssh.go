package mpi

import (
	"path"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	mpiv1 "github.com/validatord/validatord/gen/validatord/mpi/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

// The job's SSH keys are files that root owns. At rootSSHPath only root can read them, and elsewhere anyone can.
// An fsGroup lets the group read them too. ssh refuses a private key of its own user that others can read.

var sshKeyRule = report.Declare(report.Rule{
	ID: "mpi.ssh-key",
	Summary: "The pods can use the job's SSH keys. Root needs them at /root/.ssh, with no fsGroup on the launcher. " +
		"Any other user needs them elsewhere.",
	Remedy:  "Run as root with no fsGroup, or set runAsUser and put sshAuthMountPath in that user's home.",
	Example: "# MPIJob\nspec: {mpiReplicaSpecs: {Launcher: {template: {spec: {securityContext: {fsGroup: 2000}}}}}}",
})

const rootSSHPath = mpiv1.Default_MPIJobSpec_SshAuthMountPath

// user is what a pod's spec says of the user of its first container. If it says nothing, the image decides.
type user struct {
	isRoot, isOther bool
	// at is the field that says so.
	at report.Field
}

func userOf(at report.Field, spec *kubev1.PodSpec) user {
	own, shared := spec.GetContainers()[0].GetSecurityContext(), spec.GetSecurityContext()
	ownAt, sharedAt := at.Child("containers").Index(0).Child("securityContext"), at.Child("securityContext")
	switch {
	case own != nil && own.RunAsUser != nil:
		return user{own.GetRunAsUser() == 0, own.GetRunAsUser() > 0, ownAt.Child("runAsUser")}
	case shared != nil && shared.RunAsUser != nil:
		return user{shared.GetRunAsUser() == 0, shared.GetRunAsUser() > 0, sharedAt.Child("runAsUser")}
	case own != nil && own.RunAsNonRoot != nil:
		return user{isOther: own.GetRunAsNonRoot(), at: ownAt.Child("runAsNonRoot")}
	}
	return user{isOther: shared.GetRunAsNonRoot(), at: sharedAt.Child("runAsNonRoot")}
}

func (j *job) warnOfSSHKey(at report.Field, role string, spec *kubev1.PodSpec) {
	// With no worker there is no ssh, and a command that runs chmod may have made a copy of the key.
	if j.workers == 0 || len(spec.GetContainers()) == 0 || pod.CommandMentions(spec.GetContainers()[0], "chmod") {
		return
	}
	runsAs, isRootsPath := userOf(at, spec), j.sshPath() == rootSSHPath
	hasGroup := spec.GetSecurityContext() != nil && spec.GetSecurityContext().FsGroup != nil
	switch {
	case runsAs.isOther && isRootsPath && !hasGroup:
		runsAs.at.Report(sshKeyRule,
			"only root can read the SSH keys at %s; set sshAuthMountPath to the .ssh folder in this user's home",
			rootSSHPath)
	case runsAs.isOther || role != launcher:
	case isRootsPath && hasGroup:
		at.Child("securityContext").Child("fsGroup").Report(sshKeyRule,
			"fsGroup lets a group read root's SSH key, so ssh refuses it; remove fsGroup, or run as another user")
	case !isRootsPath && (runsAs.isRoot || path.Clean(j.sshPath()) == rootSSHPath):
		j.at.Child("sshAuthMountPath").Suggest(sshKeyRule, rootSSHPath,
			"anyone can read the key unless this is exactly %s, and root's ssh refuses such a key", rootSSHPath)
	}
}
