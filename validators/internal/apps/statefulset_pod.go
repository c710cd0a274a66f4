package apps

import (
	"maps"
	"strconv"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/claim"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

// validateClaimTemplates follows the API server, which checks only the spec until the claim itself is made.
func validateClaimTemplates(at report.Field, spec *kubev1.StatefulSetSpec) {
	templates := spec.GetVolumeClaimTemplates()
	last := lastByName(templates)
	for i, template := range templates {
		at := at.Index(i)
		claim.ValidateSpec(at.Child("spec"), template.GetSpec())
		if last[template.GetMetadata().GetName()] != i {
			continue
		}
		metadata := pod.ShallowCopy(template.GetMetadata())
		if len(metadata.GetLabels()) > 0 {
			// The selector's labels replace the template's own.
			metadata.Labels = maps.Clone(metadata.GetLabels())
			maps.DeleteFunc(metadata.GetLabels(), func(key, _ string) bool {
				_, selected := spec.GetSelector().GetMatchLabels()[key]
				return selected
			})
		}
		meta.ValidateCopied(at.In(report.Launch).Child("metadata"), metadata)
	}
}

// lastByName returns the index of the template that counts for each name.
func lastByName(templates []*kubev1.PersistentVolumeClaim) map[string]int {
	last := make(map[string]int, len(templates))
	for i, template := range templates {
		last[template.GetMetadata().GetName()] = i
	}
	return last
}

// derivePod returns the first pod of the set.
func derivePod(at report.Field, name string, spec *kubev1.StatefulSetSpec) pod.Pod {
	first := pod.FromTemplate(spec.GetTemplate()).WithDefaultLabels(map[string]string{
		"controller-revision-hash": "", "statefulset.kubernetes.io/pod-name": "", "apps.kubernetes.io/pod-index": "",
	})
	// A longer name is refused anyway, and each claim would repeat it.
	name = name[:min(len(name), label.DNSLabel.Max)]
	first.Name = name + "-" + strconv.Itoa(int(spec.GetOrdinals().GetStart()))
	first.Spec = pod.ShallowCopy(first.Spec)
	first.Spec.Hostname, first.Spec.Subdomain = nil, nil
	if len(spec.GetVolumeClaimTemplates()) > 0 {
		addClaimVolumes(at, first, spec.GetVolumeClaimTemplates())
	}
	return first
}

// addClaimVolumes gives the pod a volume for each claim template. It takes the place of any volume of that name.
func addClaimVolumes(at report.Field, first pod.Pod, templates []*kubev1.PersistentVolumeClaim) {
	volumesAt := at.Child("template").Child("spec").Child("volumes")
	last := lastByName(templates)
	var volumes []*kubev1.Volume
	for i, volume := range first.Spec.GetVolumes() {
		if _, replaced := last[volume.GetName()]; replaced {
			continue
		}
		if len(volumes) != i {
			volumesAt.Index(len(volumes)).From(volumesAt.Index(i))
		}
		volumes = append(volumes, volume)
	}
	for i, template := range templates {
		name := template.GetMetadata().GetName()
		if last[name] != i {
			continue
		}
		volumesAt.Index(len(volumes)).From(at.Child("volumeClaimTemplates").Index(i).Child("metadata"))
		source := &kubev1.PersistentVolumeClaimVolumeSource{ClaimName: new(name + "-" + first.Name)}
		volumes = append(volumes, &kubev1.Volume{Name: &name, PersistentVolumeClaim: source})
	}
	first.Spec.Volumes = volumes
}
