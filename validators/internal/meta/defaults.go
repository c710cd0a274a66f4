package meta

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
)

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
