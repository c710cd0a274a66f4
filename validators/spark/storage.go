package spark

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/label"
	"github.com/validatord/validatord/validators/report"
)

var (
	droppedMountRule = report.Declare(report.Rule{
		ID:      "spark.mount.dropped",
		Summary: "Each of a role's volumeMounts names one of the application's volumes. The operator drops any other without a word.",
		Remedy:  "Add the volume to volumes, or mend the name.",
		Example: "# SparkApplication\nspec: {driver: {volumeMounts: [{name: scrach, mountPath: /scratch}]}}",
	})
	localDirRule = report.Declare(report.Rule{
		ID: "spark.local-dir", Stage: report.Launch,
		Summary: "A volume named spark-local-dir-* is an emptyDir, hostPath, nfs or persistentVolumeClaim, since Spark mounts it itself.",
		Remedy:  "Use one of those sources, or another name.",
		Example: "# SparkApplication\nspec: {volumes: [{name: spark-local-dir-1, secret: {secretName: a}}], executor: {volumeMounts: [{name: spark-local-dir-1, mountPath: /a}]}}",
	})
)

const localDirPrefix = "spark-local-dir-"

// storage gathers a pod's volumes, and the mounts of Spark's container.
type storage struct {
	*role
	volumes list[*kubev1.Volume]
	mounts  list[*kubev1.VolumeMount]
}

func (s *storage) addAll() {
	app := s.application
	s.addFromConf()
	if app.spec.HadoopConfigMap != nil {
		s.addConfigMap("hadoop-configmap-volume", typed(app.at, "hadoopConfigMap", app.spec.HadoopConfigMap), "/etc/hadoop/conf", app.at.Child("hadoopConfigMap"))
	}
	if app.spec.SparkConfigMap != nil {
		s.addConfigMap("spark-configmap-volume", typed(app.at, "sparkConfigMap", app.spec.SparkConfigMap), "/etc/spark/conf", app.at.Child("sparkConfigMap"))
	}
	// Spark takes secrets as properties, so the last of one name wins.
	last := map[string]int{}
	for i, secret := range s.spec.GetSecrets() {
		last[secret.GetName()] = i
	}
	for i, secret := range s.spec.GetSecrets() {
		if at := s.at.Child("secrets").Index(i); last[secret.GetName()] == i {
			s.addNamedAfter(secret.GetName()+"-volume", at.Child("name"), secret.GetPath(), at.Child("path"))
		}
	}
	for i, configMap := range s.spec.GetConfigMaps() {
		at := s.at.Child("configMaps").Index(i)
		s.addNamedAfter(configMapVolume(configMap.GetName()), at.Child("name"), configMap.GetPath(), at.Child("path"))
	}
	s.addMounted()
	s.addSparksOwn()
}

// addFromConf adds the volumes of spark.kubernetes.ROLE.volumes.TYPE.NAME.mount.path.
func (s *storage) addFromConf() {
	for rest, path := range s.confUnder(s.keys.volume) {
		if rest, isPath := strings.CutSuffix(rest, ".mount.path"); isPath {
			_, name, _ := strings.Cut(rest, ".")
			s.addNamedAfter(name, path.at, path.text, path.at)
		}
	}
}

func (s *storage) addConfigMap(name string, configMap setting, path string, pathAt report.Field) {
	s.volumes.put(&kubev1.Volume{Name: &name, ConfigMap: &kubev1.ConfigMapVolumeSource{Name: &configMap.text}}).MadeFrom(configMap.at)
	s.mounts.put(&kubev1.VolumeMount{Name: &name, MountPath: &path}).MadeFrom(pathAt)
}

// addNamedAfter adds and mounts a volume whose name is made from the field at nameAt.
func (s *storage) addNamedAfter(name string, nameAt report.Field, path string, pathAt report.Field) {
	if fault := label.DNSLabel.Fault(name); fault != "" {
		nameAt.In(report.Launch).Report(derivedNameRule, "the volume that is named after this, %q, %s", name, fault)
		return
	}
	s.volumes.put(&kubev1.Volume{Name: &name}).MadeFrom(nameAt)
	s.mounts.put(&kubev1.VolumeMount{Name: &name, MountPath: &path}).MadeFrom(pathAt)
}

// configMapVolume names a ConfigMap's volume as the operator does, with a hash where the plain name would not do.
func configMapVolume(name string) string {
	const suffix = "-vol"
	if len(name+suffix) <= label.DNSLabel.Max && !strings.Contains(name, ".") {
		return name + suffix
	}
	sum := sha256.Sum256([]byte(name))
	hashed := "-" + hex.EncodeToString(sum[:4]) + suffix
	start := name[:min(len(name), label.DNSLabel.Max-len(hashed))]
	return strings.TrimRight(strings.ReplaceAll(start, ".", "-"), "-") + hashed
}

// addMounted adds those of the application's volumes that the role mounts.
func (s *storage) addMounted() {
	if len(s.spec.GetVolumeMounts()) == 0 {
		return
	}
	volumes, volumesAt := s.application.spec.GetVolumes(), s.application.at.Child("volumes")
	places, added := make(map[string]int, len(volumes)), map[string]bool{}
	for i, volume := range volumes {
		places[volume.GetName()] = i
	}
	for i, mount := range s.spec.GetVolumeMounts() {
		at, name := s.at.Child("volumeMounts").Index(i), mount.GetName()
		place, found := places[name]
		if !found {
			s.reportMissing(at.Child("name"), name, places)
			continue
		}
		volume := volumes[place]
		if strings.HasPrefix(name, localDirPrefix) && volume.EmptyDir == nil && volume.HostPath == nil && volume.Nfs == nil && volume.PersistentVolumeClaim == nil {
			volumesAt.Index(place).Report(localDirRule, "%q is a local directory, so it must be an emptyDir, hostPath, nfs or persistentVolumeClaim", name)
		}
		if !added[name] {
			added[name] = true
			s.volumes.add(volume, volumesAt.Index(place))
		}
		s.mounts.add(mount, at)
	}
}

func (s *storage) reportMissing(at report.Field, name string, known map[string]int) {
	if !s.application.at.Child("volumes").Intact() {
		return
	}
	meant := report.NearestKey(at, name, known)
	if strings.HasPrefix(name, localDirPrefix) {
		at.Suggest(localDirRule, meant, "the application has no volume %q; add it, or mend the name", name)
	} else {
		at.Suggest(droppedMountRule, meant, "the application has no volume %q, so the operator drops this mount", name)
	}
}

var ownVolumes = map[string][]*kubev1.Volume{
	driver:   {{Name: new(localDirPrefix + "1")}, {Name: new("spark-conf-volume-driver")}},
	executor: {{Name: new(localDirPrefix + "1")}, {Name: new("spark-conf-volume-exec")}},
}

// addSparksOwn adds the volumes that Spark makes, which other containers may mount.
func (s *storage) addSparksOwn() {
	for _, own := range ownVolumes[s.name] {
		if !slices.ContainsFunc(s.volumes.items, func(v *kubev1.Volume) bool { return v.GetName() == own.GetName() }) {
			s.volumes.items = append(s.volumes.items, own)
		}
	}
}
