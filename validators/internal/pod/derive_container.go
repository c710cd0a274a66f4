package pod

import (
	"cmp"
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/report"
)

// DraftContainer is a container of a Draft. Its fields may be replaced.
type DraftContainer struct {
	*kubev1.Container
	At    report.Field
	draft *Draft
}

// Container returns a container for editing. One that the operator added is edited in place.
func (d *Draft) Container(index int) DraftContainer {
	own := ownContainer(&d.Spec.Containers, d.template.GetContainers(), index)
	return DraftContainer{own, d.At.Child("containers").Index(index), d}
}

// InitContainer is Container for an init container.
func (d *Draft) InitContainer(index int) DraftContainer {
	own := ownContainer(&d.Spec.InitContainers, d.template.GetInitContainers(), index)
	return DraftContainer{own, d.At.Child("initContainers").Index(index), d}
}

// ownContainer copies a container, and the list that holds it, if they are still the template's.
func ownContainer(list *[]*kubev1.Container, template []*kubev1.Container, index int) *kubev1.Container {
	if index >= len(template) || (*list)[index] != template[index] {
		return (*list)[index]
	}
	if &(*list)[0] == &template[0] {
		*list = slices.Clone(*list)
	}
	own := ShallowCopy(template[index])
	own.Env = slices.Clip(own.GetEnv())
	own.Ports = slices.Clip(own.GetPorts())
	own.VolumeMounts = slices.Clip(own.GetVolumeMounts())
	(*list)[index] = own
	return own
}

// HasMountAt reports whether a volume is mounted at the path.
func (c DraftContainer) HasMountAt(path string) bool { return c.indexOfMount(path) >= 0 }

func (c DraftContainer) indexOfMount(path string) int {
	return slices.IndexFunc(c.GetVolumeMounts(), func(m *kubev1.VolumeMount) bool { return m.GetMountPath() == path })
}

// AddMount appends a mount. It collides with a mount or a device at the same path.
func (c DraftContainer) AddMount(mount *kubev1.VolumeMount) (at report.Field, added bool) {
	const taken = "%s mounts a volume of its own at %q; choose another path"
	operator, path := c.draft.operator, mount.GetMountPath()
	at = c.At.Child("volumeMounts")
	if i := c.indexOfMount(path); i >= 0 {
		at.Index(i).Child("mountPath").Report(operator.Collision, taken, operator.Name, path)
		return at, false
	}
	for i, device := range c.GetVolumeDevices() {
		if device.GetDevicePath() == path {
			deviceAt := c.At.Child("volumeDevices").Index(i).Child("devicePath")
			deviceAt.Report(operator.Collision, taken, operator.Name, path)
			return at, false
		}
	}
	c.VolumeMounts = append(c.VolumeMounts, mount)
	return at.Index(len(c.GetVolumeMounts()) - 1), true
}

// HasPort reports whether the container has a port of the name.
func (c DraftContainer) HasPort(name string) bool { return indexOfName(c.GetPorts(), name) >= 0 }

// AddPort appends a port. It collides with one of the same name and, on the host's network, of the same number.
func (c DraftContainer) AddPort(port *kubev1.ContainerPort) (at report.Field, added bool) {
	at = c.At.Child("ports")
	if name := port.GetName(); name != "" && c.draft.nameCollides(at, indexOfName(c.GetPorts(), name), "a port", name) {
		return at, false
	}
	if c.draft.Spec.GetHostNetwork() && c.draft.hostPortCollides(port) {
		return at, false
	}
	c.Ports = append(c.Ports, port)
	return at.Index(len(c.GetPorts()) - 1), true
}

func (d *Draft) hostPortCollides(own *kubev1.ContainerPort) bool {
	for i, container := range d.Spec.GetContainers() {
		for j, port := range container.GetPorts() {
			sameProtocol := cmp.Or(port.GetProtocol(), "TCP") == cmp.Or(own.GetProtocol(), "TCP")
			if !sameProtocol || port.GetContainerPort() != own.GetContainerPort() || port.GetHostIp() != "" {
				continue
			}
			at := d.At.Child("containers").Index(i).Child("ports").Index(j).Child("containerPort")
			at.Report(d.operator.Collision, "%s adds port %d as %q, and the host's network has it only once; move yours",
				d.operator.Name, own.GetContainerPort(), own.GetName())
			return true
		}
	}
	return false
}

// AddEnv appends a variable, and returns its place. A pod may repeat a variable, so nothing collides.
func (c DraftContainer) AddEnv(variable *kubev1.EnvVar) report.Field {
	c.Env = append(c.Env, variable)
	return c.At.Child("env").Index(len(c.GetEnv()) - 1)
}
