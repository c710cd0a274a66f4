package kuberay

import (
	"maps"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	nameRule = report.Declare(report.Rule{
		ID: "kuberay.name", Stage: report.Controller,
		Summary: "The name is lower-case letters, digits and '-', and starts with a letter. " +
			"It has at most 53 characters for a RayCluster, and 47 for a RayJob or a RayService.",
		Remedy:  "Shorten the name, or take out its dots.",
		Example: "# RayJob\nmetadata: {name: embed.v2}",
	})
	managerRule = report.Declare(report.Rule{
		ID: "kuberay.managed-by", Stage: report.Admission,
		Summary: "managedBy names the KubeRay operator or MultiKueue.",
		Remedy:  "Write ray.io/kuberay-operator, or leave the field out.",
		Example: "# RayJob\nspec: {managedBy: kuberay}",
	})
	immutableRule = report.Declare(report.Rule{
		ID: "kuberay.immutable", Stage: report.Admission,
		Summary: "An update changes neither managedBy nor the backend of GCS fault tolerance.",
		Remedy:  "Delete the object, and create it again.",
		Example: "# RayJob update\nspec: {managedBy: kueue.x-k8s.io/multikueue}",
	})
)

const (
	maxClusterName = 53
	// A RayJob or a RayService names its cluster after itself, with a random suffix such as this.
	clusterSuffix = "-xxxxx"

	// These labels say which object, and which program, made another.
	originLabel     = "ray.io/originated-from-crd"
	originNameLabel = "ray.io/originated-from-cr-name"
	creatorLabel    = "app.kubernetes.io/created-by"
)

// owner is the object that the user wrote. A RayJob and a RayService hand their annotations on to their cluster.
type owner struct {
	kind, name   string
	root, nameAt report.Field
	annotations  map[string]string
}

// newOwner checks the object's name.
func newOwner(root report.Field, kind string, metadata *kubev1.ObjectMeta) owner {
	name, nameAt := meta.Name(root, metadata)
	longest := maxClusterName
	if kind != rayCluster {
		longest -= len(clusterSuffix)
	}
	if len(name) > longest {
		nameAt.Refuse(nameRule, "", "%q has %d characters; the most for a %s is %d", name, len(name), kind, longest)
	} else {
		label.ServiceName.Refuse(nameAt, nameRule, name)
	}
	return owner{kind: kind, name: name, root: root, nameAt: nameAt, annotations: metadata.GetAnnotations()}
}

func (o owner) annotationAt(key string) report.Field {
	return o.root.Child("metadata").Child("annotations").Key(key)
}

// validateManager checks the managedBy of a spec. MultiKueue runs the object elsewhere, so it is checked as usual.
func validateManager(specAt report.Field, manager *string, previous string) {
	if manager == nil {
		return
	}
	at := specAt.Child("managedBy")
	if at.OneOf(managerRule, *manager, "ray.io/kuberay-operator", "kueue.x-k8s.io/multikueue") {
		validateUnchanged(at, *manager, previous)
	}
}

// validateUnchanged lets a field be added or removed, as the CRD does.
func validateUnchanged(at report.Field, value, previous string) {
	if value != "" && previous != "" && value != previous {
		at.Suggest(immutableRule, previous, "this cannot change from %q; create a new object", previous)
	}
}

// withoutKeys returns a copy of the user's labels, less those that the operator replaces.
func withoutKeys(labels map[string]string, keys ...string) map[string]string {
	labels = maps.Clone(labels)
	for _, key := range keys {
		delete(labels, key)
	}
	return labels
}
