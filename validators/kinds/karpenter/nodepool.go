package karpenter

import (
	"math"
	"strings"

	"google.golang.org/protobuf/proto"

	karpenterv1 "github.com/validatord/validatord/gen/validatord/karpenter/v1"
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	nameRule = report.Declare(report.Rule{
		ID: "karpenter.name", Stage: report.Launch,
		Summary: "A NodePool's name fits a label value. " +
			"A Provisioner's is also free of dots, and starts with a letter.",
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
		Summary: "An update changes neither a NodeClaim's spec, nor a NodePool's node class group and kind, " +
			"nor whether it has replicas.",
		Remedy:  "Create a new object instead.",
		Example: "# NodeClaim update\nspec: {expireAfter: 24h}",
	})
)

func validateNodePool(in kind.Input[*karpenterv1.NodePool]) kind.Facts {
	root, pool, previous := in.Root, in.Object, in.Previous
	name, nameAt := meta.Name(root, pool.GetMetadata())
	if len(name) > label.Name.Max {
		nameAt.Report(nameRule, "the name labels each node, so it can have %d characters, and it has %d",
			label.Name.Max, len(name))
	}
	spec, at := pool.GetSpec(), root.Child("spec")
	if spec == nil {
		return kind.Facts{}
	}
	template, templateAt := spec.GetTemplate(), at.Child("template")
	node, nodeAt := template.GetSpec(), templateAt.Child("spec")
	metadata, metadataAt := template.GetMetadata(), templateAt.Child("metadata")

	d := dialectOf(nodePool, nodeAt, node.GetNodeClassRef(), in.InstanceTypes)
	d.validateLabels(metadataAt.Child("labels"), metadata.GetLabels())
	meta.ValidateAnnotations(metadataAt.Child("annotations").In(report.Launch), metadata.GetAnnotations())
	validateTaints(d, nodeAt, node.GetTaints(), node.GetStartupTaints())
	validateRequirements(d, nodeAt.Child("requirements"), node.GetRequirements())
	validateDisruption(at.Child("disruption"), spec.GetDisruption())
	validateStatic(at, spec)
	if previous != nil {
		validateNodePoolUpdate(at, spec, previous.GetSpec())
	}
	nodes := describeNodes(d, nodeAt.Child("requirements"), node.GetRequirements())
	nodes.labelsAt, nodes.labels = metadataAt.Child("labels"), metadata.GetLabels()
	nodes.limitsAt, nodes.limits = at.Child("limits"), spec.GetLimits()
	nodes.advise()
	return kind.Facts{Supply: func() placement.Supply { return supplyOfNodePool(pool) }}
}

func validateNodeClaim(in kind.Input[*karpenterv1.NodeClaim]) kind.Facts {
	root, claim, previous := in.Root, in.Object, in.Previous
	spec, at := claim.GetSpec(), root.Child("spec")
	d := dialectOf(nodeClaim, at, spec.GetNodeClassRef(), in.InstanceTypes)
	validateTaints(d, at, spec.GetTaints(), spec.GetStartupTaints())
	validateRequirements(d, at.Child("requirements"), spec.GetRequirements())
	if previous != nil && !proto.Equal(withDefaults(spec), withDefaults(previous.GetSpec())) {
		at.Report(immutableRule, "a NodeClaim's spec cannot change; create a new one")
	}
	describeNodes(d, at.Child("requirements"), spec.GetRequirements()).advise()
	return kind.Facts{}
}

func withDefaults(spec *karpenterv1.NodeClaimSpec) *karpenterv1.NodeClaimSpec {
	filled := pod.ShallowCopy(spec)
	filled.ExpireAfter = new(spec.GetExpireAfter())
	return filled
}

// dialectOf tells the cloud provider from the node class, and reports one that is almost AWS's.
func dialectOf(k objectKind, at report.Field, class *karpenterv1.NodeClassReference, table *instance.Table) dialect {
	const unserved = "so no controller takes this up"
	aws := class.GetKind() == awsClassKind
	switch at := at.Child("nodeClassRef"); {
	case aws && class.GetGroup() != awsGroup:
		at.Child("group").Suggest(nearMissRule, awsGroup,
			"%s is in group %s, not %q, "+unserved, awsClassKind, awsGroup, class.GetGroup())
	case !aws && (class.GetGroup() == awsGroup || strings.EqualFold(class.GetKind(), awsClassKind)):
		at.Child("kind").CertainIfCase(class.GetKind(), awsClassKind).Suggest(nearMissRule, awsClassKind,
			"%q is not a node class, "+unserved+"; write %s", class.GetKind(), awsClassKind)
	}
	return dialect{k, aws, table}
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
			at.Child("limits").Key(name).OnKey().Report(staticRule,
				"a pool with replicas can limit only nodes, not %q; remove it", name)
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
	class := spec.GetTemplate().GetSpec().GetNodeClassRef()
	was := previous.GetTemplate().GetSpec().GetNodeClassRef()
	at = at.Child("template").Child("spec").Child("nodeClassRef")
	if was != nil && class.GetGroup() != was.GetGroup() {
		at.Child("group").Suggest(immutableRule, was.GetGroup(),
			"the group cannot change from %q; create a new pool", was.GetGroup())
	}
	if was != nil && class.GetKind() != was.GetKind() {
		at.Child("kind").Suggest(immutableRule, was.GetKind(),
			"the kind cannot change from %q; create a new pool", was.GetKind())
	}
}
