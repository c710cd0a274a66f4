package workload

import (
	"slices"
	"strconv"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/apps"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

// rulesOf joins the rules on an object with those on what an update may change, which may be nil.
func rulesOf[O meta.Object](validate func(kind.Input[O]) kind.Facts, validateUpdate func(kind.Input[O])) kind.Rules {
	return kind.RulesOf(func(in kind.Input[O]) kind.Facts {
		in.Root = in.Root.In(report.Admission)
		finalizers := in.Object.GetMetadata().GetFinalizers()
		meta.ValidateCoreFinalizers(in.Root.Child("metadata").Child("finalizers"), finalizers)
		if !in.Previous.ProtoReflect().IsValid() {
			return validate(in)
		}
		validateNoLateFinalizers(in.Root, in.Previous, in.Object)
		if validateUpdate != nil {
			validateUpdate(in)
		}
		if isTolerated(validate, in) {
			in.Root = in.Root.Lenient()
		}
		return validate(in)
	})
}

// isTolerated reports whether the stored object breaks the rules of admission itself. Then it is older than they
// are, or the cluster has other feature gates, and the API server lets such an object keep its mistakes.
func isTolerated[O meta.Object](validate func(kind.Input[O]) kind.Facts, in kind.Input[O]) bool {
	const enough = 20
	scratch := report.New(report.Options{MaxViolations: enough, Kubernetes: in.Root.Kubernetes()})
	in.Root, in.Object = scratch.Root().In(report.Admission), in.Previous
	validate(in)
	return slices.ContainsFunc(scratch.Finish(nil).Violations, func(v *validatordv1.Violation) bool {
		return v.GetStage() == report.Admission
	})
}

func validateNoLateFinalizers(root report.Field, stored, changed meta.Object) {
	if stored.GetMetadata().GetDeletionTimestamp() == "" {
		return
	}
	before := setOf(stored.GetMetadata().GetFinalizers(), func(name string) string { return name })
	for i, name := range changed.GetMetadata().GetFinalizers() {
		if !before[name] {
			at := root.Child("metadata").Child("finalizers").Index(i)
			at.Report(apps.ImmutableRule, "the object is being deleted, so it cannot get the finalizer %q", name)
		}
	}
}

// validatePrefixAgain is for Pod and Job, whose generateName must be as valid in an update as in a new object.
func validatePrefixAgain(root report.Field, changed meta.Object) {
	meta.ValidatePrefix(root.Child("metadata").Child("generateName"), changed.GetMetadata().GetGenerateName())
}

func setOf[T any, K comparable](items []T, keyOf func(T) K) map[K]bool {
	set := make(map[K]bool, len(items))
	for _, item := range items {
		set[keyOf(item)] = true
	}
	return set
}

// roleName names the one role of each kind.
const roleName = "pod"

// factsOf returns the facts of an object whose controller makes pods from the template at the given field.
func factsOf(template report.Field, role pod.Role) kind.Facts {
	role.Name, role.At = roleName, template.In(report.Launch)
	return kind.Facts{Roles: []pod.Role{role}}
}

// validateCounter checks an annotation that stands for a number in the spec of a retired version.
func validateCounter(root report.Field, object meta.Object, key string, least int64) {
	text, given := object.GetMetadata().GetAnnotations()[key]
	if !given {
		return
	}
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil || number < least {
		at := root.Child("metadata").Child("annotations").Key(key)
		at.Report(apps.RolloutRule, "Kubernetes reads this as a revision's number, and %q is not one; remove it", text)
	}
}
