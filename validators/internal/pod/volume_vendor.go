package pod

import (
	"cmp"
	"net"
	"regexp"
	"strings"
	"sync"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

const (
	maxLUN       = 255
	maxPartition = 255
)

// validateVendorSource checks the sources that Kubernetes built in before there was CSI.
func validateVendorSource(at report.Field, v *kubev1.Volume) {
	switch {
	case v.AwsElasticBlockStore != nil:
		at := at.Child("awsElasticBlockStore")
		at.Needs(sourceRule, "volumeID", v.GetAwsElasticBlockStore().GetVolumeId())
		at.Child("partition").Within(sourceRule, int64(v.GetAwsElasticBlockStore().GetPartition()), 0, maxPartition)
	case v.GcePersistentDisk != nil:
		at := at.Child("gcePersistentDisk")
		at.Needs(sourceRule, "pdName", v.GetGcePersistentDisk().GetPdName())
		at.Child("partition").Within(sourceRule, int64(v.GetGcePersistentDisk().GetPartition()), 0, maxPartition)
	case v.AzureDisk != nil:
		validateAzureDisk(at.Child("azureDisk"), v.GetAzureDisk())
	case v.AzureFile != nil:
		at.Child("azureFile").Needs(sourceRule, "secretName", v.GetAzureFile().GetSecretName())
		at.Child("azureFile").Needs(sourceRule, "shareName", v.GetAzureFile().GetShareName())
	case v.Cephfs != nil:
		needsMonitors(at.Child("cephfs"), v.GetCephfs().GetMonitors())
	case v.Rbd != nil:
		needsMonitors(at.Child("rbd"), v.GetRbd().GetMonitors())
		at.Child("rbd").Needs(sourceRule, "image", v.GetRbd().GetImage())
	case v.Cinder != nil:
		at.Child("cinder").Needs(sourceRule, "volumeID", v.GetCinder().GetVolumeId())
		validateSecretRef(at.Child("cinder"), v.GetCinder().GetSecretRef())
	case v.Fc != nil:
		validateFibreChannel(at.Child("fc"), v.GetFc())
	case v.FlexVolume != nil:
		validateFlexVolume(at.Child("flexVolume"), v.GetFlexVolume())
	case v.Flocker != nil:
		name := v.GetFlocker().GetDatasetName()
		exactlyOne(at.Child("flocker"), sourceRule,
			choice{"datasetName", name != ""},
			choice{"datasetUUID", v.GetFlocker().GetDatasetUuid() != ""})
		if strings.Contains(name, "/") {
			at.Child("flocker").Child("datasetName").Report(sourceRule, "%q contains '/'; write the name alone", name)
		}
	case v.GitRepo != nil:
		at.Child("gitRepo").Needs(sourceRule, "repository", v.GetGitRepo().GetRepository())
		validateRelativePath(at.Child("gitRepo").Child("directory"), sourceRule, v.GetGitRepo().GetDirectory())
	case v.Glusterfs != nil:
		at.Child("glusterfs").Needs(sourceRule, "endpoints", v.GetGlusterfs().GetEndpoints())
		at.Child("glusterfs").Needs(sourceRule, "path", v.GetGlusterfs().GetPath())
	case v.Iscsi != nil:
		validateISCSI(at.Child("iscsi"), v.GetIscsi(), v.GetName())
	case v.PhotonPersistentDisk != nil:
		at.Child("photonPersistentDisk").Needs(sourceRule, "pdID", v.GetPhotonPersistentDisk().GetPdId())
	case v.PortworxVolume != nil:
		at.Child("portworxVolume").Needs(sourceRule, "volumeID", v.GetPortworxVolume().GetVolumeId())
	case v.Quobyte != nil:
		validateQuobyte(at.Child("quobyte"), v.GetQuobyte())
	case v.ScaleIo != nil:
		at := at.Child("scaleIO")
		at.Needs(sourceRule, "gateway", v.GetScaleIo().GetGateway())
		at.Needs(sourceRule, "system", v.GetScaleIo().GetSystem())
		at.Needs(sourceRule, "volumeName", v.GetScaleIo().GetVolumeName())
	case v.Storageos != nil:
		at := at.Child("storageos")
		label.DNSLabel.Validate(at.Child("volumeName"), sourceRule, v.GetStorageos().GetVolumeName())
		if namespace := v.GetStorageos().GetVolumeNamespace(); namespace != "" {
			label.DNSLabel.Validate(at.Child("volumeNamespace"), sourceRule, namespace)
		}
		validateSecretRef(at, v.GetStorageos().GetSecretRef())
	case v.VsphereVolume != nil:
		at.Child("vsphereVolume").Needs(sourceRule, "volumePath", v.GetVsphereVolume().GetVolumePath())
	}
}

func needsMonitors(at report.Field, monitors []string) {
	if len(monitors) == 0 {
		at.Child("monitors").Report(sourceRule, "there is no monitor; add one")
	}
}

func validateSecretRef(at report.Field, ref *kubev1.LocalObjectReference) {
	if ref != nil {
		at.Child("secretRef").Needs(sourceRule, "name", ref.GetName())
	}
}

func validateAzureDisk(at report.Field, disk *kubev1.AzureDiskVolumeSource) {
	at.Needs(sourceRule, "diskName", disk.GetDiskName())
	if disk.CachingMode != nil {
		at.Child("cachingMode").OneOf(sourceRule, disk.GetCachingMode(), "None", "ReadOnly", "ReadWrite")
	}
	kind, start := *cmp.Or(disk.Kind, new("Shared")), "https://"
	if kind == "Managed" {
		start = "/subscriptions/"
	}
	known := at.Child("kind").OneOf(sourceRule, kind, "Shared", "Dedicated", "Managed")
	if known && !strings.HasPrefix(disk.GetDiskUri(), start) {
		at.Child("diskURI").Report(sourceRule,
			"%q is not a %s disk's; that starts with %s", disk.GetDiskUri(), kind, start)
	}
}

func validateFibreChannel(at report.Field, source *kubev1.FCVolumeSource) {
	targeted := len(source.GetTargetWwns()) > 0
	exactlyOne(at, sourceRule, choice{"targetWWNs", targeted}, choice{"wwids", len(source.GetWwids()) > 0})
	if targeted && source.Lun == nil {
		at.Child("lun").Report(sourceRule, "targetWWNs needs a lun; add one")
	} else if targeted {
		at.Child("lun").Within(sourceRule, int64(source.GetLun()), 0, maxLUN)
	}
}

func validateFlexVolume(at report.Field, source *kubev1.FlexVolumeSource) {
	at.Needs(sourceRule, "driver", source.GetDriver())
	for key := range source.GetOptions() {
		domain, _, _ := strings.Cut("."+strings.ToLower(key), "/")
		if strings.HasSuffix(domain, ".kubernetes.io") || strings.HasSuffix(domain, ".k8s.io") {
			at.Child("options").Key(key).OnKey().Report(sourceRule,
				"%q is under a domain that Kubernetes keeps for itself; rename it", key)
		}
	}
}

var iscsiName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(eui.[[:alnum:]]{16}|naa.[[:alnum:]]{32}|` +
		`iqn((?s:.*)iqn)?\.\d{4}-\d\d\.[[:alnum:].-]+:[^\s,;*&$|]+)$`)
})

func validateISCSI(at report.Field, source *kubev1.ISCSIVolumeSource, volume string) {
	const maxPortalAndName = 63
	validateIQN := func(at report.Field, name string) {
		if !iscsiName().MatchString(name) {
			at.Report(sourceRule, "%q is not an iSCSI name; write one such as iqn.2001-04.com.example:disk1", name)
		}
	}
	at.Needs(sourceRule, "targetPortal", source.GetTargetPortal())
	validateIQN(at.Child("iqn"), source.GetIqn())
	at.Child("lun").Within(sourceRule, int64(source.GetLun()), 0, maxLUN)
	if (source.GetChapAuthDiscovery() || source.GetChapAuthSession()) && source.SecretRef == nil {
		at.Child("secretRef").Report(sourceRule, "CHAP needs a secretRef; add one")
	}
	if source.InitiatorName == nil {
		return
	}
	validateIQN(at.Child("initiatorName"), source.GetInitiatorName())
	if len(volume)+len(source.GetTargetPortal()) > maxPortalAndName {
		at.Child("targetPortal").Report(sourceRule,
			"with an initiatorName, the portal and the volume's name may take %d characters together", maxPortalAndName)
	}
}

func validateQuobyte(at report.Field, source *kubev1.QuobyteVolumeSource) {
	const maxTenant = 64
	at.Needs(sourceRule, "volume", source.GetVolume())
	if len(source.GetTenant()) > maxTenant {
		at.Child("tenant").Report(sourceRule,
			"%q is too long; the most is %d characters", source.GetTenant(), maxTenant)
	}
	for address := range strings.SplitSeq(source.GetRegistry(), ",") {
		if _, _, err := net.SplitHostPort(address); err != nil {
			at.Child("registry").Report(sourceRule, "%q is not host:port; write one or more, between commas", address)
			return
		}
	}
}
