// Package meta checks object metadata as the API server does.
package meta

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	nameRule = report.Declare(report.Rule{
		ID: "metadata.name", Stage: report.Admission,
		Summary: "An object has a name or a generateName, made of lower-case letters, digits, '-' and '.'.",
		Remedy:  "Rename it. Some kinds ask for more: see their own rules on names.",
		Example: "# NodePool\nmetadata: {name: My_Pool}",
	})
	namespaceRule = report.Declare(report.Rule{
		ID: "metadata.namespace", Stage: report.Admission,
		Summary: "A namespace is at most 63 lower-case letters, digits and '-'.",
		Remedy:  "Write the name of a namespace that can exist.",
		Example: "# MPIJob\nmetadata: {namespace: ML}",
	})
	annotationRule = report.Declare(report.Rule{
		ID: "metadata.annotations", Stage: report.Admission,
		Summary: "Annotation keys have the form of label keys, in any case, and all annotations fit in 256 KiB.",
		Remedy:  "Rename the key, or move large data to a ConfigMap.",
		Example: "# NodePool\nmetadata: {annotations: {owned by: data}}",
	})
	finalizerRule = report.Declare(report.Rule{
		ID: "metadata.finalizers", Stage: report.Admission,
		Summary: "Finalizers have the form of label keys, with a domain on a built-in kind, and orphan excludes " +
			"foregroundDeletion.",
		Remedy:  "Write a name such as example.com/cleanup.",
		Example: "# NodePool\nmetadata: {finalizers: [clean up]}",
	})
	storedRule = report.Declare(report.Rule{
		ID: "metadata.stored-fields", Stage: report.Launch,
		Summary: "The template of a claim has no resourceVersion and no negative generation, which no new object may " +
			"have.",
		Remedy:  "Remove what the API server added to the object that the template was copied from.",
		Example: "# StatefulSet\nspec: {volumeClaimTemplates: [{metadata: {name: data, resourceVersion: '7'}}]}",
	})
	ownerRule = report.Declare(report.Rule{
		ID: "metadata.owner-references", Stage: report.Admission,
		Summary: "An owner reference has an apiVersion, kind, name and uid, and at most one is the controller.",
		Remedy:  "Copy the four fields from the owner.",
		Example: "# NodeClaim\n" +
			"metadata: {ownerReferences: [{apiVersion: karpenter.sh/v1, kind: NodePool, name: batch}]}",
	})
)

const (
	maxAnnotationBytes = 256 << 10

	// The API server keeps this much of a generateName, and adds five random characters.
	maxNamePrefix = 58
	nameSuffix    = "xxxxx"
)

// Name returns an object's name, or one like those that its generateName gives, and the field that it comes from.
func Name(root report.Field, metadata *kubev1.ObjectMeta) (string, report.Field) {
	if prefix := metadata.GetGenerateName(); metadata.GetName() == "" && prefix != "" {
		return prefix[:min(len(prefix), maxNamePrefix)] + nameSuffix, root.Child("metadata").Child("generateName")
	}
	return metadata.GetName(), root.Child("metadata").Child("name")
}

// Object is a manifest of any kind.
type Object interface {
	proto.Message
	GetApiVersion() string
	GetKind() string
	GetMetadata() *kubev1.ObjectMeta
}

// Namespace is where an object goes. It is empty if neither the object nor the caller says.
type Namespace string

// NamespaceOf returns an object's namespace, or else the fallback.
func NamespaceOf(object Object, fallback string) Namespace {
	return Namespace(cmp.Or(object.GetMetadata().GetNamespace(), fallback))
}

// OrDefault returns the namespace, or the one that kubectl usually takes.
func (n Namespace) OrDefault() string { return cmp.Or(string(n), "default") }

// Validate checks the metadata of the new object at root.
func Validate(root report.Field, metadata *kubev1.ObjectMeta, namespaced bool) {
	ValidatePrefix(root.Child("metadata").Child("generateName"), metadata.GetGenerateName())
	validateAllButPrefix(root, metadata, namespaced)
}

// ValidateUpdated checks the metadata of a changed object, whose generateName need only fit in a URL's path.
func ValidateUpdated(root report.Field, metadata *kubev1.ObjectMeta, namespaced bool) {
	if prefix := metadata.GetGenerateName(); strings.ContainsAny(prefix, "/%") {
		ValidatePrefix(root.Child("metadata").Child("generateName"), prefix)
	}
	validateAllButPrefix(root, metadata, namespaced)
}

func validateAllButPrefix(root report.Field, metadata *kubev1.ObjectMeta, namespaced bool) {
	at := root.Child("metadata")
	if name, nameAt := Name(root, metadata); name == "" {
		if at.Child("generateName").Intact() {
			nameAt.Refuse(nameRule, "", "the object has no name; add name or generateName")
		}
		nameAt.Silence()
	} else {
		label.Subdomain.Refuse(nameAt, nameRule, name)
	}
	if namespace := metadata.GetNamespace(); namespaced && namespace != "" {
		label.DNSLabel.Refuse(at.Child("namespace"), namespaceRule, namespace)
	}
	label.Validate(at.Child("labels"), metadata.GetLabels())
	ValidateAnnotations(at.Child("annotations"), metadata.GetAnnotations())
	validateFinalizers(at.Child("finalizers"), metadata.GetFinalizers())
	validateOwners(at.Child("ownerReferences"), metadata.GetOwnerReferences())
}

