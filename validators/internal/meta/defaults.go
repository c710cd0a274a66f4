package meta

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"k8s.io/apimachinery/pkg/api/resource"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	schemav1 "github.com/validatord/validatord/gen/validatord/schema/v1"
	"github.com/validatord/validatord/validators/internal/quantity"
)

// Normalized returns a copy in which all ways to write one value look the same. A default is left out, unless it
// follows from another field: then it is filled in. The message may be nil, and the copy never is.
func Normalized[M proto.Message](message M) M {
	copied := message.ProtoReflect().Type().New()
	proto.Merge(copied.Interface(), message)
	normalize(copied)
	normalized, _ := copied.Interface().(M)
	return normalized
}

func normalize(message protoreflect.Message) {
	fillDependent(message.Interface())
	for field, value := range message.Range {
		switch {
		case field.IsList() && field.Message() != nil:
			for i := range value.List().Len() {
				normalize(value.List().Get(i).Message())
			}
		case field.IsList():
		case field.IsMap():
			normalizeAmounts(field, value.Map())
		case field.Message() != nil:
			normalize(value.Message())
			if isEmbedded(field) && proto.Size(value.Message().Interface()) == 0 {
				message.Clear(field)
			}
		case isDefault(field, value):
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

// fillDependent fills in the defaults that follow from other fields.
func fillDependent(message proto.Message) {
	switch m := message.(type) {
	case *kubev1.PodSpec:
		m.ServiceAccountName = new(cmp.Or(m.GetServiceAccountName(), m.GetServiceAccount()))
		m.ServiceAccount = nil
	case *kubev1.Container:
		m.ImagePullPolicy = new(cmp.Or(m.GetImagePullPolicy(), defaultPullPolicy(m.GetImage())))
	case *kubev1.EphemeralContainer:
		m.ImagePullPolicy = new(cmp.Or(m.GetImagePullPolicy(), defaultPullPolicy(m.GetImage())))
	case *kubev1.ImageVolumeSource:
		m.PullPolicy = new(cmp.Or(m.GetPullPolicy(), defaultPullPolicy(m.GetReference())))
	case *kubev1.Volume:
		if proto.Equal(m, &kubev1.Volume{Name: m.Name}) {
			m.EmptyDir = new(kubev1.EmptyDirVolumeSource)
		}
	case *kubev1.PersistentVolumeClaim:
		// A claim's template does not keep its type.
		m.ApiVersion, m.Kind = nil, nil
	}
}

func defaultPullPolicy(image string) string {
	name, _, hasDigest := strings.Cut(image, "@")
	_, tag, hasTag := strings.Cut(name[strings.LastIndexByte(name, '/')+1:], ":")
	if tag == "latest" || !hasTag && !hasDigest {
		return "Always"
	}
	return "IfNotPresent"
}

func qualifiedName(field protoreflect.FieldDescriptor) string {
	return string(field.Parent().Name()) + "." + field.JSONName()
}

// isEmbedded reports whether an object that is empty is the same as one that is left out.
func isEmbedded(field protoreflect.FieldDescriptor) bool {
	switch field.JSONName() {
	case "metadata", "spec", "status", "template", "preference", "podAffinityTerm":
		return true
	case "resources":
		return field.Parent().Name() != "PodSpec"
	case "securityContext":
		return field.Parent().Name() == "PodSpec"
	}
	return false
}

// isDefault reports whether a scalar is the same as one that is left out.
func isDefault(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
	text := value.String()
	isZero := text == "" || field.Kind() != protoreflect.StringKind && (text == "0" || text == "false")
	if isZero && !keepsZero(field) || field.HasDefault() && value.Equal(field.Default()) {
		return true
	}
	return text != "" && text == defaultOf(field)
}

// keepsZero reports whether Kubernetes tells a field's zero value from none.
func keepsZero(field protoreflect.FieldDescriptor) bool {
	switch field.JSONName() {
	case "storageClassName", "volumeAttributesClassName", "apiGroup":
		return true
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

// defaultOf returns, as text, a default that the API server fills in and the protos do not have.
func defaultOf(field protoreflect.FieldDescriptor) string {
	switch field.JSONName() {
	case "dnsPolicy":
		return "ClusterFirst"
	case "schedulerName":
		return "default-scheduler"
	case "terminationMessagePath":
		return "/dev/termination-log"
	case "terminationMessagePolicy":
		return "File"
	case "defaultMode":
		return "420"
	case "expirationSeconds":
		return "3600"
	case "volumeMode":
		return "Filesystem"
	case "scheme":
		return "HTTP"
	case "divisor":
		return "0"
	case "timeoutSeconds", "successThreshold":
		return "1"
	case "failureThreshold":
		return "3"
	case "periodSeconds":
		return "10"
	case "cachingMode":
		return "ReadWrite"
	case "completionMode":
		return "NonIndexed"
	case "podManagementPolicy":
		return "OrderedReady"
	}
	return defaultInMessage(qualifiedName(field))
}

func defaultInMessage(name string) string {
	switch name {
	case "PodSpec.restartPolicy":
		return "Always"
	case "PodSpec.terminationGracePeriodSeconds":
		return "30"
	case "HTTPGetAction.path":
		return "/"
	case "ObjectFieldSelector.apiVersion":
		return "v1"
	case "AzureDiskVolumeSource.kind":
		return "Shared"
	case "PersistentVolumeClaimStatus.phase":
		return "Pending"
	case "PodFailurePolicyOnPodConditionsPattern.status":
		return "True"
	}
	return ""
}
