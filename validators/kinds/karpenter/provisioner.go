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
	imageGCRule = report.Declare(report.Rule{
		ID:      "karpenter.kubelet.image-gc",
		Summary: "The high threshold for collecting images is not below the low one. The last release refuses that.",
		Remedy:  "Swap the two.",
		Example: "# Provisioner\n" +
			"spec: {kubeletConfiguration: {imageGCHighThresholdPercent: 50, imageGCLowThresholdPercent: 80}}",
	})
)

// validateProvisioner checks an update as it does a new object.
func validateProvisioner(in kind.Input[*karpenterv1.Provisioner]) kind.Facts {
	root, object := in.Root, in.Object
	root.Child("apiVersion").Report(retiredRule,
		"Karpenter 0.32 was the last to serve Provisioners; move to a karpenter.sh/v1 NodePool")
	name, nameAt := meta.Name(root, object.GetMetadata())
	label.ServiceName.Validate(nameAt.In(report.Admission), nameRule, name)

	spec, at := pod.OrEmpty(object.GetSpec()), root.Child("spec")
	at.Child("ttlSecondsAfterEmpty").AtLeast(ttlRule, spec.GetTtlSecondsAfterEmpty(), 0)
	at.Child("ttlSecondsUntilExpired").AtLeast(ttlRule, spec.GetTtlSecondsUntilExpired(), 0)
	if spec.TtlSecondsAfterEmpty != nil && spec.GetConsolidation().GetEnabled() {
		at.Child("ttlSecondsAfterEmpty").Report(ttlRule,
			"ttlSecondsAfterEmpty and consolidation exclude each other; keep one")
	}
	if spec.Provider != nil && spec.ProviderRef != nil {
		at.Child("provider").Report(providerRule, "provider and providerRef exclude each other; keep one")
	} else if spec.Provider == nil && spec.ProviderRef == nil && at.Child("provider").Intact() {
		at.Child("providerRef").Lenient().Report(providerRule, "Karpenter 0.32 needs providerRef or provider; add one")
	}

	d := dialect{kind: provisioner, table: in.InstanceTypes}
	d.validateLabels(at.Child("labels"), spec.GetLabels())
	validateTaints(d, at, spec.GetTaints(), spec.GetStartupTaints())
	validateRequirements(d, at.Child("requirements"), spec.GetRequirements())
	if kubelet := spec.GetKubeletConfiguration(); kubelet != nil {
		validateProvisionerKubelet(at.Child("kubeletConfiguration"), kubelet)
	}
	nodes := describeNodes(d, at.Child("requirements"), spec.GetRequirements())
	nodes.labelsAt, nodes.labels = at.Child("labels"), spec.GetLabels()
	nodes.limitsAt, nodes.limits = at.Child("limits").Child("resources"), spec.GetLimits().GetResources()
	nodes.advise()
	return kind.Facts{Supply: func() placement.Supply { return supplyOfProvisioner(object) }}
}

func validateProvisionerKubelet(at report.Field, kubelet *karpenterv1.KubeletConfiguration) {
	validateKubelet(at, kubelet, func(text string) bool {
		amount := quantity.Of(text)
		return amount.Sign() < 0
	})
	validateThresholds(at.Child("evictionHard"), kubelet.GetEvictionHard())
	validateThresholds(at.Child("evictionSoft"), kubelet.GetEvictionSoft())
	high, low := kubelet.GetImageGcHighThresholdPercent(), kubelet.GetImageGcLowThresholdPercent()
	if kubelet.ImageGcHighThresholdPercent != nil && high < low && at.Intact() {
		at.Child("imageGCHighThresholdPercent").Report(imageGCRule,
			"%d is below the low threshold, %d, which Karpenter 0.32 refuses", high, low)
	}
}

func validateThresholds(at report.Field, thresholds map[string]string) {
	for signal, text := range thresholds {
		if strings.HasSuffix(text, "%") {
			percent, err := strconv.ParseFloat(strings.Trim(text, "%"), 64)
			if err != nil || percent < 0 || percent > 100 {
				at.Key(signal).Report(evictionRule, "%q is not a percentage from 0 to 100", text)
			}
		} else if _, ok := quantity.Parse(text); !ok {
			at.Key(signal).Suggest(evictionRule, quantity.Mend(text),
				"%q is not a threshold; write a percentage such as 5%%, or a quantity such as 500Mi", text)
		}
	}
}
