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
	template := d.template.GetContainers()
	if index < len(template) && d.Spec.GetContainers()[index] == template[index] {
		d.copyContainer(index)
	}
	return DraftContainer{d.Spec.GetContainers()[index], d.At.Child("containers").Index(index), d}
}

// copyContainer also copies the list of containers, if that is still the template's.
func (d *Draft) copyContainer(index int) {
	if &d.Spec.Containers[0] == &d.template.Containers[0] {
		d.Spec.Containers = slices.Clone(d.Spec.GetContainers())
	}
	own := ShallowCopy(d.Spec.GetContainers()[index])
	own.Env = slices.Clip(own.GetEnv())
	own.Ports = slices.Clip(own.GetPorts())
	own.VolumeMounts = slices.Clip(own.GetVolumeMounts())
	d.Spec.Containers[index] = own
}

// HasMountAt reports whether a volume is mounted at the path.
func (c DraftContainer) HasMountAt(path string) bool { return c.indexOfMount(path) >= 0 }

func (c DraftContainer) indexOfMount(path string) int {
	return slices.IndexFunc(c.GetVolumeMounts(), func(m *kubev1.VolumeMount) bool { return m.GetMountPath() == path })
}

// AddMount appends a mount. It collides with a mount or a device at the same path.
func (c DraftContainer) AddMount(mount *kubev1.VolumeMount) (at report.Field, added bool) {
	at = c.At.Child("volumeMounts")
	if c.pathCollides(mount.GetMountPath()) {
		return at, false
	}
	c.VolumeMounts = append(c.VolumeMounts, mount)
	return at.Index(len(c.GetVolumeMounts()) - 1), true
}

// ReservePath reports what stands at a path where the operator mounts a volume in a container.
// It is AddMount without the copy, for a mount that needs no check of its own.
func (d *Draft) ReservePath(index int, path string) {
	DraftContainer{d.Spec.GetContainers()[index], d.At.Child("containers").Index(index), d}.pathCollides(path)
}

func (c DraftContainer) pathCollides(path string) bool {
	const taken = "%s mounts a volume of its own at %q; choose another path"
	operator := c.draft.operator
	if i := c.indexOfMount(path); i >= 0 {
		c.At.Child("volumeMounts").Index(i).Child("mountPath").Report(operator.Collision, taken, operator.Name, path)
		return true
	}
	for i, device := range c.GetVolumeDevices() {
		if device.GetDevicePath() == path {
			deviceAt := c.At.Child("volumeDevices").Index(i).Child("devicePath")
			deviceAt.Report(operator.Collision, taken, operator.Name, path)
			return true
		}
	}
	return false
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
			at.Report(d.operator.Collision,
				"%s adds port %d as %q, and the host's network has it only once; move yours",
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
