package pod

import (
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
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
		Summary: "A variable has a value or one source, and a source names a ConfigMap or Secret and a key that can " +
			"exist.",
		Remedy:  "Keep one of value and valueFrom, and mend the name or key.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, envFrom: [{secretRef: {name: My_Secret}}]}]",
	})
)

func (c *checker) validateEnv(at report.Field, container *kubev1.Container) {
	for i, variable := range container.GetEnv() {
		at := at.Child("env").Index(i)
		if at.Needs(envNameRule, "name", variable.GetName()) {
			validateEnvName(at.Child("name"), variable.GetName())
		}
		if variable.ValueFrom != nil {
			atMostOne(at, envSourceRule, choice{"value", variable.GetValue() != ""}, choice{"valueFrom", true})
			c.validateValueFrom(at.Child("valueFrom"), variable.GetValueFrom())
		}
	}
	for i, source := range container.GetEnvFrom() {
		at := at.Child("envFrom").Index(i)
		validateEnvName(at.Child("prefix"), source.GetPrefix())
		exactlyOne(at, envSourceRule,
			choice{"configMapRef", source.ConfigMapRef != nil},
			choice{"secretRef", source.SecretRef != nil})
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

func (c *checker) validateValueFrom(at report.Field, source *kubev1.EnvVarSource) {
	sources := []choice{
		{"fieldRef", source.FieldRef != nil},
		{"resourceFieldRef", source.ResourceFieldRef != nil},
		{"configMapKeyRef", source.ConfigMapKeyRef != nil},
		{"secretKeyRef", source.SecretKeyRef != nil},
	}
	switch ref := source.GetFileKeyRef(); {
	case ref == nil:
		exactlyOne(at, envSourceRule, sources...)
	case atMostOne(at, envSourceRule, sources...):
		exclude(Gated(at, "fileKeyRef", kubeversion.EnvFiles), envSourceRule, "fileKeyRef", sources)
	default:
		at := at.Child("fileKeyRef")
		dropping := at.OnlyIn(kubeversion.EnvFiles.Not()).OnKey()
		dropping.Report(envSourceRule, "fileKeyRef is dropped, which leaves the variable with no source")
		// Every release refuses a mistake in it, each for its own reason.
		c.validateFileKeyRef(at, ref)
	}
	if ref := source.GetFieldRef(); ref != nil {
		validateEnvFieldRef(at.Child("fieldRef"), ref)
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
	if at.Needs(envSourceRule, "key", key) {
		label.DataKey.Validate(at.Child("key"), envSourceRule, key)
	}
	if key == "." || strings.HasPrefix(key, "..") {
		at.Child("key").Report(envSourceRule,
			`%q cannot be a key; write one that is not "." and has no ".." first`, key)
	}
}

func (c *checker) validateFileKeyRef(at report.Field, ref *kubev1.FileKeySelector) {
	if at.Needs(envSourceRule, "key", ref.GetKey()) {
		validateEnvName(at.Child("key"), ref.GetKey())
	}
	if at.Needs(envSourceRule, "path", ref.GetPath()) {
		validateNoBacksteps(at.Child("path"), envSourceRule, ref.GetPath())
	}
	volume := c.findVolume(at, "volumeName", ref.GetVolumeName())
	if volume != nil && !isEmptyDir(volume) {
		at.Child("volumeName").Report(envSourceRule,
			"volume %q is not an emptyDir, the only kind that variables can be read from", volume.GetName())
	}
}
