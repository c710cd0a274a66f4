package mpi

import (
	"cmp"
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/batchjob"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	operatorVolumeRule = report.Declare(report.Rule{
		ID: "mpi.operator-volume", Stage: report.Launch,
		Summary: "No volume or mount collides with the operator's: ssh-auth at sshAuthMountPath and, " +
			"on the launcher, mpi-job-config at /etc/mpi.",
		Remedy:  "Rename your volume, or mount it elsewhere.",
		Example: "# PodSpec\nvolumes: [{name: data}, {name: ssh-auth}]",
	})
	jobLabelRule = report.Declare(report.Rule{
		ID: "mpi.launcher-label", Stage: report.Launch,
		Summary: "The launcher runs as a Job, so its template does not set that Job's " +
			"job-name or controller-uid labels.",
		Remedy:  "Remove the label.",
		Example: "# MPIJob\nspec: {mpiReplicaSpecs: {Launcher: {template: {metadata: {labels: {job-name: train}}}}}}",
	})
)

const configPath = "/etc/mpi"

var (
	sshVolume    = &kubev1.Volume{Name: new("ssh-auth")}
	configVolume = &kubev1.Volume{Name: new("mpi-job-config")}
)

// sshPath returns where the operator mounts the job's SSH keys.
func (j *job) sshPath() string { return cmp.Or(j.spec.GetSshAuthMountPath(), rootSSHPath) }

// derivePod returns a role's pod as the operator makes it.
func (j *job) derivePod(root report.Field, role string, template *kubev1.PodTemplateSpec, restart string) pod.Pod {
	draft := pod.Operator{Name: "the operator", Collision: operatorVolumeRule}.Derive(root, template)
	spec := draft.Spec
	// The operator copies no finalizers, and sets the host's names itself.
	draft.Finalizers, spec.Hostname, spec.Subdomain = nil, nil, nil
	spec.RestartPolicy = &restart
	if spec.GetHostNetwork() {
		spec.DnsPolicy = new("ClusterFirstWithHostNet")
	}
	// Any valid value will do, since mpi.name checks the real one.
	draft.SetLabel("training.kubeflow.org/operator-name", "")
	draft.SetLabel("training.kubeflow.org/job-name", "")
	draft.SetLabel("training.kubeflow.org/job-role", "")
	if role == worker || j.spec.GetRunLauncherAsWorker() {
		draft.SetLabel("training.kubeflow.org/replica-index", "")
	}
	mountInFirstContainer(draft, sshVolume, j.sshPath())

	if role == worker {
		draft.Name = j.name + "-worker-0"
		j.addSearch(draft.At, spec)
		return draft.Pod
	}
	j.mountHostfile(draft)
	launcherJob := batchjob.Job{Name: j.name + "-launcher"}
	labelsAt := root.Child("metadata").Child("labels")
	batchjob.ValidateGeneratedLabels(labelsAt, jobLabelRule, launcherJob, template.GetMetadata().GetLabels())
	return draft.Pod
}

func mountInFirstContainer(draft *pod.Draft, volume *kubev1.Volume, path string) {
	draft.AddVolume(volume)
	if len(draft.Spec.GetContainers()) > 0 {
		draft.ReservePath(0, path)
	}
}

func (j *job) mountHostfile(draft *pod.Draft) {
	if j.sshPath() != configPath {
		mountInFirstContainer(draft, configVolume, configPath)
		return
	}
	draft.AddVolume(configVolume)
	j.at.Child("sshAuthMountPath").Report(operatorVolumeRule,
		"the operator mounts the hostfile at %s; choose another path", configPath)
}

// addSearch adds the job's own domain, which counts toward the limits on search domains.
func (j *job) addSearch(at report.Field, spec *kubev1.PodSpec) {
	if len(spec.GetDnsConfig().GetSearches()) == 0 {
		return
	}
	config := pod.ShallowCopy(spec.GetDnsConfig())
	own := at.Child("dnsConfig").Child("searches").Index(len(config.GetSearches()))
	// A mistake in it is the name's or the namespace's.
	own.MadeFrom(j.nameAt)
	config.Searches = append(slices.Clip(config.GetSearches()), j.name+"."+j.namespace+".svc.cluster.local")
	spec.DnsConfig = config
}
