package workload

import (
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

func validatePod(in kind.Input[*kubev1.Pod]) kind.Facts {
	metadata := in.Object.GetMetadata()
	own := pod.Pod{
		Name:        metadata.GetName(),
		Labels:      metadata.GetLabels(),
		Annotations: metadata.GetAnnotations(),
		Finalizers:  metadata.GetFinalizers(),
		Spec:        pod.OrEmpty(in.Object.GetSpec()),
	}
	pod.ValidateAt(in.Root, report.Admission, own)
	return factsOf(in.Root.Child("spec"), pod.Role{Count: 1, Pod: own}, false)
}
