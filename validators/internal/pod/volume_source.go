package pod

import (
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

// sourcesOf lists the sources that every release has.
func sourcesOf(v *kubev1.Volume) [29]choice {
	return [...]choice{
		{"emptyDir", v.EmptyDir != nil},
		{"hostPath", v.HostPath != nil},
		{"secret", v.Secret != nil},
		{"configMap", v.ConfigMap != nil},
		{"persistentVolumeClaim", v.PersistentVolumeClaim != nil},
		{"nfs", v.Nfs != nil},
		{"csi", v.Csi != nil},
		{"ephemeral", v.Ephemeral != nil},
		{"downwardAPI", v.DownwardApi != nil},
		{"projected", v.Projected != nil},
		{"awsElasticBlockStore", v.AwsElasticBlockStore != nil},
		{"azureDisk", v.AzureDisk != nil},
		{"azureFile", v.AzureFile != nil},
		{"cephfs", v.Cephfs != nil},
		{"cinder", v.Cinder != nil},
		{"fc", v.Fc != nil},
		{"flexVolume", v.FlexVolume != nil},
		{"flocker", v.Flocker != nil},
		{"gcePersistentDisk", v.GcePersistentDisk != nil},
		{"gitRepo", v.GitRepo != nil},
		{"glusterfs", v.Glusterfs != nil},
		{"iscsi", v.Iscsi != nil},
		{"photonPersistentDisk", v.PhotonPersistentDisk != nil},
		{"portworxVolume", v.PortworxVolume != nil},
		{"quobyte", v.Quobyte != nil},
		{"rbd", v.Rbd != nil},
		{"scaleIO", v.ScaleIo != nil},
		{"storageos", v.Storageos != nil},
		{"vsphereVolume", v.VsphereVolume != nil},
	}
}

func validateSource(at report.Field, v *kubev1.Volume) {
	sources := sourcesOf(v)
	atMostOne(at, sourceRule, sources[:]...)
	switch {
	case v.EmptyDir != nil:
		validateEmptyDir(at.Child("emptyDir"), v.GetEmptyDir())
	case v.HostPath != nil:
		validateHostPath(at.Child("hostPath"), v.GetHostPath())
	case v.Secret != nil:
		at := at.Child("secret")
		at.Needs(sourceRule, "secretName", v.GetSecret().GetSecretName())
		validateFileDefaults(at, v.GetSecret().GetDefaultMode(), v.GetSecret().DefaultUser)
		validateKeyFiles(at, v.GetSecret().GetItems(), nil)
	case v.ConfigMap != nil:
		at := at.Child("configMap")
		at.Needs(sourceRule, "name", v.GetConfigMap().GetName())
		validateFileDefaults(at, v.GetConfigMap().GetDefaultMode(), v.GetConfigMap().DefaultUser)
		validateKeyFiles(at, v.GetConfigMap().GetItems(), nil)
	case v.PersistentVolumeClaim != nil:
		at.Child("persistentVolumeClaim").Needs(sourceRule, "claimName", v.GetPersistentVolumeClaim().GetClaimName())
	case v.Nfs != nil:
		validateNFS(at.Child("nfs"), v.GetNfs())
	case v.Csi != nil:
		validateCSI(at.Child("csi"), v.GetCsi())
	case v.Ephemeral != nil:
		at := at.Child("ephemeral").Child("volumeClaimTemplate")
		validateClaimTemplate(at, v.GetEphemeral().GetVolumeClaimTemplate())
	case v.DownwardApi != nil:
		at := at.Child("downwardAPI")
		validateFileDefaults(at, v.GetDownwardApi().GetDefaultMode(), v.GetDownwardApi().DefaultUser)
		validateDownwardFiles(at, v.GetDownwardApi().GetItems(), nil)
	case v.Projected != nil:
		validateProjected(at.Child("projected"), v.GetProjected())
	default:
		validateVendorSource(at, v)
	}
}

func validateEmptyDir(at report.Field, source *kubev1.EmptyDirVolumeSource) {
	if source.SizeLimit != nil {
		if limit, _ := quantity.Parse(source.GetSizeLimit()); limit.Sign() < 0 {
			at.Child("sizeLimit").Report(sourceRule, "%q is negative; write a size", source.GetSizeLimit())
		}
	}
	warnIfSet(at, choice{"mode", source.Mode != nil})
}

func validateNFS(at report.Field, source *kubev1.NFSVolumeSource) {
	path := source.GetPath()
	at.Needs(sourceRule, "server", source.GetServer())
	at.Needs(sourceRule, "path", path)
	if path != "" && path[0] != '/' {
		at.Child("path").Suggest(sourceRule, "/"+path, "%q is relative; write an absolute path", path)
	}
}

func validateHostPath(at report.Field, source *kubev1.HostPathVolumeSource) {
	if at.Needs(sourceRule, "path", source.GetPath()) {
		validateNoBacksteps(at.Child("path"), sourceRule, source.GetPath())
	}
	if kind := source.GetType(); kind != "" {
		at.Child("type").OneOf(sourceRule, kind,
			"Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket", "CharDevice", "BlockDevice")
	}
}

func validateCSI(at report.Field, source *kubev1.CSIVolumeSource) {
	const maxDriver = 63
	switch driver := source.GetDriver(); {
	case driver == "":
		at.Needs(sourceRule, "driver", driver)
	case len(driver) > maxDriver:
		at.Child("driver").Report(sourceRule, "%q has %d characters; the most is %d", driver, len(driver), maxDriver)
	default:
		label.Subdomain.Validate(at.Child("driver"), sourceRule, strings.ToLower(driver))
	}
	if secret := source.GetNodePublishSecretRef(); secret != nil {
		label.Subdomain.Validate(at.Child("nodePublishSecretRef").Child("name"), sourceRule, secret.GetName())
	}
}
