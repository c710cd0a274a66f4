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
	at := c.root.Child("metadata").Child("annotations")
	for key, value := range c.Annotations {
		_, name, _ := strings.Cut(key, "/")
		switch {
		case strings.HasPrefix(key, appArmorKeyPrefix):
			c.validateAppArmorAnnotation(at.Key(key), name, value, containers[name])
		case strings.HasPrefix(key, seccompKeyPrefix):
			validateSeccompAnnotation(at.Key(key), value, containers[name].GetSecurityContext().GetSeccompProfile())
		case key == podSeccompKey:
			validateSeccompAnnotation(at.Key(key), value, c.Spec.GetSecurityContext().GetSeccompProfile())
		case key == deletionCostKey && !isCost(value):
			at.Key(key).Report(annotationRule, "%q is not a cost; write a whole number that fits 32 bits", value)
		case key == mirrorKey && c.Spec.GetNodeName() == "":
			at.Key(key).OnKey().Report(annotationRule, "only a kubelet's mirror pods have this annotation; remove it")
		case key == tolerationsKey:
			validateTolerationsAnnotation(at.Key(key), value)
		}
	}
}

// IsFixedAnnotation reports whether an annotation of a stored pod cannot be added, changed or removed.
func IsFixedAnnotation(key string) bool {
	return key == mirrorKey || strings.HasPrefix(key, appArmorKeyPrefix)
}

func isCost(text string) bool {
	_, err := strconv.ParseInt(text, 10, 32)
	return err == nil && (text == "0" || text[0] != '+' && text[0] != '0')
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
		validateToleration(item, &kubev1.Toleration{
			Key: t.Key, Operator: t.Operator, Value: t.Value, Effect: t.Effect, TolerationSeconds: t.TolerationSeconds,
		})
	}
}

// profile is a seccomp or an AppArmor profile. Its kind is empty if there is none.
type profile struct{ kind, local string }

func profileOf(annotation string) profile {
	switch local, isLocal := strings.CutPrefix(annotation, "localhost/"); {
	case isLocal:
		return profile{localhost, local}
	case annotation == "runtime/default":
		return profile{kind: "RuntimeDefault"}
	case annotation == "unconfined":
		return profile{kind: "Unconfined"}
	}
	return profile{}
}

const profileWords = "runtime/default, unconfined or localhost/NAME"

func validateSeccompAnnotation(at report.Field, value string, field *kubev1.SeccompProfile) {
	annotated := profileOf(value)
	if value == "docker/default" {
		annotated = profileOf("runtime/default")
	}
	if annotated.kind == "" {
		at.Report(profileRule, "%q is not a profile; write %s", value, profileWords)
		return
	}
	valid := validateRelativePath(at, profileRule, annotated.local)
	if valid && field != nil && annotated != (profile{field.GetType(), field.GetLocalhostProfile()}) {
		at.Report(profileRule, "%q differs from the seccompProfile field; remove the annotation", value)
	}
}

func (c *checker) validateAppArmorAnnotation(at report.Field, name, value string, container *kubev1.Container) {
	annotated := profileOf(value)
	field := container.GetSecurityContext().GetAppArmorProfile()
	// In a pod, a valid annotation is copied to a container that has no profile, and so overrides the pod's.
	isValid := annotated.kind != "" && (annotated.kind != localhost || isAppArmorName(annotated.local))
	if field == nil && (c.isTemplate || !isValid) {
		field = c.Spec.GetSecurityContext().GetAppArmorProfile()
	}
	switch {
	case container == nil:
		at.OnKey().Report(profileRule, "the pod has no container %q; mend the key", name)
	case annotated.kind == "" && value != "":
		at.Report(profileRule, "%q is not a profile; write %s", value, profileWords)
	case field != nil && annotated != (profile{field.GetType(), field.GetLocalhostProfile()}):
		at.Report(profileRule, "%q differs from the appArmorProfile field; remove the annotation", value)
	}
}
