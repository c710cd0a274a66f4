package karpenter

import (
	"math"
	"strings"

	"google.golang.org/protobuf/proto"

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
	nameRule = report.Declare(report.Rule{
		ID: "karpenter.name", Stage: report.Launch,
		Summary: "A NodePool's name fits a label value. A Provisioner's is also free of dots, and starts with a letter.",
		Remedy:  "Use at most 63 lower-case letters, digits and '-'.",
		Example: "# Provisioner\nmetadata: {name: general.v2}",
	})
	staticRule = report.Declare(report.Rule{
		ID: "karpenter.static", Stage: report.Admission,
		Summary: "A NodePool with replicas has no weight and no limit but nodes, and their number fits 32 bits.",
		Remedy:  "Remove them, or remove replicas.",
		Example: "# NodePool\nspec: {replicas: 3}",
	})
	immutableRule = report.Declare(report.Rule{
		ID: "karpenter.immutable", Stage: report.Admission,
		Summary: "An update changes neither a NodeClaim's spec, nor a NodePool's node class group and kind, nor whether it has replicas.",
		Remedy:  "Create a new object instead.",
		Example: "# NodeClaim update\nspec: {expireAfter: 24h}",
	})
	limitUnitRule = report.Declare(report.Rule{
		ID:      "karpenter.limits.unit",
		Summary: "A memory limit has a unit. A bare number is bytes.",
		Remedy:  "Write 1000Gi for 1000.",
		Example: "# NodePool\nspec: {limits: {memory: 1000}}",
	})
)

func validateNodePool(in kind.Input[*karpenterv1.NodePool]) kind.Facts {
	root, pool, previous := in.Root, in.Object, in.Previous
	if name, at := meta.Name(root, pool.GetMetadata()); len(name) > label.Name.Max {
		at.Report(nameRule, "the name labels each node, so it can have %d characters, and it has %d", label.Name.Max, len(name))
	}
	spec, at := pool.GetSpec(), root.Child("spec")
	if spec == nil {
		return kind.Facts{}
	}
	template, templateAt := spec.GetTemplate(), at.Child("template")
	node, nodeAt := template.GetSpec(), templateAt.Child("spec")
	labelsAt, requirementsAt := templateAt.Child("metadata").Child("labels"), nodeAt.Child("requirements")

	d := dialectOf(nodePool, nodeAt, node.GetNodeClassRef())
	d.validateLabels(labelsAt, template.GetMetadata().GetLabels())
	meta.ValidateAnnotations(templateAt.Child("metadata").Child("annotations").In(report.Launch), template.GetMetadata().GetAnnotations())
	validateTaints(d, nodeAt, node.GetTaints(), node.GetStartupTaints())
	validateRequirements(d, requirementsAt, node.GetRequirements())
	validateBudgets(at.Child("disruption").Child("budgets"), spec.GetDisruption().GetBudgets())
	validateStatic(at, spec)
	if previous != nil {
		validateNodePoolUpdate(at, spec, previous.GetSpec())
	}
	warnOfLimits(at.Child("limits"), spec.GetLimits())
	warnOfConflicts(requirementsAt, labelsAt, node.GetRequirements(), template.GetMetadata().GetLabels())
	return supplying(pool, ofNodePool)
}

func validateNodeClaim(in kind.Input[*karpenterv1.NodeClaim]) kind.Facts {
	root, claim, previous := in.Root, in.Object, in.Previous
	spec, at := claim.GetSpec(), root.Child("spec")
	d := dialectOf(nodeClaim, at, spec.GetNodeClassRef())
	validateTaints(d, at, spec.GetTaints(), spec.GetStartupTaints())
	validateRequirements(d, at.Child("requirements"), spec.GetRequirements())
	if previous != nil && !proto.Equal(withDefaults(spec), withDefaults(previous.GetSpec())) {
		at.Report(immutableRule, "a NodeClaim's spec cannot change; create a new one")
	}
	warnOfConflicts(at.Child("requirements"), at, spec.GetRequirements(), nil)
	return kind.Facts{}
}

func withDefaults(spec *karpenterv1.NodeClaimSpec) *karpenterv1.NodeClaimSpec {
	filled := pod.ShallowCopy(spec)
	filled.ExpireAfter = new(spec.GetExpireAfter())
	return filled
}

