package pod

import (
	"strconv"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/report"
)

var fileRule = report.Declare(report.Rule{
	ID: "pod.volume.file", Stage: report.Launch,
	Summary: "A file made from a Secret, a ConfigMap or the downward API has a relative path of its own, and a mode of at most 0777.",
	Remedy:  "Write a mode in YAML with a leading 0, or in decimal: 0644 is 420.",
	Example: "# PodSpec\nvolumes: [{name: keys, secret: {secretName: keys, defaultMode: 644}}]",
})

const (
	maxMode         = 0o777
	minTokenSeconds = 600
	maxTokenSeconds = 1 << 32
)

func validateMode(at report.Field, mode int32) {
	if mode >= 0 && mode <= maxMode {
		return
	}
	meant := ""
	if octal, err := strconv.ParseUint(strconv.Itoa(int(mode)), 8, 9); err == nil {
		meant = strconv.FormatUint(octal, 10)
	}
	at.Suggest(fileRule, meant, "%d is read as decimal, and is not a mode; write 0 to 511, or octal with a leading 0", mode)
}

// validateFilePath checks a file's path. taken, if not nil, holds the other paths of a projected volume.
func validateFilePath(at report.Field, path string, taken map[string]bool) {
	switch {
	case !at.Needs(fileRule, "path", path) || !validateRelativePath(at.Child("path"), fileRule, path):
	case strings.HasPrefix(path, ".."):
		at.Child("path").Report(fileRule, "%q starts with \"..\", which the kubelet keeps for itself; rename it", path)
	case taken != nil:
		once(at.Child("path"), fileRule, taken, path)
	}
}

func validateKeyFiles(at report.Field, files []*kubev1.KeyToPath, taken map[string]bool) {
	for i, file := range files {
		at := at.Child("items").Index(i)
		at.Needs(fileRule, "key", file.GetKey())
		validateFilePath(at, file.GetPath(), taken)
		validateMode(at.Child("mode"), file.GetMode())
	}
}

func validateDownwardFiles(at report.Field, files []*kubev1.DownwardAPIVolumeFile, taken map[string]bool) {
	for i, file := range files {
		at := at.Child("items").Index(i)
		validateFilePath(at, file.GetPath(), taken)
		validateMode(at.Child("mode"), file.GetMode())
		exactlyOne(at, downwardRule, choice{"fieldRef", file.FieldRef != nil}, choice{"resourceFieldRef", file.ResourceFieldRef != nil})
		if file.FieldRef != nil {
			validateFieldRef(at.Child("fieldRef"), file.GetFieldRef(), fileFieldPaths)
		} else if ref := file.GetResourceFieldRef(); ref != nil {
			at.Child("resourceFieldRef").Needs(downwardRule, "containerName", ref.GetContainerName())
			validateResourceRef(at.Child("resourceFieldRef"), ref)
		}
	}
}

// validateProjected passes over trust bundles and pod certificates, which Kubernetes 1.34 drops by default.
func validateProjected(at report.Field, projected *kubev1.ProjectedVolumeSource) {
	validateMode(at.Child("defaultMode"), projected.GetDefaultMode())
	taken := map[string]bool{}
	for i, source := range projected.GetSources() {
		at := at.Child("sources").Index(i)
		atMostOne(at, sourceRule, choice{"secret", source.Secret != nil}, choice{"configMap", source.ConfigMap != nil},
			choice{"downwardAPI", source.DownwardApi != nil}, choice{"serviceAccountToken", source.ServiceAccountToken != nil})
		if secret := source.GetSecret(); secret != nil {
			at.Child("secret").Needs(sourceRule, "name", secret.GetName())
			validateKeyFiles(at.Child("secret"), secret.GetItems(), taken)
		}
		if configMap := source.GetConfigMap(); configMap != nil {
			at.Child("configMap").Needs(sourceRule, "name", configMap.GetName())
			validateKeyFiles(at.Child("configMap"), configMap.GetItems(), taken)
		}
		validateDownwardFiles(at.Child("downwardAPI"), source.GetDownwardApi().GetItems(), taken)
		if token := source.GetServiceAccountToken(); token != nil {
			at := at.Child("serviceAccountToken")
			validateFilePath(at, token.GetPath(), nil)
			if token.ExpirationSeconds != nil {
				at.Child("expirationSeconds").Within(sourceRule, token.GetExpirationSeconds(), minTokenSeconds, maxTokenSeconds)
			}
		}
	}
}
