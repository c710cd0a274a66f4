package workload

import (
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/apps"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
)

func validateStatefulSet(in kind.Input[*kubev1.StatefulSet]) kind.Facts {
	at := in.Root.Child("spec")
	name, nameAt := meta.Name(in.Root, in.Object.GetMetadata())
	set := apps.StatefulSet{Name: name, NameAt: nameAt, Spec: in.Object.GetSpec()}
	return factsOf(at.Child("template"), apps.ValidateStatefulSet(at, report.Admission, set))
}

func validateStatefulSetUpdate(in kind.Input[*kubev1.StatefulSet]) {
	apps.ValidateStatefulSetUpdate(in.Root.Child("spec"), in.Previous.GetSpec(), in.Object.GetSpec())
}