// dialectOf tells the cloud provider from the node class, and reports one that is almost AWS's.
func dialectOf(k objectKind, at report.Field, class *karpenterv1.NodeClassReference) dialect {
	aws := class.GetKind() == awsClassKind
	if at := at.Child("nodeClassRef"); aws && class.GetGroup() != placement.AWSGroup {
		at.Child("group").Suggest(nearMissRule, placement.AWSGroup, "%s is in group %s, not %q, so no controller takes this up", awsClassKind, placement.AWSGroup, class.GetGroup())
	} else if !aws && (class.GetGroup() == placement.AWSGroup || strings.EqualFold(class.GetKind(), awsClassKind)) {
		at.Child("kind").Suggest(nearMissRule, awsClassKind, "%q is not a node class, so no controller takes this up; write %s", class.GetKind(), awsClassKind)
	}
	return dialect{k, aws}
}

func validateStatic(at report.Field, spec *karpenterv1.NodePoolSpec) {
	if spec.Replicas == nil {
		return
	}
	// The schema has no such bound, but the scale subresource does.
	at.Child("replicas").Within(staticRule, spec.GetReplicas(), 0, math.MaxInt32)
	if spec.Weight != nil {
		at.Child("weight").Report(staticRule, "a pool with replicas cannot have a weight; remove one of the two")
	}
	for name := range spec.GetLimits() {
		if name != "nodes" {
			at.Child("limits").Key(name).OnKey().Report(staticRule, "a pool with replicas can limit only nodes, not %q; remove it", name)
		}
	}
}

func validateNodePoolUpdate(at report.Field, spec, previous *karpenterv1.NodePoolSpec) {
	if previous == nil {
		return
	}
	if (spec.Replicas == nil) != (previous.Replicas == nil) {
		at.Child("replicas").Report(immutableRule, "replicas cannot be added or removed; create a new pool")
	}
	class, was := spec.GetTemplate().GetSpec().GetNodeClassRef(), previous.GetTemplate().GetSpec().GetNodeClassRef()
	at = at.Child("template").Child("spec").Child("nodeClassRef")
	if was != nil && class.GetGroup() != was.GetGroup() {
		at.Child("group").Suggest(immutableRule, was.GetGroup(), "the group cannot change from %q; create a new pool", was.GetGroup())
	}
	if was != nil && class.GetKind() != was.GetKind() {
		at.Child("kind").Suggest(immutableRule, was.GetKind(), "the kind cannot change from %q; create a new pool", was.GetKind())
	}
}

func warnOfLimits(at report.Field, limits map[string]string) {
	const smallestNode = 128 << 20
	text := limits[pod.Memory]
	number, unit := strings.TrimSuffix(text, "m"), "Gi"
	if number != text {
		unit = "Mi"
	}
	if number == "" || strings.Trim(number, "0123456789.") != "" {
		return
	}
	if amount := quantity.Of(text); amount.Sign() > 0 && quantity.Less(amount, quantity.Count(smallestNode)) {
		at.Key(pod.Memory).Suggest(limitUnitRule, number+unit, "%q is counted in bytes, so no node fits under it; add a unit such as Gi", text)
	}
}

// ofNodePool returns what a valid NodePool offers.
func ofNodePool(object *karpenterv1.NodePool) placement.Pool {
	spec := object.GetSpec()
	node := spec.GetTemplate().GetSpec()
	class := node.GetNodeClassRef()
	pool := offer(node.GetRequirements(), spec.GetTemplate().GetMetadata().GetLabels(), node.GetTaints())
	pool.Requirements = append(pool.Requirements, requirement.FromLabels(map[string]string{
		nodePoolKey: object.GetMetadata().GetName(), "karpenter.sh/registered": "true", "karpenter.sh/initialized": "true",
		class.GetGroup() + "/" + strings.ToLower(class.GetKind()): class.GetName(),
	})...)
	pool.Weight, pool.Limits, pool.Static = spec.Weight, quantity.ListOf(spec.GetLimits()), spec.Replicas != nil
	pool.LeavesOpen = provider(class.GetGroup()).leavesOpen
	pool.MinValues = map[string]int{}
	for _, r := range node.GetRequirements() {
		if key := placement.NormalKey(r.GetKey()); minValuesOf(r) > pool.MinValues[key] {
			pool.MinValues[key] = minValuesOf(r)
		}
	}
	return pool
}
