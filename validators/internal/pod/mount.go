package pod

import (
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	mountVolumeRule = report.Declare(report.Rule{
		ID: "pod.mount.volume", Stage: report.Launch,
		Summary: "A mount or a device names one of the pod's volumes. A device's volume is a claim, and is not mounted too.",
		Remedy:  "Add the volume, or mend the name.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, volumeMounts: [{name: cache, mountPath: /cache}]}]",
	})
	mountPathRule = report.Declare(report.Rule{
		ID: "pod.mount.path", Stage: report.Launch,
		Summary: "No two mounts of a container share a path, and a subPath stays inside its volume.",
		Remedy:  "Mount it elsewhere. Write a subPath with no leading '/' and no \"..\".",
		Example: "# PodSpec\n{volumes: [{name: data}], containers: [{name: app, image: app, volumeMounts: [{name: data, mountPath: /data, subPath: /train}]}]}",
	})
	mountModeRule = report.Declare(report.Rule{
		ID: "pod.mount.mode", Stage: report.Launch,
		Summary: "Bidirectional propagation needs a privileged container, and recursiveReadOnly needs a read-only mount with no propagation.",
		Remedy:  "Remove the option, or meet its condition.",
		Example: "# PodSpec\n{volumes: [{name: data}], containers: [{name: app, image: app, volumeMounts: [{name: data, mountPath: /data, mountPropagation: Bidirectional}]}]}",
	})
)

func (c *checker) validateMounts(at report.Field, container *kubev1.Container) {
	paths, mounted := map[string]bool{}, map[string]bool{}
	for i, mount := range container.GetVolumeMounts() {
		if c.volumes[mount.GetName()].GetImage() != nil {
			continue
		}
		at := at.Child("volumeMounts").Index(i)
		c.findVolume(at, mount.GetName())
		mounted[mount.GetName()] = true
		if at.Needs(mountPathRule, "mountPath", mount.GetMountPath()) {
			once(at.Child("mountPath"), mountPathRule, paths, mount.GetMountPath())
		}
		if atMostOne(at, mountPathRule, choice{"subPath", mount.GetSubPath() != ""}, choice{"subPathExpr", mount.GetSubPathExpr() != ""}) {
			validateRelativePath(at.Child("subPath"), mountPathRule, mount.GetSubPath())
			validateRelativePath(at.Child("subPathExpr"), mountPathRule, mount.GetSubPathExpr())
		}
		validateMountMode(at, mount, container.GetSecurityContext().GetPrivileged())
	}
	for i, device := range container.GetVolumeDevices() {
		at := at.Child("volumeDevices").Index(i)
		if volume := c.findVolume(at, device.GetName()); volume != nil && volume.PersistentVolumeClaim == nil && volume.Ephemeral == nil {
			at.Child("name").Report(mountVolumeRule, "volume %q is not a claim, so it cannot be a block device", device.GetName())
		}
		once(at.Child("name"), mountVolumeRule, mounted, device.GetName())
		if path := device.GetDevicePath(); at.Needs(mountPathRule, "devicePath", path) && validateNoBacksteps(at.Child("devicePath"), mountPathRule, path) {
			once(at.Child("devicePath"), mountPathRule, paths, path)
		}
	}
}

func (c *checker) findVolume(at report.Field, name string) *kubev1.Volume {
	volume := c.volumes[name]
	if volume != nil && volume.Image == nil {
		return volume
	}
	if at.Needs(mountVolumeRule, "name", name) && c.volumeNamesIntact {
		meant := report.NearestKey(at, name, c.volumes)
		at.Child("name").Suggest(mountVolumeRule, meant, "the pod has no volume %q; add it, or mend the name", name)
	}
	return nil
}

func validateMountMode(at report.Field, mount *kubev1.VolumeMount, privileged bool) {
	propagation := mount.GetMountPropagation()
	if mount.MountPropagation != nil && at.Child("mountPropagation").OneOf(mountModeRule, propagation, "None", "HostToContainer", "Bidirectional") &&
		propagation == "Bidirectional" && !privileged {
		at.Child("mountPropagation").Report(mountModeRule, "Bidirectional needs a privileged container; write HostToContainer, or make it privileged")
	}
	if mount.RecursiveReadOnly == nil {
		return
	}
	at = at.Child("recursiveReadOnly")
	if mode := mount.GetRecursiveReadOnly(); at.OneOf(mountModeRule, mode, "Disabled", "IfPossible", "Enabled") && mode != "Disabled" &&
		(!mount.GetReadOnly() || propagation != "" && propagation != "None") {
		at.Report(mountModeRule, "%s needs readOnly: true and no mountPropagation", mode)
	}
}
