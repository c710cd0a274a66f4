package spark

import (
	"strconv"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

// This file holds the volumes that reach Spark as properties: ROLE.volumes.TYPE.NAME.mount.* and .options.*.

var (
	confVolumeRule = report.Declare(report.Rule{
		ID: "spark.conf.volume", Stage: report.Launch,
		Summary: "A volume in sparkConf is an emptyDir, hostPath, nfs or persistentVolumeClaim, " +
			"with a mount.path and the options that its type needs.",
		Remedy: "Add the key that the message names. For other sources, use volumes and volumeMounts.",
		Example: "# SparkApplication\n" +
			"spec: {sparkConf: {spark.kubernetes.executor.volumes.hostPath.data.mount.path: /data}}",
	})
	localDirRule = report.Declare(report.Rule{
		ID: "spark.local-dir", Stage: report.Launch,
		Summary: "A volume named spark-local-dir-* is an emptyDir, hostPath, nfs or persistentVolumeClaim, " +
			"since Spark mounts it itself.",
		Remedy: "Use one of those sources, or another name.",
		Example: "# SparkApplication\nspec: {volumes: [{name: spark-local-dir-1, secret: {secretName: a}}], " +
			"executor: {volumeMounts: [{name: spark-local-dir-1, mountPath: /a}]}}",
	})
)

const localDirPrefix = "spark-local-dir-"

// confVolume is the properties of one volume.
type confVolume struct {
	*role
	// prefix starts each of its keys, and at is the first of them.
	prefix string
	at     report.Field
}

// need returns a property, and reports it if it is missing.
func (v confVolume) need(key string) setting {
	value := v.conf(v.prefix + key)
	if !value.given {
		v.at.OnKey().Refuse(confVolumeRule, "", "this volume needs %q too; add it", key)
		value.at = v.at
	}
	return value
}

// addFromConf adds the volumes of sparkConf, but for those that the role's own local directories replace.
func (s *storage) addFromConf(localDirs map[string]int) {
	previous := ""
	for rest, first := range s.confUnder(s.keys.volume) {
		kind, more, _ := strings.Cut(rest, ".")
		name, _, _ := strings.Cut(more, ".")
		v := confVolume{s.role, s.keys.volume + kind + "." + name + ".", first.at}
		_, replaced := localDirs[name]
		if more == "" || v.prefix == previous || replaced {
			continue
		}
		previous = v.prefix
		volume := &kubev1.Volume{Name: &name}
		v.setSource(volume, kind, s.volumes.put(volume))
		v.addMount(&s.mounts, name)
	}
}

func (v confVolume) addMount(mounts *list[*kubev1.VolumeMount], name string) {
	path, subPath := v.need("mount.path"), v.conf(v.prefix+"mount.subPath")
	at := mounts.put(&kubev1.VolumeMount{
		Name: &name, MountPath: new(v.asRead(path.text)), SubPath: new(v.asRead(subPath.text)),
	})
	at.MadeFrom(path.at)
	at.Child("name").MadeFrom(v.at)
	at.Child("subPath").MadeFrom(subPath.or(path).at)
	if readOnly := v.conf(v.prefix + "mount.readOnly"); readOnly.given && !isBoolean(readOnly.text) {
		readOnly.at.Report(confVolumeRule, "%q is not a boolean; write true or false", readOnly.text)
	}
}

func (v confVolume) setSource(volume *kubev1.Volume, kind string, at report.Field) {
	at.MadeFrom(v.at)
	option := func(field string, value setting) *string {
		if !value.given {
			return nil
		}
		at.Child(kind).Child(field).MadeFrom(value.at)
		return new(strings.TrimSpace(value.text))
	}
	size := v.conf(v.prefix + "options.sizeLimit")
	switch kind {
	case "emptyDir":
		volume.EmptyDir = &kubev1.EmptyDirVolumeSource{SizeLimit: option("sizeLimit", size.size())}
	case "hostPath":
		volume.HostPath = &kubev1.HostPathVolumeSource{
			Path: option("path", v.need("options.path")),
			Type: option("type", v.conf(v.prefix+"options.type")),
		}
	case "nfs":
		volume.Nfs = &kubev1.NFSVolumeSource{
			Path:   option("path", v.need("options.path")),
			Server: option("server", v.need("options.server")),
		}
	case "persistentVolumeClaim":
		claim := v.need("options.claimName")
		volume.PersistentVolumeClaim = &kubev1.PersistentVolumeClaimVolumeSource{ClaimName: option("claimName", claim)}
		v.validateClaim(claim, size)
	default:
		kinds := []string{"emptyDir", "hostPath", "nfs", "persistentVolumeClaim"}
		v.at.OnKey().Refuse(confVolumeRule, "", "Spark mounts no volume of type %q; write %s", kind, display.Or(kinds))
	}
}

// size returns a setting that must be a Kubernetes quantity, or none if it is not.
func (s setting) size() setting {
	if _, ok := quantity.Parse(strings.TrimSpace(s.text)); s.given && !ok {
		s.at.Refuse(confVolumeRule, quantity.Mend(s.text),
			"%q is not a quantity; a volume's size is written as in Kubernetes, such as 50Gi", s.text)
		return setting{}
	}
	validateUnit(s.at, s.text)
	return s
}

// validateUnit reports a volume's size that Spark takes for one whose unit was forgotten.
func validateUnit(at report.Field, size string) {
	bytes, err := strconv.ParseUint(size, 10, 64)
	if err == nil && bytes < 1024 {
		at.Report(confVolumeRule, "%q is in bytes, and Spark refuses a volume under 1Ki; add a unit such as Gi", size)
	}
}

// asLocalDir returns what the operator passes to Spark of a local directory: one source, and a mount with no options.
func asLocalDir(
	at report.Field, volume *kubev1.Volume, mount *kubev1.VolumeMount,
) (*kubev1.Volume, *kubev1.VolumeMount) {
	passed := &kubev1.Volume{Name: volume.Name}
	switch {
	case volume.EmptyDir != nil:
		passed.EmptyDir = volume.GetEmptyDir()
		validateUnit(at.Child("emptyDir").Child("sizeLimit"), volume.GetEmptyDir().GetSizeLimit())
	case volume.HostPath != nil:
		passed.HostPath = volume.GetHostPath()
	case volume.Nfs != nil:
		passed.Nfs = volume.GetNfs()
	case volume.PersistentVolumeClaim != nil:
		passed.PersistentVolumeClaim = volume.GetPersistentVolumeClaim()
	default:
		at.Report(localDirRule,
			"%q is a local directory, so it must be an emptyDir, hostPath, nfs or persistentVolumeClaim",
			volume.GetName())
	}
	return passed, &kubev1.VolumeMount{Name: mount.Name, MountPath: mount.MountPath, SubPath: mount.SubPath}
}
