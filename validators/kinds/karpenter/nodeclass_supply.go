package karpenter

import (
	"cmp"
	"slices"

	awsv1 "github.com/validatord/validatord/gen/validatord/aws/v1"
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/requirement"
)

const (
	gibibyte = 1 << 30
	// defaultDiskSize is that of a Linux node's volume, unless the class sets another.
	defaultDiskSize = 20 * gibibyte
)

// supplyOfNodeClass works out the room and the labels of a class's nodes as the AWS provider does.
func supplyOfNodeClass(object *awsv1.EC2NodeClass) placement.Supply {
	spec, status := object.GetSpec(), object.GetStatus()
	family := familyOf(spec)
	class := classWith(settingsOf(spec, family), slices.Concat(labelsOf(spec, family), zonesOf(status))...)
	class.Unready = unreadiness(object.GetMetadata(), status.GetConditions())
	if family == al2023 {
		class.CannotBoot = requirement.Combine([]requirement.Requirement{oneOf(instance.FamilyKey, "a1")})[0]
	}
	return placement.Supply{NodeClass: class}
}

func settingsOf(spec *awsv1.EC2NodeClassSpec, family imageFamily) instance.Settings {
	kubelet := pod.OrEmpty(spec.GetKubelet())
	s := kubeletSettings(kubelet, kubelet.MaxPods)
	s.DiskSize = diskSizeOf(spec.GetBlockDeviceMappings(), family)
	s.LocalDisks = spec.GetInstanceStorePolicy() == "RAID0"
	switch {
	case family == bottlerocket:
		s.ReservesByMaxPods, s.PodsPerCore = true, 0
	case family.isWindows():
		const windowsMaxPods = 110
		s.ReservesByMaxPods = true
		s.MaxPods = cmp.Or(s.MaxPods, instance.Override{Amount: windowsMaxPods, IsSet: true})
	}
	for _, nic := range spec.GetNetworkInterfaces() {
		s.EFAs.IsSet = true
		if nic.GetInterfaceType() == efaOnly {
			s.EFAs.Amount++
		}
	}
	return s
}

// diskSizeOf returns the size that Karpenter expects of the volume that pods write to.
func diskSizeOf(mappings []*awsv1.BlockDeviceMapping, family imageFamily) int64 {
	device, usual := linuxDevice, int64(defaultDiskSize)
	switch {
	case family == bottlerocket:
		device = bottlerocketDataDevice
	case family.isWindows():
		device, usual = "/dev/sda1", 50*gibibyte
	}
	root := slices.IndexFunc(mappings, (*awsv1.BlockDeviceMapping).GetRootVolume)
	data := indexOfDevice(mappings, device)
	if family == custom {
		data = len(mappings) - 1
	}
	return cmp.Or(sizeAt(mappings, root), sizeAt(mappings, data), usual)
}

func indexOfDevice(mappings []*awsv1.BlockDeviceMapping, name string) int {
	return slices.IndexFunc(mappings, func(m *awsv1.BlockDeviceMapping) bool { return m.GetDeviceName() == name })
}

// sizeAt returns 0 for an index of -1, and for a volume with no size.
func sizeAt(mappings []*awsv1.BlockDeviceMapping, i int) int64 {
	if i < 0 {
		return 0
	}
	return instance.Disk.AmountOf(quantity.Of(mappings[i].GetEbs().GetVolumeSize()))
}

func labelsOf(spec *awsv1.EC2NodeClassSpec, family imageFamily) []requirement.Requirement {
	lacks := func(key string) requirement.Requirement {
		return requirement.Requirement{Key: key, Operator: requirement.DoesNotExist}
	}
	labels := []requirement.Requirement{oneOf(placement.OSKey, "linux"), lacks(windowsBuildKey)}
	if family.isWindows() {
		labels = []requirement.Requirement{oneOf(placement.OSKey, "windows"), oneOf(instance.ArchKey, "amd64")}
	}
	if build := family.windowsBuild(); build != "" {
		labels = append(labels, oneOf(windowsBuildKey, build))
	}
	if len(spec.GetCapacityReservationSelectorTerms()) == 0 {
		labels = append(labels, oneOf(placement.CapacityTypeKey, "on-demand", "spot"),
			lacks(reservationIDKey), lacks(reservationTypeKey), lacks(interruptibleKey))
	}
	if spec.GetConnectionTracking() != nil {
		labels = append(labels, oneOf(instance.HypervisorKey, "nitro"))
	}
	return labels
}

// zonesOf returns the zones of the subnets that a live class has found.
func zonesOf(status *awsv1.EC2NodeClassStatus) []requirement.Requirement {
	var names, ids []string
	for _, subnet := range status.GetSubnets() {
		names, ids = append(names, subnet.GetZone()), append(ids, subnet.GetZoneId())
	}
	return slices.DeleteFunc(
		[]requirement.Requirement{oneOf(placement.ZoneKey, names...), oneOf(zoneIDKey, ids...)},
		func(r requirement.Requirement) bool { return len(r.Values) == 0 || slices.Contains(r.Values, "") },
	)
}
