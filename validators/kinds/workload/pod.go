package workload

import (
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

func validatePod(in kind.Input[*kubev1.Pod]) kind.Facts {
	metadata, phase := in.Object.GetMetadata(), in.Object.GetStatus().GetPhase()
	own := pod.Pod{
		Name:        metadata.GetName(),
		Labels:      metadata.GetLabels(),
		Annotations: metadata.GetAnnotations(),
		Finalizers:  metadata.GetFinalizers(),
		Spec:        pod.OrEmpty(in.Object.GetSpec()),
		Admitted:    in.Previous != nil || metadata.GetUid() != "",
	}
	pod.ValidateAt(in.Root, report.Admission, own)
	return kind.Facts{Roles: []pod.Role{{
		Name: roleName, Count: 1, Pod: own, At: in.Root.Child("spec"),
		Exists: true, Finished: phase == "Succeeded" || phase == "Failed",
	}}}
}
