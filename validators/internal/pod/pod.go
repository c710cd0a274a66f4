// Package pod holds what Kubernetes 1.34, with its default feature gates, refuses in a new pod.
// Jobs derive their pods and pass them here.
package pod

import (
	"cmp"
	"iter"
	"math"
	"reflect"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	referenceRule = report.Declare(report.Rule{
		ID: "pod.reference", Stage: report.Launch,
		Summary: "A service account, priority class, runtime class, node or resource claim is given by a valid name.",
		Remedy:  "Use lower-case letters, digits, '-' and '.'.",
		Example: "# PodSpec\npriorityClassName: High",
	})
	settingRule = report.Declare(report.Rule{
		ID: "pod.setting", Stage: report.Launch,
		Summary: "A pod's deadline, preemption policy, gates and claims have valid values, and it has no ephemeral containers.",
		Remedy:  "Write a value that the message allows, or remove the field.",
		Example: "# PodSpec\nactiveDeadlineSeconds: 0",
	})
)

// Pod is a pod as its operator sends it to the API server.
type Pod struct {
	// Name is empty if it is generated.
	Name        string
	Labels      map[string]string
	Annotations map[string]string
	Finalizers  []string
	Spec        *kubev1.PodSpec
}

// Role is a group of like pods.
type Role struct {
	Name  string
	Count int32
	// PerNode says that each node gets one such pod, as from a DaemonSet. Count is then 1.
	PerNode bool
	Pod     Pod
	// At is where the user describes the role. It lives only as long as its report.
	At report.Field
}

// checker holds what the rules of one pod share.
type checker struct {
	Pod
	// root has the fields metadata and spec; at is the latter.
	root, at report.Field
	// isTemplate says that the API server sees a template first. podStage is where it sees the pod itself.
	isTemplate bool
	podStage   report.Stage
	volumes    map[string]*kubev1.Volume
	// volumeNamesIntact says that no volume lost its name to another mistake.
	volumeNamesIntact bool
	claims            map[string]bool
}

// Validate is ValidateAt the launch, for a caller that checks the restart policy and that there is a container.
func Validate(root report.Field, pod Pod) {
	c := newChecker(root, report.Launch, pod)
	c.validate()
}

// ValidateAt checks a pod that the API server sees at the given stage. root has the fields metadata and spec.
func ValidateAt(root report.Field, stage report.Stage, pod Pod) {
	c := newChecker(root, stage, pod)
	c.validateEssentials()
	c.validate()
}

// ValidateTemplate checks a template that the API server sees at the given stage, and the pods that are made from it.
// A few mistakes pass in a template, and are refused only at the launch of its pods.
func ValidateTemplate(root report.Field, stage report.Stage, pod Pod) {
	c := newChecker(root, stage, pod)
	c.isTemplate, c.podStage = true, report.Launch
	c.validateEssentials()
	c.validate()
}

func newChecker(root report.Field, stage report.Stage, pod Pod) checker {
	root = root.In(stage)
	pod.Spec = OrEmpty(pod.Spec)
	return checker{Pod: pod, root: root, at: root.Child("spec"), podStage: stage}
}

func (c *checker) validateEssentials() {
	if len(c.Spec.GetContainers()) == 0 {
		c.at.Child("containers").Report(settingRule, "the pod has no container; add one")
	}
	if policy := c.Spec.GetRestartPolicy(); policy != "" {
		c.at.Child("restartPolicy").OneOf(settingRule, policy, "Always", "OnFailure", "Never")
	}
}

func (c *checker) validate() {
	root, pod := c.root, c.Pod
	label.Validate(root.Child("metadata").Child("labels"), pod.Labels)
	meta.ValidateAnnotations(root.Child("metadata").Child("annotations"), pod.Annotations)
	meta.ValidateCoreFinalizers(root.In(c.podStage).Child("metadata").Child("finalizers"), pod.Finalizers)
	c.validateAnnotations()
	c.validateVolumes()
	c.validateClaims()
	c.validateContainers()
	c.validatePodResources()
	c.validateNetwork()
	c.validateScheduling()
	c.validatePodSecurity()
	c.validateOS()
	c.validateSettings()
}

