package apps

import (
	"slices"

	"google.golang.org/protobuf/proto"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
)

// ImmutableRule is broken by a change that the API server does not allow.
var ImmutableRule = report.Declare(report.Rule{
	ID: "workload.immutable", Stage: report.Admission,
	Summary: "An update changes no selector, no claim template, and little of a Pod's spec or a Job's template.",
	Remedy:  "Undo the change, or delete the object and create it again.",
	Example: "# StatefulSet update\nspec: {serviceName: other}",
})

// ReportChange reports a field that differs from the stored one, and must not.
func ReportChange(at report.Field) {
	at.Report(ImmutableRule, "this differs from the stored object, and cannot change; undo it, or replace the object")
}

// ValidateUnchanged reports each field in which the two differ.
func ValidateUnchanged[M proto.Message](at report.Field, stored, changed M) {
	meta.Changed(at, stored, changed, ReportChange)
}

// SetAsideImageVolumes reports the first image volumes of a pod whose spec cannot change, in the releases that keep
// them. It then removes them and their mounts from the changed spec, as the other releases do before they compare.
func SetAsideImageVolumes(at report.Field, stored, changed *kubev1.PodSpec) {
	isImage := func(volume *kubev1.Volume) bool { return volume.GetImage() != nil }
	if slices.ContainsFunc(stored.GetVolumes(), isImage) || !slices.ContainsFunc(changed.GetVolumes(), isImage) {
		return
	}
	ReportChange(at.Child("volumes").OnlyIn(kubeversion.ImageVolumes))
	names := map[string]bool{}
	for _, volume := range changed.GetVolumes() {
		if isImage(volume) {
			names[volume.GetName()] = true
		}
	}
	changed.Volumes = slices.DeleteFunc(changed.Volumes, isImage)
	isOfImage := func(mount *kubev1.VolumeMount) bool { return names[mount.GetName()] }
	for _, container := range slices.Concat(changed.GetContainers(), changed.GetInitContainers()) {
		container.VolumeMounts = slices.DeleteFunc(container.VolumeMounts, isOfImage)
	}
}

// ValidateStatefulSetUpdate checks the fields of a spec that cannot change.
func ValidateStatefulSetUpdate(at report.Field, stored, changed *kubev1.StatefulSetSpec) {
	fixedPart := func(spec *kubev1.StatefulSetSpec) *kubev1.StatefulSetSpec {
		return &kubev1.StatefulSetSpec{
			Selector:             spec.GetSelector(),
			ServiceName:          new(spec.GetServiceName()),
			PodManagementPolicy:  new(spec.GetPodManagementPolicy()),
			VolumeClaimTemplates: spec.GetVolumeClaimTemplates(),
		}
	}
	ValidateUnchanged(at, fixedPart(stored), fixedPart(changed))
}
