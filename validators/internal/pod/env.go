package pod

import (
	"slices"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	envNameRule = report.Declare(report.Rule{
		ID: "pod.env.name", Stage: report.Launch,
		Summary: "A variable's name, or a prefix for names, is printable ASCII with no '='.",
		Remedy:  "Put the name under name, and the value under value.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, env: [{name: DEBUG=1}]}]",
	})
	envSourceRule = report.Declare(report.Rule{
		ID: "pod.env.source", Stage: report.Launch,
		Summary: "A variable has a value or one source, and a source names a ConfigMap or Secret and a key that can exist.",
		Remedy:  "Keep one of value and valueFrom, and mend the name or key.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, envFrom: [{secretRef: {name: My_Secret}}]}]",
	})
	downwardRule = report.Declare(report.Rule{
		ID: "pod.downward-api", Stage: report.Launch,
		Summary: "A fieldRef or resourceFieldRef names something that the downward API offers in that place.",
		Remedy:  "Write one of the paths that the message lists. One label is metadata.labels['key'].",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, env: [{name: IP, valueFrom: {fieldRef: {fieldPath: status.podIp}}}]}]",
	})
)

var (
	envFieldPaths = []string{
		"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
		"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs",
	}
	fileFieldPaths = []string{"metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations"}
	resourceFields = []string{
		"limits.cpu", "limits.memory", "limits.ephemeral-storage", "requests.cpu", "requests.memory", "requests.ephemeral-storage",
	}
	byteDivisors = []string{"1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"}
)

func validateEnv(at report.Field, container *kubev1.Container) {
	for i, variable := range container.GetEnv() {
		at := at.Child("env").Index(i)
		if at.Needs(envNameRule, "name", variable.GetName()) {
			validateEnvName(at.Child("name"), variable.GetName())
		}
		if variable.ValueFrom != nil {
			atMostOne(at, envSourceRule, choice{"value", variable.GetValue() != ""}, choice{"valueFrom", true})
			validateValueFrom(at.Child("valueFrom"), variable.GetValueFrom())
		}
	}
	for i, source := range container.GetEnvFrom() {
		at := at.Child("envFrom").Index(i)
		validateEnvName(at.Child("prefix"), source.GetPrefix())
		exactlyOne(at, envSourceRule, choice{"configMapRef", source.ConfigMapRef != nil}, choice{"secretRef", source.SecretRef != nil})
		if source.ConfigMapRef != nil {
			validateSourceName(at.Child("configMapRef"), source.GetConfigMapRef().GetName())
		}
		if source.SecretRef != nil {
			validateSourceName(at.Child("secretRef"), source.GetSecretRef().GetName())
		}
	}
}

func validateEnvName(at report.Field, name string) {
	if strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' || r == '=' }) {
		at.Report(envNameRule, "%q cannot name a variable; use printable ASCII with no '='", name)
	}
}

func validateSourceName(at report.Field, name string) {
	if !at.Needs(envSourceRule, "name", name) {
		return
	}
	if fault := meta.PrefixFault(name); fault != "" {
		at.Child("name").Suggest(envSourceRule, label.Subdomain.Mend(name), "%q %s", name, fault)
	}
}

func validateValueFrom(at report.Field, source *kubev1.EnvVarSource) {
	sources := []choice{
		{"fieldRef", source.FieldRef != nil},
		{"resourceFieldRef", source.ResourceFieldRef != nil},
		{"configMapKeyRef", source.ConfigMapKeyRef != nil},
		{"secretKeyRef", source.SecretKeyRef != nil},
	}
	if source.FileKeyRef != nil && !slices.ContainsFunc(sources, func(c choice) bool { return c.set }) {
		at.Child("fileKeyRef").Report(envSourceRule, "Kubernetes 1.34 drops fileKeyRef unless its EnvFiles gate is on, which leaves no source")
		return
	}
	exactlyOne(at, envSourceRule, sources...)
	if ref := source.GetFieldRef(); ref != nil {
		validateFieldRef(at.Child("fieldRef"), ref, envFieldPaths)
	}
	if ref := source.GetResourceFieldRef(); ref != nil {
		validateResourceRef(at.Child("resourceFieldRef"), ref)
	}
	if ref := source.GetConfigMapKeyRef(); ref != nil {
		validateKeyRef(at.Child("configMapKeyRef"), ref.GetName(), ref.GetKey())
	}
	if ref := source.GetSecretKeyRef(); ref != nil {
		validateKeyRef(at.Child("secretKeyRef"), ref.GetName(), ref.GetKey())
	}
}

func validateKeyRef(at report.Field, name, key string) {
	if at.Needs(envSourceRule, "name", name) {
		label.Subdomain.Validate(at.Child("name"), envSourceRule, name)
	}
	if at.Needs(envSourceRule, "key", key) && label.DataKey.Validate(at.Child("key"), envSourceRule, key) &&
		(key == "." || strings.HasPrefix(key, "..")) {
		at.Child("key").Report(envSourceRule, "%q cannot be a key; write one that is not \".\" and does not start with \"..\"", key)
	}
}

func validateFieldRef(at report.Field, ref *kubev1.ObjectFieldSelector, allowed []string) {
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
	isHugePages := strings.HasPrefix(name, "limits."+hugePagesPrefix) || strings.HasPrefix(name, "requests."+hugePagesPrefix)
	if !isHugePages && !at.Child("resource").OneOf(downwardRule, name, resourceFields...) {
		return
	}
	switch divisor, _ := quantity.Parse(ref.GetDivisor()); {
	case divisor.IsZero():
	case !isHugePages && strings.HasSuffix(name, ".cpu"):
		at.Child("divisor").OneOf(downwardRule, quantity.Text(divisor), "1", "1m")
	default:
		at.Child("divisor").OneOf(downwardRule, quantity.Text(divisor), byteDivisors...)
	}
}
