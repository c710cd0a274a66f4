package karpenter

import (
	"cmp"
	"strings"

	awsv1 "github.com/validatord/validatord/gen/validatord/aws/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	identityRule = report.Declare(report.Rule{
		ID: "karpenter.nodeclass.identity", Stage: report.Admission,
		Summary: "An EC2NodeClass has either a role or an instanceProfile. An ARN as the profile is a warning.",
		Remedy:  "Keep one of the two, and give it by name.",
		Example: "# EC2NodeClass\nspec: {instanceProfile: nodes}",
	})
	tagRule = report.Declare(report.Rule{
		ID: "karpenter.nodeclass.tag", Stage: report.Admission,
		Summary: "No tag of an EC2NodeClass has an empty key, or one that Karpenter or EKS sets.",
		Remedy:  "Remove the tag.",
		Example: "# EC2NodeClass\nspec: {tags: {kubernetes.io/cluster/main: owned}}",
	})
	volumeRule = report.Declare(report.Rule{
		ID: "karpenter.nodeclass.volume", Stage: report.Admission,
		Summary: "One volume at most is the root. Each has a size or a snapshot, and a rate only with a snapshot.",
		Remedy:  "Add volumeSize, and keep rootVolume on the volume that the kubelet uses.",
		Example: "# EC2NodeClass\nspec: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeType: gp3}}]}",
	})
	networkRule = report.Declare(report.Rule{
		ID: "karpenter.nodeclass.network", Stage: report.Admission,
		Summary: "Network interfaces include a primary one and take different places, with one efa-only at most " +
			"on each card. connectionTracking sets some timeout.",
		Remedy: "Start the list with {networkCardIndex: 0, deviceIndex: 0, interfaceType: interface}.",
		Example: "# EC2NodeClass\n" +
			"spec: {networkInterfaces: [{networkCardIndex: 0, deviceIndex: 1, interfaceType: efa-only}]}",
	})
	classImageGCRule = report.Declare(report.Rule{
		ID: "karpenter.nodeclass.image-gc", Stage: report.Admission,
		Summary: "The high threshold for collecting images is above the low one.",
		Remedy:  "Raise the high one, or lower the low one.",
		Example: "# EC2NodeClass\nspec: {kubelet: {imageGCHighThresholdPercent: 80, imageGCLowThresholdPercent: 80}}",
	})
)

// validateNodeClass checks an update as it does a new object.
func validateNodeClass(in kind.Input[*awsv1.EC2NodeClass]) kind.Facts {
	if spec := in.Object.GetSpec(); spec != nil {
		at := in.Root.Child("spec")
		validateIdentity(at, spec)
		validateImages(at, spec)
		validateSelectors(at, spec)
		validateClassTags(at.Child("tags"), spec.GetTags())
		validateVolumes(at.Child("blockDeviceMappings"), spec.GetBlockDeviceMappings())
		validateInterfaces(at.Child("networkInterfaces"), spec.GetNetworkInterfaces())
		validateTracking(at.Child("connectionTracking"), spec.GetConnectionTracking())
		validateClassKubelet(at.Child("kubelet"), spec.GetKubelet())
		if familyOf(spec) == bottlerocket {
			validateBottlerocket(at, spec)
		}
	}
	return kind.Facts{Supply: func() placement.Supply { return supplyOfNodeClass(in.Object) }}
}

func validateIdentity(at report.Field, spec *awsv1.EC2NodeClassSpec) {
	profile, profileAt := spec.GetInstanceProfile(), at.Child("instanceProfile")
	switch {
	case spec.Role != nil && spec.InstanceProfile != nil:
		profileAt.Report(identityRule, "role and instanceProfile exclude each other; keep one")
	case spec.Role == nil && spec.InstanceProfile == nil && profileAt.Intact():
		at.Child("role").Report(identityRule, "the nodes need an IAM identity; add role or instanceProfile")
	case strings.HasPrefix(profile, "arn:"):
		name := profile[strings.LastIndexAny(profile, "/:")+1:]
		profileAt.Lenient().Suggest(identityRule, name,
			"Karpenter passes this to EC2 as a name, so with an ARN no node is launched; write the name alone")
	}
}

