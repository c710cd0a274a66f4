package pod

import (
	"math"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/label"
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
		Summary: "A pod has a container, and valid policies, deadline, gates and claims. " +
			"A new one has no ephemeral containers.",
		Remedy:  "Write a value that the message allows, or remove the field.",
		Example: "# PodSpec\nactiveDeadlineSeconds: 0",
	})
	droppedRule = report.Declare(report.Rule{
		ID:      "pod.dropped-field",
		Summary: "No field needs a feature gate that is off by default. Kubernetes drops such a field without a word.",
		Remedy: "Remove the field, unless your cluster has its gate on or runs a release that the message does not " +
			"name.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, lifecycle: {stopSignal: SIGINT}}]",
	})
)

// Gated returns the named field for the releases that keep it, and warns of those that drop it.
func Gated(parent report.Field, name string, keptIn kubeversion.Set) report.Field {
	at := parent.Child(name)
	if dropping := at.OnlyIn(keptIn.Not()); dropping.Kubernetes() != 0 {
		dropping.OnKey().Report(droppedRule, "%s has no effect unless its feature gate is switched on", name)
	}
	return at.OnlyIn(keptIn)
}

// warnIfSet is for the fields that every release drops.
func warnIfSet(at report.Field, fields ...choice) {
	for _, field := range fields {
		if field.set {
			Gated(at, field.name, kubeversion.Gated)
		}
	}
}

func (c *checker) validateEssentials() {
	if len(c.Spec.GetContainers()) == 0 {
		c.at.Child("containers").Report(settingRule, "the pod has no container; add one")
	}
	if policy := c.Spec.GetRestartPolicy(); policy != "" {
		c.at.Child("restartPolicy").OneOf(settingRule, policy, "Always", "OnFailure", "Never")
	}
}

func (c *checker) validateReferences() {
	at, spec := c.at, c.Spec
	switch {
	case spec.GetServiceAccountName() != "":
		label.Subdomain.Validate(at.Child("serviceAccountName"), referenceRule, spec.GetServiceAccountName())
	case spec.GetServiceAccount() != "":
		label.Subdomain.Validate(at.Child("serviceAccount"), referenceRule, spec.GetServiceAccount())
	}
	if name := spec.GetPriorityClassName(); name != "" {
		label.Subdomain.Validate(at.Child("priorityClassName"), referenceRule, name)
	}
	if name := spec.GetNodeName(); name != "" {
		label.Subdomain.Validate(at.Child("nodeName"), referenceRule, name)
	}
	if spec.RuntimeClassName != nil {
		label.Subdomain.Validate(at.Child("runtimeClassName"), referenceRule, spec.GetRuntimeClassName())
	}
}

func (c *checker) validateSettings() {
	at, spec := c.at, c.Spec
	if spec.ActiveDeadlineSeconds != nil {
		at.Child("activeDeadlineSeconds").Within(settingRule, spec.GetActiveDeadlineSeconds(), 1, math.MaxInt32)
	}
	if spec.PreemptionPolicy != nil {
		at.Child("preemptionPolicy").OneOf(settingRule, spec.GetPreemptionPolicy(), "PreemptLowerPriority", "Never")
	}
	if len(spec.GetEphemeralContainers()) > 0 && !c.Admitted {
		at.Child("ephemeralContainers").Report(settingRule, "a new pod cannot have ephemeral containers; remove them")
	}
	for i, gate := range spec.GetReadinessGates() {
		label.ValidateKey(at.Child("readinessGates").Index(i).Child("conditionType"), gate.GetConditionType())
	}
	c.validateSchedulingGates()
	warnIfSet(at,
		choice{"workloadRef", spec.WorkloadRef != nil},
		choice{"schedulingGroup", spec.SchedulingGroup != nil},
		choice{"evictionResponders", len(spec.GetEvictionResponders()) > 0})
}

func (c *checker) validateSchedulingGates() {
	gates := c.Spec.GetSchedulingGates()
	if len(gates) > 0 && c.Spec.GetNodeName() != "" && !c.Admitted {
		at := c.at.In(c.podStage).Child("nodeName")
		at.Report(settingRule, "a pod with scheduling gates cannot name its node; remove one of the two")
	}
	names := taken{}
	for i, gate := range gates {
		at := c.at.Child("schedulingGates").Index(i).Child("name")
		if label.ValidateKey(at, gate.GetName()) {
			names.add(at, settingRule, gate.GetName())
		}
	}
}

func (c *checker) validateClaims() {
	claims := c.Spec.GetResourceClaims()
	if len(claims) == 0 {
		return
	}
	at := c.at.Child("resourceClaims")
	if _, isMirror := c.Annotations[mirrorKey]; isMirror {
		at.In(c.podStage).Report(settingRule, "a kubelet's mirror pod cannot have resource claims; remove them")
	}
	c.claims = make(taken, len(claims))
	for i, claim := range claims {
		c.validateClaim(at.Index(i), claim)
	}
}

func (c *checker) validateClaim(at report.Field, claim *kubev1.PodResourceClaim) {
	label.DNSLabel.Validate(at.Child("name"), referenceRule, claim.GetName())
	c.claims.add(at.Child("name"), settingRule, claim.GetName())
	exactlyOne(at, settingRule,
		choice{"resourceClaimName", claim.ResourceClaimName != nil},
		choice{"resourceClaimTemplateName", claim.ResourceClaimTemplateName != nil})
	if name := claim.ResourceClaimName; name != nil {
		label.Subdomain.Validate(at.Child("resourceClaimName"), referenceRule, *name)
	}
	if name := claim.ResourceClaimTemplateName; name != nil {
		label.Subdomain.Validate(at.Child("resourceClaimTemplateName"), referenceRule, *name)
	}
}
