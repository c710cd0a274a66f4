package pod

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/report"
)

var annotationRule = report.Declare(report.Rule{
	ID: "pod.annotation", Stage: report.Launch,
	Summary: "The annotations that Kubernetes itself reads in a pod have values that it takes.",
	Remedy:  "Mend the value, or use the field that replaced the annotation.",
	Example: "# SparkApplication\nspec: {executor: {annotations: {controller.kubernetes.io/pod-deletion-cost: low}}}",
})

const (
	deletionCostKey   = "controller.kubernetes.io/pod-deletion-cost"
	mirrorKey         = "kubernetes.io/config.mirror"
	tolerationsKey    = "scheduler.alpha.kubernetes.io/tolerations"
	podSeccompKey     = "seccomp.security.alpha.kubernetes.io/pod"
	seccompKeyPrefix  = "container.seccomp.security.alpha.kubernetes.io/"
	appArmorKeyPrefix = "container.apparmor.security.beta.kubernetes.io/"
)

func (c *checker) validateAnnotations() {
	if len(c.Annotations) == 0 {
		return
	}
	containers := map[string]*kubev1.Container{}
	for _, container := range c.containers() {
		containers[container.GetName()] = container
	}
	for key, value := range c.Annotations {
		at := c.root.Child("metadata").Child("annotations").Key(key)
		if name, ok := strings.CutPrefix(key, appArmorKeyPrefix); ok {
			c.validateAppArmorAnnotation(at, name, value, containers[name])
		} else if name, ok := strings.CutPrefix(key, seccompKeyPrefix); ok {
			validateSeccompAnnotation(at, value, containers[name].GetSecurityContext().GetSeccompProfile())
		}
		switch key {
		case podSeccompKey:
			validateSeccompAnnotation(at, value, c.Spec.GetSecurityContext().GetSeccompProfile())
		case deletionCostKey:
			if _, err := strconv.ParseInt(value, 10, 32); err != nil || value[0] == '+' || value[0] == '0' && value != "0" {
				at.Report(annotationRule, "%q is not a cost; write a whole number that fits 32 bits", value)
			}
		case mirrorKey:
			if c.Spec.GetNodeName() == "" {
				at.OnKey().Report(annotationRule, "only a kubelet's mirror pods have this annotation; remove it")
			}
		case tolerationsKey:
			validateTolerationsAnnotation(at, value)
		}
	}
}

func validateTolerationsAnnotation(at report.Field, value string) {
	var tolerations []struct {
		Key, Operator, Value, Effect *string
		TolerationSeconds            *int64
	}
	if err := json.Unmarshal([]byte(cmp.Or(value, "[]")), &tolerations); err != nil {
		at.Report(annotationRule, "%q is not a JSON list of tolerations; use the field tolerations", value)
	}
	for _, t := range tolerations {
		item := at.Derived()
		item.MadeFrom(at)
		validateToleration(item, &kubev1.Toleration{Key: t.Key, Operator: t.Operator, Value: t.Value, Effect: t.Effect, TolerationSeconds: t.TolerationSeconds})
	}
}

// profileOf turns an annotation's value into a profile's type and local name. The type is "" if there is none.
func profileOf(annotation string) (kind, local string) {
	if local, ok := strings.CutPrefix(annotation, "localhost/"); ok {
		return localhost, local
	}
	return map[string]string{"runtime/default": "RuntimeDefault", "unconfined": "Unconfined"}[annotation], ""
}

const profileWords = "runtime/default, unconfined or localhost/NAME"

func validateSeccompAnnotation(at report.Field, value string, field *kubev1.SeccompProfile) {
	if value == "docker/default" {
		value = "runtime/default"
	}
	switch kind, local := profileOf(value); {
	case kind == "":
		at.Report(profileRule, "%q is not a profile; write %s", value, profileWords)
	case validateRelativePath(at, profileRule, local) && field != nil && (field.GetType() != kind || field.GetLocalhostProfile() != local):
		at.Report(profileRule, "%q differs from the seccompProfile field; remove the annotation", value)
	}
}

func (c *checker) validateAppArmorAnnotation(at report.Field, name, value string, container *kubev1.Container) {
	kind, local := profileOf(value)
	field := container.GetSecurityContext().GetAppArmorProfile()
	// A valid annotation is copied to a container that has no profile, and so overrides the pod's.
	if field == nil && (kind == "" || kind == localhost && !isAppArmorName(local)) {
		field = c.Spec.GetSecurityContext().GetAppArmorProfile()
	}
	switch {
	case container == nil:
		at.OnKey().Report(profileRule, "the pod has no container %q; mend the key", name)
	case kind == "" && value != "":
		at.Report(profileRule, "%q is not a profile; write %s", value, profileWords)
	case field != nil && (field.GetType() != kind || field.GetLocalhostProfile() != local):
		at.Report(profileRule, "%q differs from the appArmorProfile field; remove the annotation", value)
	}
}