func validateClassTags(at report.Field, tags map[string]string) {
	for key := range tags {
		switch {
		case key == "":
			at.Key(key).OnKey().Report(tagRule, "a tag needs a key; add one, or remove the tag")
		case key == "eks:eks-cluster-name", key == nodePoolKey, key == "karpenter.sh/nodeclaim", key == classKey,
			strings.HasPrefix(key, "kubernetes.io/cluster"):
			at.Key(key).OnKey().Report(tagRule, "the tag %q is kept for Karpenter and EKS; remove it", key)
		}
	}
}

func validateVolumes(at report.Field, mappings []*awsv1.BlockDeviceMapping) {
	hasRoot := false
	for i, mapping := range mappings {
		if mapping.GetRootVolume() && hasRoot {
			at.Index(i).Child("rootVolume").Report(volumeRule, "an earlier volume is the root already; keep one")
		}
		hasRoot = hasRoot || mapping.GetRootVolume()
		ebs, at := mapping.GetEbs(), at.Index(i).Child("ebs")
		if ebs == nil || !at.Child("snapshotID").Intact() {
			continue
		}
		if ebs.SnapshotId == nil && ebs.VolumeSize == nil {
			at.Child("volumeSize").Report(volumeRule, "a volume needs volumeSize or snapshotID; add one")
		}
		if ebs.VolumeInitializationRate != nil && ebs.GetSnapshotId() == "" {
			at.Child("volumeInitializationRate").Report(volumeRule,
				"this is the rate at which a snapshot is read; add snapshotID, or remove it")
		}
	}
}

const efaOnly = "efa-only"

func validateInterfaces(at report.Field, interfaces []*awsv1.NetworkInterface) {
	if len(interfaces) == 0 {
		return
	}
	type slot struct{ card, device int32 }
	taken, hasEFA := map[slot]bool{}, map[int32]bool{}
	hasPrimary := false
	for i, nic := range interfaces {
		s, isEFA := slot{nic.GetNetworkCardIndex(), nic.GetDeviceIndex()}, nic.GetInterfaceType() == efaOnly
		switch {
		case nic == nil || nic.NetworkCardIndex == nil || nic.DeviceIndex == nil:
			// The schema has reported it, and it may be the primary one.
			hasPrimary = true
			continue
		case taken[s]:
			at.Index(i).Child("deviceIndex").Report(networkRule,
				"an earlier interface is device %d of card %d; choose another", s.device, s.card)
		case isEFA && hasEFA[s.card]:
			at.Index(i).Child("interfaceType").Report(networkRule,
				"card %d has an efa-only interface already; choose another card", s.card)
		}
		taken[s], hasEFA[s.card] = true, hasEFA[s.card] || isEFA
		hasPrimary = hasPrimary || s == slot{} && !isEFA
	}
	if !hasPrimary {
		at.Index(0).Child("interfaceType").Report(networkRule,
			"there is no primary interface; add one of type interface as device 0 of card 0")
	}
}

func validateTracking(at report.Field, tracking *awsv1.ConnectionTracking) {
	if tracking != nil &&
		cmp.Or(tracking.TcpEstablishedTimeout, tracking.UdpStreamTimeout, tracking.UdpTimeout) == nil {
		at.Report(networkRule, "add tcpEstablishedTimeout, udpStreamTimeout or udpTimeout, or remove this")
	}
}

func validateClassKubelet(at report.Field, kubelet *awsv1.Kubelet) {
	if kubelet == nil {
		return
	}
	validateKubelet(at, kubelet, func(text string) bool { return strings.HasPrefix(text, "-") })
	high, low := kubelet.ImageGcHighThresholdPercent, kubelet.ImageGcLowThresholdPercent
	if high != nil && low != nil && *high <= *low && at.Child("imageGCLowThresholdPercent").Intact() {
		at.Child("imageGCHighThresholdPercent").Report(classImageGCRule,
			"%d must be above imageGCLowThresholdPercent, which is %d", *high, *low)
	}
}
