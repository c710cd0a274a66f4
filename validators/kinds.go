package validators

import (
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/karpenter"
	"github.com/validatord/validatord/validators/meta"
	"github.com/validatord/validatord/validators/mpi"
	"github.com/validatord/validatord/validators/pod"
	"github.com/validatord/validatord/validators/report"
	"github.com/validatord/validatord/validators/spark"
)

// Kind is a kind of object that validatord reads.
type Kind struct {
	APIVersion, Name string
	// IsJob says that the kind is namespaced and runs pods. The others provision nodes.
	IsJob bool

	empty meta.Object
	// decodedAt is where the operator decodes an object into its own types.
	decodedAt report.Stage
	// rules is nil for a kind that is only context for others. previous is nil unless this is an update.
	rules func(root report.Field, object, previous meta.Object, namespace meta.Namespace) []pod.Role
}

var kinds = []*Kind{
	job("kubeflow.org/v2beta1", report.Controller, mpi.Validate),
	job("sparkoperator.k8s.io/v1beta2", report.Admission, spark.Validate),
	job("sparkoperator.k8s.io/v1beta2", report.Admission, spark.ValidateScheduled),
	provisioning("karpenter.sh/v1", report.Controller, karpenter.ValidateNodePool),
	provisioning("karpenter.sh/v1", report.Controller, karpenter.ValidateNodeClaim),
	provisioning("karpenter.sh/v1alpha5", report.Admission, karpenter.ValidateProvisioner),
}

var (
	quotaKind = &Kind{APIVersion: "v1", Name: "ResourceQuota", empty: new(kubev1.ResourceQuota), decodedAt: report.Admission}
	nodeKind  = &Kind{APIVersion: "v1", Name: "Node", empty: new(kubev1.Node), decodedAt: report.Admission}
)

// Kinds returns the kinds that are checked.
func Kinds() []Kind {
	all := make([]Kind, len(kinds))
	for i, kind := range kinds {
		all[i] = *kind
	}
	return all
}

// New returns an empty message of the kind.
func (k Kind) New() meta.Object {
	object, _ := k.empty.ProtoReflect().New().Interface().(meta.Object)
	return object
}

func kindNamed(name string) *Kind {
	if i := slices.IndexFunc(kinds, func(kind *Kind) bool { return kind.Name == name }); i >= 0 {
		return kinds[i]
	}
	return nil
}

func kindOf(object meta.Object) *Kind {
	return kindNamed(string(object.ProtoReflect().Descriptor().Name()))
}

func job[O meta.Object](apiVersion string, decodedAt report.Stage, rules func(report.Field, O, O, meta.Namespace) []pod.Role) *Kind {
	var empty O
	return &Kind{
		APIVersion: apiVersion, Name: string(empty.ProtoReflect().Descriptor().Name()), IsJob: true, empty: empty, decodedAt: decodedAt,
		rules: func(root report.Field, object, previous meta.Object, namespace meta.Namespace) []pod.Role {
			typed, _ := object.(O)
			stored, _ := previous.(O)
			return rules(root, typed, stored, namespace)
		},
	}
}

func provisioning[O meta.Object](apiVersion string, decodedAt report.Stage, rules func(report.Field, O, O)) *Kind {
	kind := job(apiVersion, decodedAt, func(root report.Field, object, previous O, _ meta.Namespace) []pod.Role {
		rules(root, object, previous)
		return nil
	})
	kind.IsJob = false
	return kind
}