// PrefixFault says what is wrong with the start of an object's name, which may end in a dash.
func PrefixFault(prefix string) string {
	if len(prefix) > 1 && strings.HasSuffix(prefix, "-") {
		// Kubernetes masks the character before the dash too.
		prefix = prefix[:len(prefix)-2] + "a"
	}
	return label.Subdomain.Fault(prefix)
}

// ValidateAnnotations checks the annotations of an object or a template.
func ValidateAnnotations(at report.Field, annotations map[string]string) {
	size := 0
	for key, value := range annotations {
		size += len(key) + len(value)
		ValidateAnnotationKey(at.Key(key), key)
	}
	if size > maxAnnotationBytes {
		at.Report(annotationRule, "the annotations take %d bytes; the most is %d", size, maxAnnotationBytes)
	}
}

// ValidateAnnotationKey checks the key of the annotation at the given field.
func ValidateAnnotationKey(at report.Field, key string) {
	if fault := label.KeyFault(strings.ToLower(key)); fault != "" {
		at.OnKey().Report(annotationRule, "key %q %s", key, fault)
	}
}

// ValidateCopied checks a template's metadata where all of it, but for the name, is copied to a built-in object.
func ValidateCopied(at report.Field, metadata *kubev1.TemplateMeta) {
	ValidatePrefix(at.Child("generateName"), metadata.GetGenerateName())
	label.Validate(at.Child("labels"), metadata.GetLabels())
	ValidateAnnotations(at.Child("annotations"), metadata.GetAnnotations())
	ValidateCoreFinalizers(at.Child("finalizers"), metadata.GetFinalizers())
	validateOwners(at.Child("ownerReferences"), metadata.GetOwnerReferences())
	at.Child("generation").AtLeast(storedRule, metadata.GetGeneration(), 0)
	version, _ := strconv.ParseUint(metadata.GetResourceVersion(), 10, 64)
	if version != 0 {
		at.Child("resourceVersion").Report(storedRule, "a new object cannot have a resourceVersion; remove it")
	}
}

// ValidatePrefix checks a generateName, which may be empty.
func ValidatePrefix(at report.Field, prefix string) {
	if prefix == "" {
		return
	}
	if fault := PrefixFault(prefix); fault != "" {
		at.Refuse(nameRule, "", "%q %s", prefix, fault)
	}
}

// ValidateCoreFinalizers asks more than is asked of a custom object: a domain, but for Kubernetes' own names.
func ValidateCoreFinalizers(at report.Field, finalizers []string) {
	validateFinalizers(at, finalizers)
	for i, name := range finalizers {
		isStandard := name == "kubernetes" || name == "orphan" || name == "foregroundDeletion"
		if label.Name.Fault(name) == "" && !isStandard {
			at.Index(i).Report(finalizerRule,
				"%q has no domain, which this finalizer needs; write one such as example.com/cleanup", name)
		}
	}
}

func validateFinalizers(at report.Field, finalizers []string) {
	for i, finalizer := range finalizers {
		if fault := label.KeyFault(finalizer); fault != "" {
			at.Index(i).Report(finalizerRule, "%q %s", finalizer, fault)
		}
	}
	if slices.Contains(finalizers, "orphan") && slices.Contains(finalizers, "foregroundDeletion") {
		at.Report(finalizerRule, "orphan and foregroundDeletion exclude each other; keep one")
	}
}

func validateOwners(at report.Field, owners []*kubev1.OwnerReference) {
	var controller *kubev1.OwnerReference
	for i, owner := range owners {
		at := at.Index(i)
		version := owner.GetApiVersion()
		at.Needs(ownerRule, "apiVersion", version)
		if strings.Count(version, "/") > 1 || strings.HasSuffix(version, "/") {
			at.Child("apiVersion").Report(ownerRule, "%q is not a version; write one such as v1 or batch/v1", version)
		}
		at.Needs(ownerRule, "kind", owner.GetKind())
		at.Needs(ownerRule, "name", owner.GetName())
		at.Needs(ownerRule, "uid", owner.GetUid())
		if owner.GetKind() == "Event" && (version == "v1" || version == "/v1") {
			at.Child("kind").Report(ownerRule, "an Event cannot own anything; name another owner")
		}
		if owner.GetController() {
			controller = cmp.Or(controller, owner)
			// The API server drops an exact repeat.
			if !proto.Equal(controller, owner) {
				at.Child("controller").Report(ownerRule, "an earlier owner is already the controller; keep one")
			}
		}
	}
}
