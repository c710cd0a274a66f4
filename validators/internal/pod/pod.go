// Package pod holds what Kubernetes, with its default feature gates, refuses in a pod and in a pod's template.
package pod

import (
	"iter"
	"reflect"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
)

// Pod is a pod as it is sent to the API server.
type Pod struct {
	// Name is empty if it is generated.
	Name        string
	Labels      map[string]string
	Annotations map[string]string
	Finalizers  []string
	Spec        *kubev1.PodSpec
	// Admitted says that the API server has made its own changes to the pod already, as it has to one that is stored.
	Admitted bool
}

// Role is a group of like pods.
type Role struct {
	Name  string
	Count int32
	// PerNode says that each node gets one such pod, as from a DaemonSet. Count is then 1.
	PerNode bool
	// Exists says that the object is the pod itself, and not a template for pods.
	Exists bool
	// Finished says that such a pod has succeeded or failed, and takes no room any more.
	Finished bool
	// Follows says that the role starts only when others have finished, so their pods do not add up.
	Follows bool
	Pod     Pod
	// At is where the user describes the role. It lives only as long as its report.
	At report.Field
}

// checker holds what the rules of one pod share.
type checker struct {
	Pod
	// root has the fields metadata and spec; at is the latter.
	root, at report.Field
	// isTemplate says that what the API server sees at stage is a template. At podStage it sees the pod itself.
	isTemplate      bool
	stage, podStage report.Stage
	volumes         map[string]*kubev1.Volume
	// imageVolumes holds the names of those volumes that some releases drop.
	imageVolumes map[string]bool
	// volumeNamesIntact says that no volume lost its name to another mistake.
	volumeNamesIntact bool
	claims            taken
}

// ValidateAt checks a pod that the API server sees at the given stage. root has the fields metadata and spec.
func ValidateAt(root report.Field, stage report.Stage, pod Pod) {
	c := newChecker(root, stage, pod)
	c.validate()
}

// ValidateTemplate checks a template that the API server sees at the given stage, and the pods that are made from it.
// A few mistakes pass in a template, and are refused only at the launch of its pods.
func ValidateTemplate(root report.Field, stage report.Stage, pod Pod) {
	c := newChecker(root, stage, pod)
	c.isTemplate, c.podStage = true, report.Launch
	c.validate()
}

func newChecker(root report.Field, stage report.Stage, pod Pod) checker {
	root = root.In(stage)
	pod.Spec = OrEmpty(pod.Spec)
	return checker{Pod: pod, root: root, at: root.Child("spec"), stage: stage, podStage: stage}
}

func (c *checker) validate() {
	metadata := c.root.Child("metadata")
	label.Validate(metadata.Child("labels"), c.Labels)
	meta.ValidateAnnotations(metadata.Child("annotations"), c.Annotations)
	meta.ValidateCoreFinalizers(metadata.In(c.podStage).Child("finalizers"), c.Finalizers)
	c.validateAnnotations()
	c.validateEssentials()
	c.validateVolumes()
	c.validateClaims()
	c.validateContainers()
	c.validatePodResources()
	c.validateHostPorts()
	c.validateDNS()
	c.validateScheduling()
	c.validatePodSecurity()
	c.validateOS()
	c.validateReferences()
	c.validateSettings()
}

// ShallowCopy returns a message whose fields can be replaced without touching the original, which may be nil.
func ShallowCopy[M any](original *M) *M {
	copied := new(M)
	if original == nil {
		return copied
	}
	// Protobuf's own, unexported fields must not be copied.
	from, to := reflect.ValueOf(original).Elem(), reflect.ValueOf(copied).Elem()
	for i := range from.NumField() {
		if field := from.Field(i); field.CanSet() && !field.IsZero() {
			to.Field(i).Set(field)
		}
	}
	return copied
}

// OrEmpty returns a message whose fields can be read even if it was left out.
func OrEmpty[M any](message *M) *M {
	if message == nil {
		return new(M)
	}
	return message
}

// containers yields the init containers and then the others.
func (c *checker) containers() iter.Seq2[report.Field, *kubev1.Container] {
	return func(yield func(report.Field, *kubev1.Container) bool) {
		for i, container := range c.Spec.GetInitContainers() {
			if !yield(c.at.Child("initContainers").Index(i), container) {
				return
			}
		}
		for i, container := range c.Spec.GetContainers() {
			if !yield(c.at.Child("containers").Index(i), container) {
				return
			}
		}
	}
}
