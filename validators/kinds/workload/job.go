package workload

import (
	"cmp"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/batchjob"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
)

func validateJob(in kind.Input[*kubev1.Job]) kind.Facts {
	at, metadata := in.Root.Child("spec"), in.Object.GetMetadata()
	job := batchjob.Job{
		UID:      cmp.Or(in.Previous.GetMetadata().GetUid(), metadata.GetUid()),
		IsUpdate: in.Previous != nil,
		IsCopy:   in.Previous == nil && metadata.GetResourceVersion() != "" && metadata.GetUid() != "",
		Spec:     in.Object.GetSpec(),
	}
	job.Name, job.NameAt = meta.Name(in.Root, metadata)
	facts := factsOf(at.Child("template"), batchjob.Validate(at, report.Admission, job))
	facts.Deferred = job.Spec.GetSuspend()
	return facts
}

func validateJobUpdate(in kind.Input[*kubev1.Job]) {
	validatePrefixAgain(in.Root, in.Object)
	batchjob.ValidateUpdate(in.Root.Child("spec"), in.Previous, in.Object.GetSpec())
}
