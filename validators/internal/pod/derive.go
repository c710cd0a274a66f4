package pod

import (
	"maps"
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/report"
)

// Operator is a program that makes pods from a user's template, and adds parts of its own.
type Operator struct {
	// Name stands in messages, as in "the operator" or "Spark".
	Name string
	// Collision is the rule that the user's field breaks when it takes the name, path or port of such a part.
	Collision *report.Rule
}

// Draft is a pod that an operator is making. The template is never changed: a part is copied when it is first edited.
//
// What the user wrote keeps its place. An Add method returns the place of the new part, for a caller that has to say
// where its values come from. A part that collides is reported at the user's field and left out, and added is false.
type Draft struct {
	// Pod has a Spec of its own, whose fields may be replaced.
	Pod
	// At is the place of Spec.
	At report.Field

	operator   Operator
	root       report.Field
	template   *kubev1.PodSpec
	ownsLabels bool
}

// Derive starts a pod from the template at root, which may be nil.
func (o Operator) Derive(root report.Field, template *kubev1.PodTemplateSpec) *Draft {
	spec := ShallowCopy(template.GetSpec())
	spec.Containers = slices.Clip(spec.GetContainers())
	spec.InitContainers = slices.Clip(spec.GetInitContainers())
	spec.Volumes = slices.Clip(spec.GetVolumes())
	pod := FromTemplate(template)
	pod.Spec = spec
	return &Draft{
		Pod:      pod,
		At:       root.Child("spec"),
		operator: o,
		root:     root,
		template: template.GetSpec(),
	}
}

// Validate checks the finished pod.
func (d *Draft) Validate() { ValidateAt(d.root, report.Launch, d.Pod) }

// SetLabel sets a label in place of any that the user gave it, and returns its place.
func (d *Draft) SetLabel(key, value string) report.Field {
	if !d.ownsLabels {
		labels := make(map[string]string, len(d.Labels)+1)
		maps.Copy(labels, d.Labels)
		d.Labels, d.ownsLabels = labels, true
	}
	d.Labels[key] = value
	return d.root.Child("metadata").Child("labels").Key(key)
}

// HasVolume reports whether the pod has a volume of the name.
func (d *Draft) HasVolume(name string) bool { return indexOfName(d.Spec.GetVolumes(), name) >= 0 }

// AddVolume appends a volume.
func (d *Draft) AddVolume(volume *kubev1.Volume) (at report.Field, added bool) {
	at = d.At.Child("volumes")
	if d.nameCollides(at, indexOfName(d.Spec.GetVolumes(), volume.GetName()), "a volume", volume.GetName()) {
		return at, false
	}
	d.Spec.Volumes = append(d.Spec.Volumes, volume)
	return at.Index(len(d.Spec.GetVolumes()) - 1), true
}

// AddContainer appends a container.
func (d *Draft) AddContainer(container *kubev1.Container) (at report.Field, added bool) {
	return d.addContainer(d.At.Child("containers"), &d.Spec.Containers, container)
}

// AddInitContainer appends an init container.
func (d *Draft) AddInitContainer(container *kubev1.Container) (at report.Field, added bool) {
	return d.addContainer(d.At.Child("initContainers"), &d.Spec.InitContainers, container)
}

func (d *Draft) addContainer(at report.Field, list *[]*kubev1.Container, own *kubev1.Container) (report.Field, bool) {
	const part = "a container"
	name := own.GetName()
	if d.nameCollides(d.At.Child("containers"), indexOfName(d.Spec.GetContainers(), name), part, name) ||
		d.nameCollides(d.At.Child("initContainers"), indexOfName(d.Spec.GetInitContainers(), name), part, name) {
		return at, false
	}
	*list = append(*list, own)
	return at.Index(len(*list) - 1), true
}

// nameCollides reports the name of a list's item, unless the index is negative.
func (d *Draft) nameCollides(list report.Field, index int, part, name string) bool {
	if index < 0 {
		return false
	}
	list.Index(index).Child("name").Report(d.operator.Collision,
		"%s adds %s named %q; choose another name", d.operator.Name, part, name)
	return true
}

func indexOfName[T interface{ GetName() string }](items []T, name string) int {
	return slices.IndexFunc(items, func(item T) bool { return item.GetName() == name })
}
