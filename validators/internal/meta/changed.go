package meta

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/report"
)

// Same reports whether the API server would store two parts of its own kinds alike. Either may be nil.
func Same[M proto.Message](a, b M) bool { return proto.Equal(Normalized(a), Normalized(b)) }

// Changed calls found with each field in which the two are not the Same. A list that grew or shrank is one field.
func Changed[M proto.Message](at report.Field, stored, changed M, found func(report.Field)) {
	compareMessages(at, Normalized(stored).ProtoReflect(), Normalized(changed).ProtoReflect(), found)
}

func compareMessages(at report.Field, stored, changed protoreflect.Message, found func(report.Field)) {
	fields := stored.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		before, after := stored.Get(field), changed.Get(field)
		if stored.Has(field) == changed.Has(field) && before.Equal(after) {
			continue
		}
		at := at.Child(field.JSONName())
		if !stored.Has(field) {
			// A field that is dropped on its way in changes nothing.
			at = at.OnlyIn(keptIn(field))
		}
		switch {
		case field.IsMap():
			compareMaps(at, before.Map(), after.Map(), found)
		case field.IsList() && before.List().Len() == after.List().Len():
			compareItems(at, field, before.List(), after.List(), found)
		case !field.IsList() && stored.Has(field) && changed.Has(field):
			compareValues(at, field, before, after, found)
		default:
			found(at)
		}
	}
}

func compareMaps(at report.Field, stored, changed protoreflect.Map, found func(report.Field)) {
	for key, value := range changed.Range {
		if !stored.Get(key).Equal(value) {
			found(at.Key(key.String()))
		}
	}
	for key := range stored.Range {
		if !changed.Has(key) {
			found(at.Key(key.String()))
		}
	}
}

func compareItems(
	at report.Field, field protoreflect.FieldDescriptor, stored, changed protoreflect.List, found func(report.Field),
) {
	for i := range stored.Len() {
		if !stored.Get(i).Equal(changed.Get(i)) {
			compareValues(at.Index(i), field, stored.Get(i), changed.Get(i), found)
		}
	}
}

// compareValues looks into two values that differ.
func compareValues(
	at report.Field, field protoreflect.FieldDescriptor, stored, changed protoreflect.Value, found func(report.Field),
) {
	if field.Message() == nil || field.Message().Name() == "IntOrString" {
		found(at)
		return
	}
	compareMessages(at, stored.Message(), changed.Message(), found)
}

// keptIn returns the releases that do not drop a field of a pod's spec.
func keptIn(field protoreflect.FieldDescriptor) kubeversion.Set {
	switch qualifiedName(field) {
	case "PodSpec.hostnameOverride":
		return kubeversion.HostnameOverride
	case "EnvVarSource.fileKeyRef":
		return kubeversion.EnvFiles
	case "Container.restartPolicyRules":
		return kubeversion.ContainerRestartRules
	case "VolumeProjection.clusterTrustBundle":
		return kubeversion.TrustBundles
	case "VolumeProjection.podCertificate":
		return kubeversion.PodCertificates
	case "Lifecycle.stopSignal", "PodSpec.workloadRef", "PodSpec.schedulingGroup", "PodSpec.evictionResponders":
		return kubeversion.Gated
	}
	return kubeversion.All
}
