package training

import (
	"maps"
	"math"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

// This file holds what the three kinds do alike with a pod template.

// withSpec returns a template as Go's types write it back, which is always with a spec.
func withSpec(template *kubev1.PodTemplateSpec) *kubev1.PodTemplateSpec {
	return &kubev1.PodTemplateSpec{Metadata: template.GetMetadata(), Spec: pod.OrEmpty(template.GetSpec())}
}

// withLabels returns metadata in which an operator's labels stand in place of any that the user gave them.
func withLabels(metadata *kubev1.TemplateMeta, own map[string]string) *kubev1.TemplateMeta {
	labels := make(map[string]string, len(metadata.GetLabels())+len(own))
	maps.Copy(labels, metadata.GetLabels())
	maps.Copy(labels, own)
	return &kubev1.TemplateMeta{
		Labels: labels, Annotations: metadata.GetAnnotations(), Finalizers: metadata.GetFinalizers(),
	}
}

// asLabel returns a name as the value of a label. A name that is no such value is reported at its own field.
func asLabel(name string) string {
	if label.ValueFault(name) != "" {
		return ""
	}
	return name
}

// validateTopology checks an annotation whose value an operator makes the topologyKey of its pods' affinity.
func validateTopology(at report.Field, rule *report.Rule, key string) {
	if !at.Intact() {
		return
	}
	if fault := label.KeyFault(key); fault != "" {
		at.Refuse(rule, "",
			"this must name a label of the nodes, such as topology.kubernetes.io/zone, and %q %s", key, fault)
	}
}

// podCount multiplies a number of groups by their size. A count past the bounds is refused by another rule.
func podCount(groups, size int32) int32 {
	return int32(min(int64(max(groups, 0))*int64(max(size, 0)), math.MaxInt32))
}
