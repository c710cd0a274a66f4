package kind

import (
	"reflect"

	"github.com/validatord/validatord/validators/internal/demand"
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quota"
	"github.com/validatord/validatord/validators/internal/report"
)

// Input is what the rules of a kind are given. The schema and the object's metadata have been checked already.
type Input[O meta.Object] struct {
	// Root is the object as a whole.
	Root report.Field
	// Object must not be changed. Previous is the stored version, or nil unless this is an update.
	Object, Previous O
	Namespace        meta.Namespace
	// Limits bound the reading of a document that stands inside a string.
	Limits manifest.Limits
	// InstanceTypes are the caller's own, or nil for the built-in ones.
	InstanceTypes *instance.Table
}

// Facts are what the rules of a kind tell the checks across objects. Functions are called only if the object is valid,
// but for Supply, which is also called on any object that was read from a cluster.
type Facts struct {
	// Roles are the groups of like pods that the object runs, those with no pod yet included.
	Roles []pod.Role
	// Deferred says that the pods do not start now: the object is suspended, or runs on a schedule.
	Deferred bool
	// Quota returns the caps that the object sets on its namespace.
	Quota func() quota.Quota
	// Supply returns what the object adds to the cluster that pods are placed on.
	Supply func() placement.Supply
	// RayGroups returns the Ray nodes that the object can grow to.
	RayGroups func() []demand.Group
}

// Rules are the checks of a kind, with the type of its message.
type Rules struct {
	message reflect.Type
	apply   func(Input[meta.Object]) Facts
}

// RulesOf wraps the function that checks a kind.
func RulesOf[O meta.Object](validate func(Input[O]) Facts) Rules {
	return Rules{reflect.TypeFor[O](), func(in Input[meta.Object]) Facts {
		object, _ := in.Object.(O)
		previous, _ := in.Previous.(O)
		return validate(Input[O]{
			Root: in.Root, Object: object, Previous: previous, Namespace: in.Namespace, Limits: in.Limits,
			InstanceTypes: in.InstanceTypes,
		})
	}}
}

// Apply checks an object of the kind.
func (r Rules) Apply(in Input[meta.Object]) Facts { return r.apply(in) }
