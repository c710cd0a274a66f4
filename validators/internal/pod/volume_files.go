package pod

import (
	"strconv"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/report"
)

var fileRule = report.Declare(report.Rule{
	ID: "pod.volume.file", Stage: report.Launch,
	Summary: "A file made from a Secret, a ConfigMap or the downward API has a relative path of its own, and a mode " +
		"of at most 0777.",
	Remedy:  "Write a mode in YAML with a leading 0, or in decimal: 0644 is 420.",
	Example: "# PodSpec\nvolumes: [{name: keys, secret: {secretName: keys, defaultMode: 644}}]",
})

const (
	maxMode         = 0o777
	minTokenSeconds = 600
	maxTokenSeconds = 1 << 32
)

func validateFileDefaults(at report.Field, mode int32, user *int64) {
	validateMode(at.Child("defaultMode"), mode)
	warnIfSet(at, choice{"defaultUser", user != nil})
}

func validateMode(at report.Field, mode int32) {
	if mode >= 0 && mode <= maxMode {
		return
	}
	meant := ""
	if octal, err := strconv.ParseUint(strconv.Itoa(int(mode)), 8, 9); err == nil {
		meant = strconv.FormatUint(octal, 10)
	}
	at.Suggest(fileRule, meant,
		"%d is read as decimal, and is not a mode; write 0 to 511, or octal with a leading 0", mode)
}

// validateFilePath checks a file's path. paths, if not nil, holds the others of a projected volume.
func validateFilePath(at report.Field, path string, paths taken) {
	switch {
	case path == "":
		at.Report(fileRule, "path is needed, and cannot be empty")
	case !validateRelativePath(at, fileRule, path):
	case strings.HasPrefix(path, ".."):
		at.Report(fileRule, "%q starts with \"..\", which the kubelet keeps for itself; rename it", path)
	case paths != nil:
		paths.add(at, fileRule, path)
	}
}

func validateKeyFiles(at report.Field, files []*kubev1.KeyToPath, paths taken) {
	for i, file := range files {
		at := at.Child("items").Index(i)
		at.Needs(fileRule, "key", file.GetKey())
		validateFilePath(at.Child("path"), file.GetPath(), paths)
		validateMode(at.Child("mode"), file.GetMode())
		warnIfSet(at, choice{"user", file.User != nil})
	}
}

func validateDownwardFiles(at report.Field, files []*kubev1.DownwardAPIVolumeFile, paths taken) {
	for i, file := range files {
		at := at.Child("items").Index(i)
		validateFilePath(at.Child("path"), file.GetPath(), paths)
		validateMode(at.Child("mode"), file.GetMode())
		warnIfSet(at, choice{"user", file.User != nil})
		exactlyOne(at, downwardRule,
			choice{"fieldRef", file.FieldRef != nil},
			choice{"resourceFieldRef", file.ResourceFieldRef != nil})
		if file.FieldRef != nil {
			validateFileFieldRef(at.Child("fieldRef"), file.GetFieldRef())
		} else if ref := file.GetResourceFieldRef(); ref != nil {
			at.Child("resourceFieldRef").Needs(downwardRule, "containerName", ref.GetContainerName())
			validateResourceRef(at.Child("resourceFieldRef"), ref)
		}
	}
}

func validateProjected(at report.Field, projected *kubev1.ProjectedVolumeSource) {
	validateFileDefaults(at, projected.GetDefaultMode(), projected.DefaultUser)
	paths := taken{}
	for i, source := range projected.GetSources() {
		validateProjection(at.Child("sources").Index(i), source, paths)
	}
}

func validateProjection(at report.Field, source *kubev1.VolumeProjection, paths taken) {
	others := []choice{
		{"secret", source.Secret != nil},
		{"configMap", source.ConfigMap != nil},
		{"downwardAPI", source.DownwardApi != nil},
		{"serviceAccountToken", source.ServiceAccountToken != nil},
	}
	atMostOne(at, sourceRule, others...)
	if secret := source.GetSecret(); secret != nil {
		at.Child("secret").Needs(sourceRule, "name", secret.GetName())
		validateKeyFiles(at.Child("secret"), secret.GetItems(), paths)
	}
	if configMap := source.GetConfigMap(); configMap != nil {
		at.Child("configMap").Needs(sourceRule, "name", configMap.GetName())
		validateKeyFiles(at.Child("configMap"), configMap.GetItems(), paths)
	}
	validateDownwardFiles(at.Child("downwardAPI"), source.GetDownwardApi().GetItems(), paths)
	if token := source.GetServiceAccountToken(); token != nil {
		validateToken(at.Child("serviceAccountToken"), token)
	}
	if bundle := source.GetClusterTrustBundle(); bundle != nil {
		at := Gated(at, "clusterTrustBundle", kubeversion.TrustBundles)
		exclude(at, sourceRule, "clusterTrustBundle", others)
		validateTrustBundle(at, bundle, paths)
		others = append(others, choice{"clusterTrustBundle", true})
	}
	if certificate := source.GetPodCertificate(); certificate != nil {
		at := Gated(at, "podCertificate", kubeversion.PodCertificates)
		exclude(at, sourceRule, "podCertificate", others)
		validateCertificate(at, certificate, paths)
	}
}

func validateToken(at report.Field, token *kubev1.ServiceAccountTokenProjection) {
	validateFilePath(at.Child("path"), token.GetPath(), nil)
	if token.ExpirationSeconds != nil {
		at.Child("expirationSeconds").Within(sourceRule, token.GetExpirationSeconds(), minTokenSeconds, maxTokenSeconds)
	}
	warnIfSet(at, choice{"user", token.User != nil})
}
