package pod

import (
	"maps"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
)

// FromTemplate returns the pod that a controller starts from. It shares its parts with the template.
func FromTemplate(template *kubev1.PodTemplateSpec) Pod {
	metadata := template.GetMetadata()
	return Pod{
		Labels:      metadata.GetLabels(),
		Annotations: metadata.GetAnnotations(),
		Finalizers:  metadata.GetFinalizers(),
		Spec:        OrEmpty(template.GetSpec()),
	}
}

// WithDefaultLabels returns the pod with the labels that its controller adds. Those of the user stay.
func (p Pod) WithDefaultLabels(labels map[string]string) Pod {
	maps.Copy(labels, p.Labels)
	p.Labels = labels
	return p
}
