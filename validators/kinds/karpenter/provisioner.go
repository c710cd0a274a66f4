package karpenter

import (
	"strconv"
	"strings"

	karpenterv1 "github.com/validatord/validatord/gen/validatord/karpenter/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

var (
	retiredRule = report.Declare(report.Rule{
		ID:      "karpenter.provisioner.retired",
		Summary: "The Provisioner API is retired: Karpenter 0.32 was the last to serve it.",
		Remedy:  "Move to a karpenter.sh/v1 NodePool.",
		Example: "# Provisioner\n{}",
	})
	ttlRule = report.Declare(report.Rule{
		ID: "karpenter.provisioner.ttl", Stage: report.Admission,
		Summary: "Times to live are not negative, and ttlSecondsAfterEmpty excludes consolidation.",
		Remedy:  "Remove ttlSecondsAfterEmpty: consolidation removes empty nodes too.",
		Example: "# Provisioner\nspec: {consolidation: {enabled: true}}",
	})
	providerRule = report.Declare(report.Rule{
		ID: "karpenter.provisioner.provider", Stage: report.Admission,
		Summary: "provider excludes providerRef. Having neither is a warning, since the last release refuses that.",
		Remedy:  "Keep providerRef.",
		Example: "# Provisioner\nspec: {provider: {subnetSelector: {team: data}}}",
	})
	evictionRule = report.Declare(report.Rule{
		ID: "karpenter.kubelet.eviction", Stage: report.Admission,
		Summary: "Eviction signals are known, thresholds are percentages or quantities, and each soft one has a grace period.",
		Remedy:  "Write a threshold such as 5% or 500Mi, and list the same signals in evictionSoft and evictionSoftGracePeriod.",
		Example: "# Provisioner\nspec: {kubeletConfiguration: {evictionHard: {memory.available: 110%}}}",
	})
	reservedRule = report.Declare(report.Rule{
		ID: "karpenter.kubelet.reserved", Stage: report.Admission,
		Summary: "Reserved resources are cpu, memory, ephemeral-storage or pid, and are not negative.",
		Remedy:  "Remove any other.",
		Example: "# Provisioner\nspec: {kubeletConfiguration: {kubeReserved: {gpu: 1}}}",
	})
	imageGCRule = report.Declare(report.Rule{
		ID:      "karpenter.kubelet.image-gc",
		Summary: "The high threshold for collecting images is not below the low one. The last release refuses that.",
		Remedy:  "Swap the two.",
		Example: "# Provisioner\nspec: {kubeletConfiguration: {imageGCHighThresholdPercent: 50, imageGCLowThresholdPercent: 80}}",
	})
)

// validateProvisioner checks an update as it does a new object.
func validateProvisioner(in kind.Input[*karpenterv1.Provisioner]) kind.Facts {
	root, object := in.Root, in.Object
	root.Child("apiVersion").Report(retiredRule, "Karpenter 0.32 was the last to serve Provisioners; move to a karpenter.sh/v1 NodePool")
	name, nameAt := meta.Name(root, object.GetMetadata())
	label.ServiceName.Validate(nameAt.In(report.Admission), nameRule, name)

	spec, at := pod.OrEmpty(object.GetSpec()), root.Child("spec")
	at.Child("ttlSecondsAfterEmpty").AtLeast(ttlRule, spec.GetTtlSecondsAfterEmpty(), 0)
	at.Child("ttlSecondsUntilExpired").AtLeast(ttlRule, spec.GetTtlSecondsUntilExpired(), 0)
	if spec.TtlSecondsAfterEmpty != nil && spec.GetConsolidation().GetEnabled() {
		at.Child("ttlSecondsAfterEmpty").Report(ttlRule, "ttlSecondsAfterEmpty and consolidation exclude each other; keep one")
	}
	if spec.Provider != nil && spec.ProviderRef != nil {
		at.Child("provider").Report(providerRule, "provider and providerRef exclude each other; keep one")
	} else if spec.Provider == nil && spec.ProviderRef == nil && at.Child("provider").Intact() {
		at.Child("providerRef").Lenient().Report(providerRule, "Karpenter 0.32 needs providerRef or provider; add one")
	}

	d := dialect{kind: provisioner}
	d.validateLabels(at.Child("labels"), spec.GetLabels())
	validateTaints(d, at, spec.GetTaints(), spec.GetStartupTaints())
	validateRequirements(d, at.Child("requirements"), spec.GetRequirements())
	if kubelet := spec.GetKubeletConfiguration(); kubelet != nil {
		validateKubelet(at.Child("kubeletConfiguration"), kubelet)
	}
	warnOfLimits(at.Child("limits").Child("resources"), spec.GetLimits().GetResources())
	warnOfConflicts(at.Child("requirements"), at.Child("labels"), spec.GetRequirements(), spec.GetLabels())
	return supplying(object, ofProvisioner)
}

var signals = []string{"memory.available", "nodefs.available", "nodefs.inodesFree", "imagefs.available", "imagefs.inodesFree", "pid.available"}

func validateKubelet(at report.Field, kubelet *karpenterv1.KubeletConfiguration) {
	validateReserved(at.Child("kubeReserved"), kubelet.GetKubeReserved())
	validateReserved(at.Child("systemReserved"), kubelet.GetSystemReserved())
	validateThresholds(at.Child("evictionHard"), kubelet.GetEvictionHard())

	soft, periods := kubelet.GetEvictionSoft(), kubelet.GetEvictionSoftGracePeriod()
	softAt, periodsAt := at.Child("evictionSoft"), at.Child("evictionSoftGracePeriod")
	validateThresholds(softAt, soft)
	for signal := range periods {
		if _, paired := soft[signal]; periodsAt.Key(signal).OnKey().OneOf(evictionRule, signal, signals...) && !paired && softAt.Intact() {
			periodsAt.Key(signal).OnKey().Report(evictionRule, "evictionSoft has no %s; add it there, or remove this", signal)
		}
	}
	for _, signal := range signals {
		_, given := soft[signal]
		if _, paired := periods[signal]; given && !paired && periodsAt.Intact() {
			softAt.Key(signal).OnKey().Report(evictionRule, "evictionSoftGracePeriod has no %s; add it there, or remove this", signal)
		}
	}

	high, low := kubelet.GetImageGcHighThresholdPercent(), kubelet.GetImageGcLowThresholdPercent()
	if kubelet.ImageGcHighThresholdPercent != nil && high < low && at.Intact() {
		at.Child("imageGCHighThresholdPercent").Report(imageGCRule, "%d is below the low threshold, %d, which Karpenter 0.32 refuses", high, low)
	}
}

func validateReserved(at report.Field, amounts map[string]string) {
	for name, text := range amounts {
		amount := quantity.Of(text)
		if at.Key(name).OnKey().OneOf(reservedRule, name, pod.CPU, pod.Memory, pod.EphemeralStorage, "pid") && amount.Sign() < 0 {
			at.Key(name).Report(reservedRule, "%q is negative; write 0 or more", text)
		}
	}
}

func validateThresholds(at report.Field, thresholds map[string]string) {
	for signal, text := range thresholds {
		at := at.Key(signal)
		at.OnKey().OneOf(evictionRule, signal, signals...)
		if !strings.HasSuffix(text, "%") {
			if _, ok := quantity.Parse(text); !ok {
				at.Suggest(evictionRule, quantity.Mend(text), "%q is not a threshold; write a percentage such as 5%%, or a quantity such as 500Mi", text)
			}
		} else if percent, err := strconv.ParseFloat(strings.Trim(text, "%"), 64); err != nil || percent < 0 || percent > 100 {
			at.Report(evictionRule, "%q is not a percentage from 0 to 100", text)
		}
	}
}

// ofProvisioner returns what a valid Provisioner offers.
func ofProvisioner(object *karpenterv1.Provisioner) placement.Pool {
	spec := pod.OrEmpty(object.GetSpec())
	pool := offer(spec.GetRequirements(), spec.GetLabels(), spec.GetTaints())
	pool.Requirements = append(pool.Requirements, requirement.FromLabels(map[string]string{provisionerKey: object.GetMetadata().GetName()})...)
	// AWS was the only provider of this API.
	pool.Limits, pool.LeavesOpen = quantity.ListOf(spec.GetLimits().GetResources()), provider(placement.AWSGroup).leavesOpen
	pool.Weight = spec.Weight
	return pool
}
