package pod

import (
	"cmp"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	mountVolumeRule = report.Declare(report.Rule{
		ID: "pod.mount.volume", Stage: report.Launch,
		Summary: "A mount or a device names one of the pod's volumes. A device's volume is a claim, and is not " +
			"mounted too.",
		Remedy:  "Add the volume, or mend the name.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, volumeMounts: [{name: cache, mountPath: /cache}]}]",
	})
	mountPathRule = report.Declare(report.Rule{
		ID: "pod.mount.path", Stage: report.Launch,
		Summary: "No two mounts of a container share a path, and a subPath stays inside its volume.",
		Remedy:  "Mount it elsewhere. Write a subPath with no leading '/' and no \"..\".",
		Example: "# PodSpec\n" +
			"{volumes: [{name: data}], containers: [{name: app, image: app, volumeMounts: [{name: data, mountPath: " +
			"/data, subPath: /train}]}]}",
	})
	mountModeRule = report.Declare(report.Rule{
		ID: "pod.mount.mode", Stage: report.Launch,
		Summary: "Bidirectional propagation needs a privileged container, and recursiveReadOnly needs a read-only " +
			"mount with no propagation.",
		Remedy: "Remove the option, or meet its condition.",
		Example: "# PodSpec\n" +
			"{volumes: [{name: data}], containers: [{name: app, image: app, volumeMounts: [{name: data, mountPath: " +
			"/data, mountPropagation: Bidirectional}]}]}",
	})
)

func (c *checker) validateMounts(at report.Field, container *kubev1.Container) {
	paths, mounted := taken{}, taken{}
	for i, mount := range container.GetVolumeMounts() {
		at := at.Child("volumeMounts").Index(i)
		if c.imageVolumes[mount.GetName()] {
			at = at.OnlyIn(kubeversion.ImageVolumes)
		}
		c.findVolume(at, "name", mount.GetName())
		mounted[mount.GetName()] = at.Kubernetes()
		if at.Needs(mountPathRule, "mountPath", mount.GetMountPath()) {
			paths.add(at.Child("mountPath"), mountPathRule, mount.GetMountPath())
		}
		validateSubPath(at, mount)
		validatePropagation(at, mount, container.GetSecurityContext().GetPrivileged())
		validateRecursiveReadOnly(at, mount)
		warnIfSet(at, choice{"bindMountOptions", len(mount.GetBindMountOptions()) > 0})
	}
	for i, device := range container.GetVolumeDevices() {
		c.validateDevice(at.Child("volumeDevices").Index(i), device, paths, mounted)
	}
}

func (c *checker) validateDevice(at report.Field, device *kubev1.VolumeDevice, paths, mounted taken) {
	name, path := device.GetName(), device.GetDevicePath()
	volume := c.findVolume(at, "name", name)
	isClaim := volume.GetPersistentVolumeClaim() != nil || volume.GetEphemeral() != nil
	if volume != nil && (!isClaim || volume.Image != nil) {
		at.Child("name").Report(mountVolumeRule, "volume %q is not a claim, so it cannot be a block device", name)
	}
	mounted.add(at.Child("name"), mountVolumeRule, name)
	if at.Needs(mountPathRule, "devicePath", path) {
		validateNoBacksteps(at.Child("devicePath"), mountPathRule, path)
		paths.add(at.Child("devicePath"), mountPathRule, path)
	}
}

// findVolume returns the volume whose name is in the given field, or reports that there is none.
func (c *checker) findVolume(at report.Field, field, name string) *kubev1.Volume {
	volume := c.volumes[name]
	if volume == nil && at.Needs(mountVolumeRule, field, name) && c.volumeNamesIntact {
		meant := report.NearestKey(at, name, c.volumes)
		at.Child(field).Suggest(mountVolumeRule, meant, "the pod has no volume %q; add it, or mend the name", name)
	}
	return volume
}

func validateSubPath(at report.Field, mount *kubev1.VolumeMount) {
	path, expression := mount.GetSubPath(), mount.GetSubPathExpr()
	if atMostOne(at, mountPathRule, choice{"subPath", path != ""}, choice{"subPathExpr", expression != ""}) {
		validateRelativePath(at.Child("subPath"), mountPathRule, path)
		validateRelativePath(at.Child("subPathExpr"), mountPathRule, expression)
	}
}

func validatePropagation(at report.Field, mount *kubev1.VolumeMount, privileged bool) {
	if mount.MountPropagation == nil {
		return
	}
	at = at.Child("mountPropagation")
	at.OneOf(mountModeRule, mount.GetMountPropagation(), "None", "HostToContainer", "Bidirectional")
	if mount.GetMountPropagation() == "Bidirectional" && !privileged {
		at.Report(mountModeRule, "Bidirectional needs a privileged container; write HostToContainer, or make it one")
	}
}

func validateRecursiveReadOnly(at report.Field, mount *kubev1.VolumeMount) {
	if mount.RecursiveReadOnly == nil {
		return
	}
	at, mode := at.Child("recursiveReadOnly"), mount.GetRecursiveReadOnly()
	known := at.OneOf(mountModeRule, mode, "Disabled", "IfPossible", "Enabled")
	propagates := cmp.Or(mount.GetMountPropagation(), "None") != "None"
	if known && mode != "Disabled" && (!mount.GetReadOnly() || propagates) {
		at.Report(mountModeRule, "%s needs readOnly: true and no mountPropagation", mode)
	}
}
