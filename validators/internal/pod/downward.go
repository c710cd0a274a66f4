package pod

import (
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

var downwardRule = report.Declare(report.Rule{
	ID: "pod.downward-api", Stage: report.Launch,
	Summary: "A fieldRef or resourceFieldRef names something that the downward API offers in that place.",
	Remedy:  "Write one of the paths that the message lists. One label is metadata.labels['key'].",
	Example: "# PodSpec\n" +
		"containers: [{name: app, image: app, env: [{name: IP, valueFrom: {fieldRef: {fieldPath: status.podIp}}}]}]",
})

func validateEnvFieldRef(at report.Field, ref *kubev1.ObjectFieldSelector) {
	validateFieldRef(at, ref, "metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName",
		"spec.serviceAccountName", "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs")
}

func validateFileFieldRef(at report.Field, ref *kubev1.ObjectFieldSelector) {
	validateFieldRef(at, ref,
		"metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations")
}

func validateFieldRef(at report.Field, ref *kubev1.ObjectFieldSelector, allowed ...string) {
	if version := ref.GetApiVersion(); version != "" {
		at.Child("apiVersion").OneOf(downwardRule, version, "v1")
	}
	at = at.Child("fieldPath")
	path := ref.GetFieldPath()
	if path == "spec.host" {
		path = "spec.nodeName"
	}
	unclosed, closed := strings.CutSuffix(path, "']")
	switch base, key, subscripted := strings.Cut(unclosed, "['"); {
	case closed && subscripted && base == "metadata.labels":
		label.ValidateKey(at, key)
	case closed && subscripted && base == "metadata.annotations":
		label.ValidateKey(at, strings.ToLower(key))
	default:
		at.OneOf(downwardRule, path, allowed...)
	}
}

func validateResourceRef(at report.Field, ref *kubev1.ResourceFieldSelector) {
	name := ref.GetResource()
	section, resource, _ := strings.Cut(name, ".")
	known := (section == "limits" || section == "requests") && IsHugePages(resource)
	known = known || at.Child("resource").OneOf(downwardRule, name, "limits.cpu", "limits.memory",
		"limits.ephemeral-storage", "requests.cpu", "requests.memory", "requests.ephemeral-storage")
	switch divisor, _ := quantity.Parse(ref.GetDivisor()); {
	case !known || divisor.IsZero():
	case resource == CPU:
		at.Child("divisor").OneOf(downwardRule, quantity.Text(divisor), "1", "1m")
	default:
		at.Child("divisor").OneOf(downwardRule, quantity.Text(divisor),
			"1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei")
	}
}
