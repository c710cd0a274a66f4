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
	at, spec := in.Root.Child("spec"), in.Object.GetSpec()
	validateFinalizers(in.Root, in.Object)
	name, nameAt := meta.Name(in.Root, in.Object.GetMetadata())
	uid := cmp.Or(in.Previous.GetMetadata().GetUid(), in.Object.GetMetadata().GetUid())
	role := batchjob.Validate(at, report.Admission, batchjob.Job{Name: name, NameAt: nameAt, UID: uid, Spec: spec})
	return factsOf(at.Child("template"), role, spec.GetSuspend())
}
