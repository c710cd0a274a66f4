package kuberay

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/batchjob"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

const (
	submitterRole = "submitter"
	submitterName = "ray-job-submitter"
)

var submitterResources = sync.OnceValue(func() *kubev1.ResourceRequirements {
	return &kubev1.ResourceRequirements{Requests: amounts("500m", "200Mi"), Limits: amounts("1", "1Gi")}
})

var usualSubmitter = sync.OnceValue(func() *kubev1.PodTemplateSpec {
	return &kubev1.PodTemplateSpec{Spec: &kubev1.PodSpec{
		Containers:    []*kubev1.Container{ownContainer(submitterName, submitterResources())},
		RestartPolicy: new("Never"),
	}}
})

// validateSubmitter checks the Job that hands the entrypoint to the cluster.
func (j *job) validateSubmitter() pod.Role {
	templateAt := j.at.Child("submitterPodTemplate")
	spec := &kubev1.JobSpec{Template: usualSubmitter()}
	if config := j.spec.GetSubmitterConfig(); config != nil {
		spec.BackoffLimit = config.BackoffLimit
	}
	at := j.at.Child("submitterConfig").Derived()
	at.Child("template").From(templateAt)
	roleAt := j.at
	if given := j.spec.GetSubmitterPodTemplate(); given != nil {
		spec.Template, roleAt = withSubmitterLabels(given), templateAt
		if len(given.GetSpec().GetContainers()) == 0 {
			templateAt.Child("spec").Child("containers").Refuse(containersRule, "",
				"the submitter has no container; add one, or remove submitterPodTemplate")
		}
	}
	role := batchjob.Validate(at, report.Launch, batchjob.Job{Name: j.name, NameAt: j.nameAt, Spec: spec})
	role.Name, role.At = submitterRole, roleAt
	return role
}

// withSubmitterLabels clears the labels that the operator replaces.
func withSubmitterLabels(template *kubev1.PodTemplateSpec) *kubev1.PodTemplateSpec {
	metadata := pod.ShallowCopy(template.GetMetadata())
	metadata.Labels = withoutKeys(metadata.GetLabels(), originNameLabel, originLabel, creatorLabel)
	return &kubev1.PodTemplateSpec{Metadata: metadata, Spec: template.GetSpec()}
}

// runsSubmitCommand reports whether the operator writes a script that runs "ray job submit".
func (j *job) runsSubmitCommand() bool {
	containers := j.spec.GetSubmitterPodTemplate().GetSpec().GetContainers()
	hasOwnCommand := len(containers) > 0 && len(containers[0].GetCommand()) > 0
	return j.mode == sidecarMode || j.mode == kubernetesJobMode && !hasOwnCommand
}

// validateMetadata checks that "ray job submit" can take the job's metadata.
func (j *job) validateMetadata() {
	given := j.spec.GetRayClusterSpec().GetRayVersion()
	if len(j.spec.GetMetadata()) == 0 || given == "" || j.mode != kubernetesJobMode && j.mode != sidecarMode {
		return
	}
	if !takesMetadata(given) {
		j.cluster.at.Child("rayVersion").Report(rayVersionRule,
			"the job's metadata needs Ray 2.6 or later, written as three numbers, and rayVersion is %q", given)
	}
}

// takesMetadata reads a release as the operator does here: one to three numbers, and no pre-release.
func takesMetadata(rayVersion string) bool {
	release, _, _ := strings.Cut(strings.TrimPrefix(rayVersion, "v"), "+")
	var numbers []uint64
	for part := range strings.SplitSeq(release, ".") {
		number, err := strconv.ParseUint(part, 10, 64)
		if err != nil {
			return false
		}
		numbers = append(numbers, number)
	}
	return len(numbers) <= 3 && slices.Compare(numbers, []uint64{2, 6}) >= 0
}
