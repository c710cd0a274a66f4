package batchjob

import (
	"slices"

	"k8s.io/utils/ptr"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/apps"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

// ValidateUpdate checks what may change in a Job's spec, which is at the given field.
func ValidateUpdate(at report.Field, stored *kubev1.Job, spec *kubev1.JobSpec) {
	before, after := meta.Normalized(withDefaults(stored.GetSpec())), meta.Normalized(withDefaults(spec))
	if isAsWritten(before) || isAsWritten(after) {
		// kubectl apply keeps what the API server has added.
		removeGenerated(before)
		removeGenerated(after)
	}
	apps.ValidateUnchanged(at, fixedPart(before), fixedPart(after))
	validateCompletionsUpdate(at.Child("completions"), before, after)

	at = at.Child("template")
	if !after.GetManualSelector() {
		validateLabelsKept(at.Child("metadata").Child("labels"), before.GetTemplate(), after.GetTemplate())
	}
	beforeParts, afterParts := splitTemplate(before.GetTemplate()), splitTemplate(after.GetTemplate())
	placementIsFree, resourcesAreFree := mutability(stored)
	apps.ValidateUnchanged(at.OnlyIn(placementIsFree.Not()), beforeParts.placement, afterParts.placement)
	if len(beforeParts.resources.GetSpec().GetContainers()) == len(afterParts.resources.GetSpec().GetContainers()) {
		apps.ValidateUnchanged(at.OnlyIn(resourcesAreFree.Not()), beforeParts.resources, afterParts.resources)
	}
	apps.SetAsideImageVolumes(at.Child("spec"), beforeParts.rest.GetSpec(), afterParts.rest.GetSpec())
	apps.ValidateUnchanged(at, beforeParts.rest, afterParts.rest)
}

func isAsWritten(spec *kubev1.JobSpec) bool { return !spec.GetManualSelector() && !isGenerated(spec) }

func removeGenerated(spec *kubev1.JobSpec) {
	if spec.GetManualSelector() {
		return
	}
	spec.Selector = nil
	for _, key := range [...]string{nameLabel, uidLabel, legacyNameLabel, legacyUIDLabel} {
		delete(spec.GetTemplate().GetMetadata().GetLabels(), key)
	}
}

// validateLabelsKept checks the generated labels but for that of the selector, which has a rule of its own.
func validateLabelsKept(at report.Field, before, after *kubev1.PodTemplateSpec) {
	for _, key := range [...]string{nameLabel, legacyNameLabel, legacyUIDLabel} {
		_, isKept := after.GetMetadata().GetLabels()[key]
		if !isKept && before.GetMetadata().GetLabels()[key] != "" {
			apps.ReportChange(at.Key(key).OnlyIn(kubeversion.JobLabelsFreeOnUpdate.Not()))
		}
	}
}

func fixedPart(spec *kubev1.JobSpec) *kubev1.JobSpec {
	return &kubev1.JobSpec{
		Selector:             spec.GetSelector(),
		CompletionMode:       spec.CompletionMode,
		PodFailurePolicy:     spec.GetPodFailurePolicy(),
		SuccessPolicy:        spec.GetSuccessPolicy(),
		BackoffLimitPerIndex: spec.BackoffLimitPerIndex,
		ManagedBy:            spec.ManagedBy,
	}
}

func validateCompletionsUpdate(at report.Field, before, after *kubev1.JobSpec) {
	switch {
	case ptr.Equal(before.Completions, after.Completions):
	case !isIndexed(after):
		apps.ReportChange(at)
	case after.Completions != nil && after.GetCompletions() != apps.Replicas(after.Parallelism):
		at.Report(apps.ImmutableRule, "completions can change only together with parallelism; give both one value")
	}
}

// templateParts is a template, divided by when each part may change.
type templateParts struct {
	// placement says where the pods go, with their labels and annotations.
	placement *kubev1.PodTemplateSpec
	// resources has those of the containers, and the template's other metadata.
	resources *kubev1.PodTemplateSpec
	rest      *kubev1.PodTemplateSpec
}

// splitTemplate takes a template apart. It must be a copy.
func splitTemplate(template *kubev1.PodTemplateSpec) templateParts {
	metadata, spec := pod.OrEmpty(template.GetMetadata()), pod.OrEmpty(template.GetSpec())
	placement := &kubev1.PodTemplateSpec{
		Metadata: &kubev1.TemplateMeta{Labels: metadata.GetLabels(), Annotations: metadata.GetAnnotations()},
		Spec: &kubev1.PodSpec{
			NodeSelector:    spec.GetNodeSelector(),
			Tolerations:     spec.GetTolerations(),
			SchedulingGates: spec.GetSchedulingGates(),
			Affinity:        &kubev1.Affinity{NodeAffinity: spec.GetAffinity().GetNodeAffinity()},
		},
	}
	metadata.Labels, metadata.Annotations = nil, nil
	spec.NodeSelector, spec.Tolerations, spec.SchedulingGates = nil, nil, nil
	spec.Affinity = pod.OrEmpty(spec.GetAffinity())
	spec.Affinity.NodeAffinity = nil

	resources := &kubev1.PodTemplateSpec{Metadata: metadata, Spec: &kubev1.PodSpec{
		Containers:     takeResources(spec.GetContainers()),
		InitContainers: takeResources(spec.GetInitContainers()),
	}}
	return templateParts{placement, resources, &kubev1.PodTemplateSpec{Spec: spec}}
}

func takeResources(containers []*kubev1.Container) []*kubev1.Container {
	taken := make([]*kubev1.Container, len(containers))
	for i, container := range containers {
		taken[i] = &kubev1.Container{Resources: container.GetResources()}
		container.Resources = nil
	}
	return taken
}

// mutability returns the releases in which the stored Job may change each of two parts of its template.
func mutability(stored *kubev1.Job) (placement, resources kubeversion.Set) {
	if !stored.GetSpec().GetSuspend() {
		return 0, 0
	}
	status := stored.GetStatus()
	hasStarted := status.GetStartTime() != ""
	hasStopped := slices.ContainsFunc(status.GetConditions(), func(condition *kubev1.JobCondition) bool {
		return condition.GetType() == "Suspended" && condition.GetStatus() == "True"
	})
	if !hasStarted {
		placement = kubeversion.MutableSuspendedJobs.Not()
	}
	if (!hasStarted || hasStopped) && status.GetActive() == 0 {
		resources = kubeversion.MutableSuspendedJobs
	}
	return placement | resources, resources
}