// ShallowCopy returns a message whose fields can be replaced without touching the original, which may be nil.
func ShallowCopy[M any](original *M) *M {
	copied := new(M)
	if original == nil {
		return copied
	}
	// Protobuf's own, unexported fields must not be copied.
	from, to := reflect.ValueOf(original).Elem(), reflect.ValueOf(copied).Elem()
	for i := range from.NumField() {
		if field := from.Field(i); field.CanSet() && !field.IsZero() {
			to.Field(i).Set(field)
		}
	}
	return copied
}

// OrEmpty returns a message whose fields can be read even if it was left out.
func OrEmpty[M any](message *M) *M {
	if message == nil {
		return new(M)
	}
	return message
}

// containers yields the init containers and then the others.
func (c *checker) containers() iter.Seq2[report.Field, *kubev1.Container] {
	return func(yield func(report.Field, *kubev1.Container) bool) {
		for i, container := range c.Spec.GetInitContainers() {
			if !yield(c.at.Child("initContainers").Index(i), container) {
				return
			}
		}
		for i, container := range c.Spec.GetContainers() {
			if !yield(c.at.Child("containers").Index(i), container) {
				return
			}
		}
	}
}

func (c *checker) validateSettings() {
	at, spec := c.at, c.Spec
	if account := cmp.Or(spec.GetServiceAccountName(), spec.GetServiceAccount()); account != "" {
		field := "serviceAccountName"
		if spec.GetServiceAccountName() == "" {
			field = "serviceAccount"
		}
		label.Subdomain.Validate(at.Child(field), referenceRule, account)
	}
	if name := spec.GetPriorityClassName(); name != "" {
		label.Subdomain.Validate(at.Child("priorityClassName"), referenceRule, name)
	}
	if name := spec.GetNodeName(); name != "" {
		label.Subdomain.Validate(at.Child("nodeName"), referenceRule, name)
		if len(spec.GetSchedulingGates()) > 0 {
			at.In(c.podStage).Child("nodeName").Report(settingRule, "a pod with scheduling gates cannot name its node; remove one of the two")
		}
	}
	if spec.RuntimeClassName != nil {
		label.Subdomain.Validate(at.Child("runtimeClassName"), referenceRule, spec.GetRuntimeClassName())
	}
	if spec.ActiveDeadlineSeconds != nil {
		at.Child("activeDeadlineSeconds").Within(settingRule, spec.GetActiveDeadlineSeconds(), 1, math.MaxInt32)
	}
	if spec.PreemptionPolicy != nil {
		at.Child("preemptionPolicy").OneOf(settingRule, spec.GetPreemptionPolicy(), "PreemptLowerPriority", "Never")
	}
	if len(spec.GetEphemeralContainers()) > 0 {
		at.Child("ephemeralContainers").Report(settingRule, "a new pod cannot have ephemeral containers; remove them")
	}
	for i, gate := range spec.GetReadinessGates() {
		label.ValidateKey(at.Child("readinessGates").Index(i).Child("conditionType"), gate.GetConditionType())
	}
	gates := map[string]bool{}
	for i, gate := range spec.GetSchedulingGates() {
		at := at.Child("schedulingGates").Index(i).Child("name")
		if label.ValidateKey(at, gate.GetName()) {
			once(at, settingRule, gates, gate.GetName())
		}
	}
}

func (c *checker) validateClaims() {
	for i, claim := range c.Spec.GetResourceClaims() {
		if c.claims == nil {
			c.claims = map[string]bool{}
		}
		at := c.at.Child("resourceClaims").Index(i)
		label.DNSLabel.Validate(at.Child("name"), referenceRule, claim.GetName())
		once(at.Child("name"), settingRule, c.claims, claim.GetName())
		exactlyOne(at, settingRule,
			choice{"resourceClaimName", claim.ResourceClaimName != nil},
			choice{"resourceClaimTemplateName", claim.ResourceClaimTemplateName != nil})
		if claim.ResourceClaimName != nil {
			label.Subdomain.Validate(at.Child("resourceClaimName"), referenceRule, claim.GetResourceClaimName())
		}
		if claim.ResourceClaimTemplateName != nil {
			label.Subdomain.Validate(at.Child("resourceClaimTemplateName"), referenceRule, claim.GetResourceClaimTemplateName())
		}
	}
}
