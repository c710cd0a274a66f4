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
	comparison{reader: apiServer, found: found}.messages(at, apiServer.read(stored), apiServer.read(changed))
}

// ChangedAsDecoded is Changed for the parts of a custom object, which get none of the API server's defaults.
func ChangedAsDecoded[M proto.Message](at report.Field, stored, changed M, found func(report.Field)) {
	comparison{reader: decoder, found: found}.messages(at, decoder.read(stored), decoder.read(changed))
}

type comparison struct {
	reader          reader
	found           func(report.Field)
	inInitContainer bool
}

func (c comparison) messages(at report.Field, stored, changed protoreflect.Message) {
	fields := stored.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		before, after := stored.Get(field), changed.Get(field)
		if stored.Has(field) == changed.Has(field) && before.Equal(after) {
			continue
		}
		at := at.Child(field.JSONName())
		if c.reader == apiServer && !stored.Has(field) {
			// A field that is dropped on its way in changes nothing.
			at = at.OnlyIn(c.keptIn(field, after))
		}
		switch {
		case field.IsMap():
			c.maps(at, before.Map(), after.Map())
		case field.IsList() && before.List().Len() == after.List().Len():
			c.items(at, field, before.List(), after.List())
		case !field.IsList() && stored.Has(field) && changed.Has(field):
			c.values(at, field, before, after)
		default:
			c.found(at)
		}
	}
}

func (c comparison) maps(at report.Field, stored, changed protoreflect.Map) {
	for key, value := range changed.Range {
		if !stored.Get(key).Equal(value) {
			c.found(at.Key(key.String()))
		}
	}
	for key := range stored.Range {
		if !changed.Has(key) {
			c.found(at.Key(key.String()))
		}
	}
}

func (c comparison) items(
	at report.Field, field protoreflect.FieldDescriptor, stored, changed protoreflect.List,
) {
	c.inInitContainer = field.JSONName() == "initContainers"
	for i := range stored.Len() {
		if !stored.Get(i).Equal(changed.Get(i)) {
			c.values(at.Index(i), field, stored.Get(i), changed.Get(i))
		}
	}
}

// values looks into two values that differ.
func (c comparison) values(
	at report.Field, field protoreflect.FieldDescriptor, stored, changed protoreflect.Value,
) {
	if field.Message() == nil || field.Message().Name() == "IntOrString" {
		c.found(at)
		return
	}
	c.messages(at, stored.Message(), changed.Message())
}

// keptIn returns the releases that do not drop a field of a pod's spec.
func (c comparison) keptIn(field protoreflect.FieldDescriptor, value protoreflect.Value) kubeversion.Set {
	switch qualifiedName(field) {
	case "PodSpec.hostnameOverride":
		return kubeversion.HostnameOverride
	case "EnvVarSource.fileKeyRef":
		return kubeversion.EnvFiles
	case "Container.restartPolicy":
		isSidecar := c.inInitContainer && value.String() == "Always"
		if !isSidecar {
			return kubeversion.ContainerRestartRules
		}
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
