package pod

import (
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	volumeNameRule = report.Declare(report.Rule{
		ID: "pod.volume.name", Stage: report.Launch,
		Summary: "A volume's name is at most 63 lower-case letters, digits and '-', and no other volume has it.",
		Remedy:  "Rename the volume and its mounts.",
		Example: "# PodSpec\nvolumes: [{name: my_data, emptyDir: {}}]",
	})
	sourceRule = report.Declare(report.Rule{
		ID: "pod.volume.source", Stage: report.Launch,
		Summary: "A volume has at most one source, with the fields that the source needs.",
		Remedy:  "Give each source a volume of its own, and fill in what the message names.",
		Example: "# PodSpec\nvolumes: [{name: data, emptyDir: {}, hostPath: {path: /data}}]",
	})
)

func (c *checker) validateVolumes() {
	volumes := c.Spec.GetVolumes()
	c.volumes, c.volumeNamesIntact = make(map[string]*kubev1.Volume, len(volumes)), len(volumes) > 0 || c.at.Child("volumes").Intact()
	for i, volume := range volumes {
		at, name := c.at.Child("volumes").Index(i), volume.GetName()
		// Kubernetes 1.34 drops image volumes and their mounts unchecked, unless its ImageVolume gate is on.
		if volume.Image == nil {
			named := at.Needs(volumeNameRule, "name", name) && label.DNSLabel.Validate(at.Child("name"), volumeNameRule, name)
			if other := c.volumes[name]; named && other != nil && other.Image == nil {
				at.Child("name").Report(volumeNameRule, "the pod has another volume named %q; rename one", name)
			}
			c.volumeNamesIntact = c.volumeNamesIntact && named
			validateSource(at, volume)
		}
		c.volumes[name] = volume
	}
	for i, volume := range volumes {
		claim := volume.GetPersistentVolumeClaim().GetClaimName()
		if claim == "" || c.Name == "" {
			continue
		}
		if rest, ok := strings.CutPrefix(claim, c.Name+"-"); ok && c.volumes[rest].GetEphemeral() != nil {
			c.at.Child("volumes").Index(i).Child("persistentVolumeClaim").Child("claimName").Report(
				sourceRule, "%q is the claim that is made for volume %q; mount that volume instead", claim, rest)
		}
	}
}

// validateSource takes a volume with no source, which becomes an emptyDir.
func validateSource(at report.Field, v *kubev1.Volume) {
	atMostOne(at, sourceRule,
		choice{"emptyDir", v.EmptyDir != nil}, choice{"hostPath", v.HostPath != nil}, choice{"secret", v.Secret != nil},
		choice{"configMap", v.ConfigMap != nil}, choice{"persistentVolumeClaim", v.PersistentVolumeClaim != nil},
		choice{"nfs", v.Nfs != nil}, choice{"csi", v.Csi != nil}, choice{"ephemeral", v.Ephemeral != nil},
		choice{"downwardAPI", v.DownwardApi != nil}, choice{"projected", v.Projected != nil},
		choice{"awsElasticBlockStore", v.AwsElasticBlockStore != nil}, choice{"azureDisk", v.AzureDisk != nil},
		choice{"azureFile", v.AzureFile != nil}, choice{"cephfs", v.Cephfs != nil}, choice{"cinder", v.Cinder != nil},
		choice{"fc", v.Fc != nil}, choice{"flexVolume", v.FlexVolume != nil}, choice{"flocker", v.Flocker != nil},
		choice{"gcePersistentDisk", v.GcePersistentDisk != nil}, choice{"gitRepo", v.GitRepo != nil},
		choice{"glusterfs", v.Glusterfs != nil}, choice{"iscsi", v.Iscsi != nil},
		choice{"photonPersistentDisk", v.PhotonPersistentDisk != nil}, choice{"portworxVolume", v.PortworxVolume != nil},
		choice{"quobyte", v.Quobyte != nil}, choice{"rbd", v.Rbd != nil}, choice{"scaleIO", v.ScaleIo != nil},
		choice{"storageos", v.Storageos != nil}, choice{"vsphereVolume", v.VsphereVolume != nil})
	switch {
	case v.EmptyDir != nil:
		if limit := quantity.Of(v.GetEmptyDir().GetSizeLimit()); limit.Sign() < 0 {
			at.Child("emptyDir").Child("sizeLimit").Report(sourceRule, "%q is negative; write a size", v.GetEmptyDir().GetSizeLimit())
		}
	case v.HostPath != nil:
		validateHostPath(at.Child("hostPath"), v.GetHostPath())
	case v.Secret != nil:
		at := at.Child("secret")
		at.Needs(sourceRule, "secretName", v.GetSecret().GetSecretName())
		validateMode(at.Child("defaultMode"), v.GetSecret().GetDefaultMode())
		validateKeyFiles(at, v.GetSecret().GetItems(), nil)
	case v.ConfigMap != nil:
		at := at.Child("configMap")
		at.Needs(sourceRule, "name", v.GetConfigMap().GetName())
		validateMode(at.Child("defaultMode"), v.GetConfigMap().GetDefaultMode())
		validateKeyFiles(at, v.GetConfigMap().GetItems(), nil)
	case v.PersistentVolumeClaim != nil:
		at.Child("persistentVolumeClaim").Needs(sourceRule, "claimName", v.GetPersistentVolumeClaim().GetClaimName())
	case v.Nfs != nil:
		at := at.Child("nfs")
		at.Needs(sourceRule, "server", v.GetNfs().GetServer())
		if path := v.GetNfs().GetPath(); at.Needs(sourceRule, "path", path) && path[0] != '/' {
			at.Child("path").Suggest(sourceRule, "/"+path, "%q is relative; write an absolute path", path)
		}
	case v.Csi != nil:
		validateCSI(at.Child("csi"), v.GetCsi())
	case v.Ephemeral != nil:
		validateClaimTemplate(at.Child("ephemeral").Child("volumeClaimTemplate"), v.GetEphemeral().GetVolumeClaimTemplate())
	case v.DownwardApi != nil:
		validateMode(at.Child("downwardAPI").Child("defaultMode"), v.GetDownwardApi().GetDefaultMode())
		validateDownwardFiles(at.Child("downwardAPI"), v.GetDownwardApi().GetItems(), nil)
	case v.Projected != nil:
		validateProjected(at.Child("projected"), v.GetProjected())
	default:
		validateVendorSource(at, v)
	}
}

func validateHostPath(at report.Field, source *kubev1.HostPathVolumeSource) {
	if at.Needs(sourceRule, "path", source.GetPath()) {
		validateNoBacksteps(at.Child("path"), sourceRule, source.GetPath())
	}
	if kind := source.GetType(); kind != "" {
		at.Child("type").OneOf(sourceRule, kind, "Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket", "CharDevice", "BlockDevice")
	}
}

func validateCSI(at report.Field, source *kubev1.CSIVolumeSource) {
	if driver := source.GetDriver(); len(driver) > label.DNSLabel.Max {
		at.Child("driver").Report(sourceRule, "%q has %d characters; the most is %d", driver, len(driver), label.DNSLabel.Max)
	} else if at.Needs(sourceRule, "driver", driver) {
		label.Subdomain.Validate(at.Child("driver"), sourceRule, strings.ToLower(driver))
	}
	if source.NodePublishSecretRef != nil {
		label.Subdomain.Validate(at.Child("nodePublishSecretRef").Child("name"), sourceRule, source.GetNodePublishSecretRef().GetName())
	}
}
