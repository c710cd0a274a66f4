package training

import (
	"slices"

	jobsetv1 "github.com/validatord/validatord/gen/validatord/jobset/v1"
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/batchjob"
	"github.com/validatord/validatord/validators/internal/claim"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

// This file holds the claims that the controller makes for a JobSet. All the pods that mount one share it.

var (
	jobSetClaimRule = report.Declare(report.Rule{
		ID: "jobset.claim", Stage: report.Admission,
		Summary: "A claim template has a name of its own that a container mounts and no volume has, and NAME-SET is " +
			"at most 63 characters. It is a warning if several pods share a claim that only one can use.",
		Remedy:  "Mount the template by its name, and leave the volume to the controller.",
		Example: "# JobSet\nspec: {volumeClaimPolicies: [{templates: [{metadata: {name: data}}]}]}",
	})
	jobSetTemplatesRule = report.Declare(report.Rule{
		ID: "jobset.claim-templates", Stage: report.Admission, InCRD: true,
		Summary: "A volume claim policy lists templates, and none of them has a namespace.",
		Remedy:  "Remove the namespace. A claim is made in that of the JobSet.",
		Example: "# JobSet\nspec: {volumeClaimPolicies: [{retentionPolicy: {whenDeleted: Retain}}]}",
	})
)

func (s *jobSet) validateClaims() {
	if len(s.spec.GetVolumeClaimPolicies()) == 0 {
		return
	}
	s.claims = map[string]report.Field{}
	users := s.podsByMount()
	for i, policy := range s.spec.GetVolumeClaimPolicies() {
		at := s.at.Child("volumeClaimPolicies").Index(i).Child("templates")
		if len(policy.GetTemplates()) == 0 && !at.GivenEmpty() {
			at.Report(jobSetTemplatesRule, "the policy has no templates; add one, or remove the policy")
		}
		for j, template := range policy.GetTemplates() {
			s.validateClaim(at.Index(j), template, users)
		}
	}
	for i, job := range s.spec.GetReplicatedJobs() {
		at := s.onCreate(s.jobsAt).Index(i).Child("template").Child("spec").Child("template").Child("spec")
		s.validateVolumeNames(at.Child("volumes"), podSpecOf(job).GetVolumes())
	}
}

func (s *jobSet) validateVolumeNames(at report.Field, volumes []*kubev1.Volume) {
	for i, volume := range volumes {
		if _, isClaim := s.claims[volume.GetName()]; isClaim {
			at.Index(i).Child("name").Report(jobSetClaimRule,
				"the controller adds a volume named %q for the claim template; remove this one", volume.GetName())
		}
	}
}

// podsByMount returns, for each volume that is mounted, the most pods of one replicated job that mount it at once.
func (s *jobSet) podsByMount() map[string]int32 {
	users := map[string]int32{}
	for _, job := range s.spec.GetReplicatedJobs() {
		for _, name := range mountedNames(podSpecOf(job)) {
			pods := podCount(job.GetReplicas(), batchjob.PodsAtOnce(job.GetTemplate().GetSpec()))
			users[name] = max(users[name], pods)
		}
	}
	return users
}

func podSpecOf(job *jobsetv1.ReplicatedJob) *kubev1.PodSpec {
	return job.GetTemplate().GetSpec().GetTemplate().GetSpec()
}

func mountedNames(spec *kubev1.PodSpec) []string {
	var names []string
	for _, container := range slices.Concat(spec.GetInitContainers(), spec.GetContainers()) {
		for _, mount := range container.GetVolumeMounts() {
			names = append(names, mount.GetName())
		}
	}
	return names
}

func (s *jobSet) validateClaim(at report.Field, template *kubev1.PersistentVolumeClaim, users map[string]int32) {
	metadata := template.GetMetadata()
	if metadata.GetNamespace() != "" {
		at.Child("metadata").Child("namespace").Report(jobSetTemplatesRule,
			"the claim is made in the JobSet's namespace; remove this one")
	}
	// The controller copies no other metadata.
	copied := &kubev1.TemplateMeta{Labels: metadata.GetLabels(), Annotations: metadata.GetAnnotations()}
	claim.Validate(at, report.Launch, &kubev1.PersistentVolumeClaim{Metadata: copied, Spec: template.GetSpec()})

	name, nameAt := metadata.GetName(), at.Child("metadata").Child("name")
	s.validateClaimName(s.onCreate(nameAt), name, users)
	s.claims[name] = nameAt
	if users[name] > 1 && slices.Contains(template.GetSpec().GetAccessModes(), "ReadWriteOncePod") {
		at.Child("spec").Child("accessModes").Lenient().Report(jobSetClaimRule,
			"%d pods share this claim, and with ReadWriteOncePod only one starts; write ReadWriteMany", users[name])
	}
}

func (s *jobSet) validateClaimName(at report.Field, name string, users map[string]int32) {
	_, isRepeated := s.claims[name]
	_, isMounted := users[name]
	switch claimName := name + "-" + s.name; {
	case label.Subdomain.Fault(name) != "":
		label.Subdomain.Refuse(at, jobSetClaimRule, name)
	case isRepeated:
		at.Refuse(jobSetClaimRule, "", "an earlier template is named %q; choose another name", name)
	case len(claimName) > label.DNSLabel.Max && s.nameAt.Intact():
		at.Refuse(jobSetClaimRule, "", "the claim's name, %q, has %d characters; the most is %d",
			claimName, len(claimName), label.DNSLabel.Max)
	case !isMounted && s.jobsAt.Intact():
		at.Refuse(jobSetClaimRule, "", "no container mounts %q; add it to volumeMounts, or remove the template", name)
	}
}

// addClaimVolumes gives a pod a volume for each claim that it mounts.
func (s *jobSet) addClaimVolumes(at report.Field, spec *kubev1.PodSpec) {
	if len(s.claims) == 0 {
		return
	}
	volumesAt, present := at.Child("volumes"), map[string]bool{}
	for _, volume := range spec.GetVolumes() {
		present[volume.GetName()] = true
	}
	spec.Volumes = slices.Clip(spec.GetVolumes())
	for _, name := range mountedNames(spec) {
		origin, isClaim := s.claims[name]
		if !isClaim || present[name] {
			continue
		}
		present[name] = true
		volumesAt.Index(len(spec.GetVolumes())).MadeFrom(origin)
		source := &kubev1.PersistentVolumeClaimVolumeSource{ClaimName: new(name + "-" + s.name)}
		spec.Volumes = append(spec.Volumes, &kubev1.Volume{Name: &name, PersistentVolumeClaim: source})
	}
}
