package mpi

import (
	"cmp"
	"maps"
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	mpiv1 "github.com/validatord/validatord/gen/validatord/mpi/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	operatorVolumeRule = report.Declare(report.Rule{
		ID: "mpi.operator-volume", Stage: report.Launch,
		Summary: "No volume or mount collides with the operator's: ssh-auth at sshAuthMountPath and, on the launcher, mpi-job-config at /etc/mpi.",
		Remedy:  "Rename your volume, or mount it elsewhere.",
		Example: "# PodSpec\nvolumes: [{name: data}, {name: ssh-auth}]",
	})
	jobLabelRule = report.Declare(report.Rule{
		ID: "mpi.launcher-label", Stage: report.Launch,
		Summary: "The launcher runs as a Job, so its template does not set that Job's job-name or controller-uid labels.",
		Remedy:  "Remove the label.",
		Example: "# MPIJob\nspec: {mpiReplicaSpecs: {Launcher: {template: {metadata: {labels: {job-name: train}}}}}}",
	})
)

const configPath = "/etc/mpi"

var (
	sshVolume    = &kubev1.Volume{Name: new("ssh-auth"), Secret: &kubev1.SecretVolumeSource{SecretName: new("ssh")}}
	configVolume = &kubev1.Volume{Name: new("mpi-job-config"), ConfigMap: &kubev1.ConfigMapVolumeSource{Name: new("config")}}
)

// derivePod returns a role's pod as the operator makes it. What the user wrote keeps its place.
func (j *job) derivePod(root report.Field, role string, template *kubev1.PodTemplateSpec, restart string) pod.Pod {
	spec := pod.ShallowCopy(template.GetSpec())
	at := root.Child("spec")
	spec.Hostname, spec.Subdomain, spec.RestartPolicy = nil, nil, &restart
	if spec.GetHostNetwork() {
		spec.DnsPolicy = new("ClusterFirstWithHostNet")
	}
	sshPath := cmp.Or(j.spec.GetSshAuthMountPath(), mpiv1.Default_MPIJobSpec_SshAuthMountPath)
	addVolume(at, spec, sshVolume, sshPath)

	labels := make(map[string]string, len(template.GetMetadata().GetLabels())+4)
	maps.Copy(labels, template.GetMetadata().GetLabels())
	// These replace the user's. Any valid value will do, since mpi.name checks the real one.
	for _, key := range [...]string{"training.kubeflow.org/operator-name", "training.kubeflow.org/job-name", "training.kubeflow.org/job-role"} {
		labels[key] = ""
	}
	if role == worker || j.spec.GetRunLauncherAsWorker() {
		labels["training.kubeflow.org/replica-index"] = ""
	}

	if role == launcher {
		addVolume(at, spec, configVolume, configPath)
		if sshPath == configPath {
			j.at.Child("sshAuthMountPath").Report(operatorVolumeRule, "the operator mounts the hostfile at %s; choose another path", configPath)
		}
		j.validateJobLabels(root.Child("metadata").Child("labels"), labels)
	} else if len(spec.GetDnsConfig().GetSearches()) > 0 {
		j.addSearch(at, spec)
	}
	derived := pod.Pod{Labels: labels, Annotations: template.GetMetadata().GetAnnotations(), Spec: spec}
	if role == worker {
		derived.Name = j.name + "-worker-0"
	}
	return derived
}

// addVolume adds a volume that the operator mounts in the first container, and reports what stands in its way.
func addVolume(at report.Field, spec *kubev1.PodSpec, volume *kubev1.Volume, path string) {
	name := volume.GetName()
	if i := slices.IndexFunc(spec.GetVolumes(), func(v *kubev1.Volume) bool { return v.GetName() == name }); i >= 0 {
		at.Child("volumes").Index(i).Child("name").Report(operatorVolumeRule, "the operator adds a volume named %q; choose another name", name)
	} else {
		spec.Volumes = append(slices.Clip(spec.GetVolumes()), volume)
	}
	if len(spec.GetContainers()) == 0 {
		return
	}
	const taken = "the operator mounts %s at %q; choose another path"
	first := spec.GetContainers()[0]
	for i, mount := range first.GetVolumeMounts() {
		if mount.GetMountPath() == path {
			at.Child("containers").Index(0).Child("volumeMounts").Index(i).Child("mountPath").Report(operatorVolumeRule, taken, name, path)
		}
	}
	for i, device := range first.GetVolumeDevices() {
		if device.GetDevicePath() == path {
			at.Child("containers").Index(0).Child("volumeDevices").Index(i).Child("devicePath").Report(operatorVolumeRule, taken, name, path)
		}
	}
}

// addSearch adds the job's own domain, which counts toward the limits on search domains.
func (j *job) addSearch(at report.Field, spec *kubev1.PodSpec) {
	config := pod.ShallowCopy(spec.GetDnsConfig())
	own := at.Child("dnsConfig").Child("searches").Index(len(config.GetSearches()))
	// A mistake in it is the name's or the namespace's.
	own.MadeFrom(j.nameAt)
	config.Searches = append(slices.Clip(config.GetSearches()), j.name+"."+j.namespace+".svc.cluster.local")
	spec.DnsConfig = config
}

func (j *job) validateJobLabels(at report.Field, labels map[string]string) {
	for _, key := range [...]string{"job-name", "batch.kubernetes.io/job-name"} {
		if value, given := labels[key]; given && value != j.name+"-launcher" {
			at.Key(key).Report(jobLabelRule, "%q must be the name of the launcher's Job, %s-launcher; remove the label", key, j.name)
		}
	}
	for _, key := range [...]string{"controller-uid", "batch.kubernetes.io/controller-uid"} {
		if _, given := labels[key]; given {
			at.Key(key).Report(jobLabelRule, "%q must be the id that the launcher's Job will get; remove the label", key)
		}
	}
}
