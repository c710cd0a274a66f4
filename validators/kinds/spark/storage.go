package spark

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	droppedMountRule = report.Declare(report.Rule{
		ID: "spark.mount.dropped",
		Summary: "Each of a role's volumeMounts names one of the application's volumes. " +
			"The operator drops any other without a word.",
		Remedy:  "Add the volume to volumes, or mend the name.",
		Example: "# SparkApplication\nspec: {driver: {volumeMounts: [{name: scrach, mountPath: /scratch}]}}",
	})
	ownVolumeRule = report.Declare(report.Rule{
		ID: "spark.own-volume", Stage: report.Launch,
		Summary: "No volume or mount collides with Spark's own, such as its configuration at /opt/spark/conf.",
		Remedy:  "Rename your volume, or mount it elsewhere. Put Spark's properties in sparkConf.",
		Example: "# SparkApplication\nspec: {driver: {configMaps: [{name: logging, path: /opt/spark/conf}]}}",
	})
)

// storage gathers a pod's volumes, and the mounts of Spark's container.
type storage struct {
	*role
	volumes list[*kubev1.Volume]
	mounts  list[*kubev1.VolumeMount]
}

func (s *storage) addAll() {
	localDirs := s.localDirs()
	s.addFromConf(localDirs)
	app := s.application
	s.addConfigMap("hadoop-configmap-volume", typed(app.at, "hadoopConfigMap", app.spec.HadoopConfigMap), hadoopPath)
	s.addConfigMap("spark-configmap-volume", typed(app.at, "sparkConfigMap", app.spec.SparkConfigMap), configMapPath)
	s.addSecrets()
	for i, configMap := range s.spec.GetConfigMaps() {
		at := s.at.Child("configMaps").Index(i)
		s.addNamedAfter(configMapVolume(configMap.GetName()), at.Child("name"), configMap.GetPath(), at.Child("path"))
	}
	s.addMounted(localDirs)
	s.addLocalDirs()
}

func (s *storage) addSecrets() {
	// Spark takes secrets as properties, so the last of one name wins.
	last := map[string]int{}
	for i, secret := range s.spec.GetSecrets() {
		last[secret.GetName()] = i
	}
	for name, path := range s.confUnder(s.keys.secret) {
		if _, overridden := last[name]; !overridden {
			s.addNamedAfter(name+"-volume", path.at, s.asRead(path.text), path.at)
		}
	}
	for i, secret := range s.spec.GetSecrets() {
		if last[secret.GetName()] == i {
			at := s.at.Child("secrets").Index(i)
			s.addNamedAfter(secret.GetName()+"-volume", at.Child("name"), s.asRead(secret.GetPath()), at.Child("path"))
		}
	}
}

// localDirs returns the index of the role's last mount of each local directory. They too go as properties.
func (s *storage) localDirs() map[string]int {
	var last map[string]int
	for i, mount := range s.spec.GetVolumeMounts() {
		if !isLocalDir(mount) {
			continue
		}
		if last == nil {
			last = map[string]int{}
		}
		last[mount.GetName()] = i
	}
	return last
}

func (s *storage) addConfigMap(name string, configMap setting, path string) {
	if !configMap.given {
		return
	}
	source := &kubev1.ConfigMapVolumeSource{Name: new(configMap.text)}
	s.volumes.put(&kubev1.Volume{Name: new(name), ConfigMap: source}).MadeFrom(configMap.at)
	s.mounts.put(&kubev1.VolumeMount{Name: new(name), MountPath: new(path)}).MadeFrom(configMap.at)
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
func (s *storage) addMounted(localDirs map[string]int) {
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
		if last, isLocal := localDirs[name]; isLocal {
			if i != last {
				continue
			}
			volume, mount = asLocalDir(volumesAt.Index(place), volume, mount)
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

// The volumes that Spark makes for itself.
var (
	driverConfVolume   = &kubev1.Volume{Name: new("spark-conf-volume-driver")}
	executorConfVolume = &kubev1.Volume{Name: new("spark-conf-volume-exec")}
	templateVolume     = &kubev1.Volume{Name: new("pod-template-volume")}
	usualLocalDir      = &kubev1.Volume{Name: new(localDirPrefix + "1")}
)

const (
	confPath      = "/opt/spark/conf"
	templatePath  = "/opt/spark/pod-template"
	configMapPath = "/etc/spark/conf"
	hadoopPath    = "/etc/hadoop/conf"
	// maxLocalDirs keeps a row of commas from becoming a million volumes. The rest count as one directory.
	maxLocalDirs = 1000
)

func isLocalDir(mount *kubev1.VolumeMount) bool {
	return strings.HasPrefix(mount.GetName(), localDirPrefix)
}

// addLocalDirs adds a volume for each path in spark.local.dir, unless the user has mounted a local directory.
func (s *storage) addLocalDirs() {
	paths := s.conf("spark.local.dir")
	if !paths.given || slices.ContainsFunc(s.mounts.items, isLocalDir) {
		return
	}
	for i, path := range strings.SplitN(strings.TrimRight(s.asRead(paths.text), ","), ",", maxLocalDirs) {
		s.addNamedAfter(localDirPrefix+strconv.Itoa(i+1), paths.at, path, paths.at)
	}
}

// addSparksVolumes adds the volumes that Spark makes for itself, which other containers may mount too.
func (r *role) addSparksVolumes(draft *pod.Draft) {
	if !slices.ContainsFunc(draft.Spec.GetContainers()[0].GetVolumeMounts(), isLocalDir) {
		// Its path is random, so no mount can collide with it.
		draft.AddVolume(usualLocalDir)
	}
	switch {
	case r.name == driver:
		draft.AddVolume(driverConfVolume)
		draft.ReservePath(0, confPath)
		draft.AddVolume(templateVolume)
		draft.ReservePath(0, templatePath)
	case !r.conf("spark.kubernetes.executor.disableConfigMap").isTrue():
		draft.AddVolume(executorConfVolume)
		draft.ReservePath(0, confPath)
	}
}
