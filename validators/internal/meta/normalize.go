package meta

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"k8s.io/apimachinery/pkg/api/resource"

	schemav1 "github.com/validatord/validatord/gen/validatord/schema/v1"
	"github.com/validatord/validatord/validators/internal/quantity"
)

// reader says who has read an object before it is compared.
type reader uint8

const (
	// apiServer fills in the defaults of Kubernetes' own kinds, and drops what a feature gate holds back.
	apiServer reader = iota
	// decoder only turns a custom object into Go types, as an operator's webhook does.
	decoder
)

// Normalized returns a copy in which all ways to write one value look the same. A default is left out, unless it
// follows from another field: then it is filled in. The message may be nil, and the copy never is.
func Normalized[M proto.Message](message M) M {
	normalized, _ := apiServer.read(message).Interface().(M)
	return normalized
}

func (r reader) read(message proto.Message) protoreflect.Message {
	copied := message.ProtoReflect().Type().New()
	proto.Merge(copied.Interface(), message)
	r.normalize(copied)
	return copied
}

func (r reader) normalize(message protoreflect.Message) {
	if r == apiServer {
		fillDependent(message.Interface())
	}
	for field, value := range message.Range {
		switch {
		case field.IsList() && field.Message() != nil:
			for i := range value.List().Len() {
				r.normalize(value.List().Get(i).Message())
			}
		case field.IsList():
		case field.IsMap():
			normalizeAmounts(field, value.Map())
		case field.Message() != nil:
			r.normalize(value.Message())
			if r.isEmbedded(field) && proto.Size(value.Message().Interface()) == 0 {
				message.Clear(field)
			}
		case r.isDefault(field, value):
			message.Clear(field)
		case isQuantity(field):
			message.Set(field, canonicalAmount(value))
		}
	}
}

func isQuantity(field protoreflect.FieldDescriptor) bool {
	extra, _ := proto.GetExtension(field.Options(), schemav1.E_Field).(*schemav1.Field)
	return extra.GetFormat() == schemav1.Format_FORMAT_QUANTITY
}

func normalizeAmounts(field protoreflect.FieldDescriptor, entries protoreflect.Map) {
	if !isQuantity(field) {
		return
	}
	for key, value := range entries.Range {
		entries.Set(key, canonicalAmount(value))
	}
}

// canonicalAmount writes a quantity in one form, since 1Ki equals 1024.
func canonicalAmount(text protoreflect.Value) protoreflect.Value {
	amount := quantity.Of(text.String())
	return protoreflect.ValueOfString(resource.NewDecimalQuantity(*amount.AsDec(), resource.DecimalExponent).String())
}

func qualifiedName(field protoreflect.FieldDescriptor) string {
	return string(field.Parent().Name()) + "." + field.JSONName()
}

// isEmbedded reports whether an object that is empty is the same as one that is left out.
func (r reader) isEmbedded(field protoreflect.FieldDescriptor) bool {
	switch field.JSONName() {
	case "metadata", "spec", "status", "template", "preference", "podAffinityTerm":
		return true
	case "resources":
		return field.Parent().Name() != "PodSpec"
	case "securityContext":
		return r == apiServer && field.Parent().Name() == "PodSpec"
	}
	return false
}

// isDefault reports whether a scalar is the same as one that is left out.
func (r reader) isDefault(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
	text := value.String()
	isText := field.Kind() == protoreflect.StringKind && field.JSONName() != "divisor"
	isZero := text == "" || !isText && (text == "0" || text == "false")
	if isZero && !keepsZero(field) || field.HasDefault() && value.Equal(field.Default()) {
		return true
	}
	return r == apiServer && text != "" && text == defaultOf(field)
}

// keepsZero reports whether Kubernetes tells a field's zero value from none.
func keepsZero(field protoreflect.FieldDescriptor) bool {
	switch field.JSONName() {
	case "storageClassName", "volumeAttributesClassName", "currentVolumeAttributesClassName", "apiGroup",
		"initiatorName":
		return true
	case "fsType":
		return field.Parent().Name() == "CSIVolumeSource" || field.Parent().Name() == "AzureDiskVolumeSource"
	case "namespace":
		return field.Parent().Name() == "TypedObjectReference"
	case "hostNetwork", "hostPID", "hostIPC", "stdin", "stdinOnce", "tty", "chapAuthDiscovery", "chapAuthSession",
		"sslEnabled", "hostPort", "partition", "seconds", "generation", "initialDelaySeconds", "timeoutSeconds",
		"periodSeconds", "successThreshold", "failureThreshold":
		return false
	case "readOnly":
		return field.Parent().Name() == "CSIVolumeSource"
	case "lun":
		return field.Parent().Name() == "FCVolumeSource"
	case "value":
		return field.Parent().Name() == "PodDNSConfigOption"
	}
	return field.Kind() != protoreflect.StringKind
}
