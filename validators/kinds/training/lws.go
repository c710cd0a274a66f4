package training

import (
	"cmp"
	"math"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	lwsv1 "github.com/validatord/validatord/gen/validatord/lws/v1"
	"github.com/validatord/validatord/validators/internal/apps"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

// This file holds what the webhooks of LeaderWorkerSet fill in and refuse.

var (
	lwsNameRule = report.Declare(report.Rule{
		ID: "lws.name", Stage: report.Admission,
		Summary: "A LeaderWorkerSet's name is at most 63 lower-case letters, digits and '-', and starts with a letter.",
		Remedy:  "Rename it. With at most 50 characters, the labels of up to ten groups fit too.",
		Example: "# LeaderWorkerSet\nmetadata: {name: llama-3.1}",
	})
	lwsSizeRule = report.Declare(report.Rule{
		ID: "lws.size", Stage: report.Admission,
		Summary: "A group's size, which counts its leader, is 1 or more, and the number of all pods fits in 32 bits.",
		Remedy:  "Write the number of workers plus 1.",
		Example: "# LeaderWorkerSet\nspec: {leaderWorkerTemplate: {size: 0}}",
	})
	lwsRolloutRule = report.Declare(report.Rule{
		ID: "lws.rollout", Stage: report.Admission,
		Summary: "A rollout can replace a group: maxSurge and maxUnavailable do not both come to 0, " +
			"and partition is not negative.",
		Remedy:  "Set maxUnavailable or maxSurge to 1. A percentage of maxUnavailable is rounded down.",
		Example: "# LeaderWorkerSet\nspec: {rolloutStrategy: {rollingUpdateConfiguration: {maxUnavailable: 25%}}}",
	})
	subGroupRule = report.Declare(report.Rule{
		ID: "lws.subgroup", Stage: report.Admission,
		Summary: "subGroupSize divides the group, with or without its leader, and is never added, changed or " +
			"removed. " +
			"The subgroup-exclusive-topology annotation needs it.",
		Remedy:  "Write a number that divides size or size - 1. With LeaderExcluded it must divide size - 1.",
		Example: "# LeaderWorkerSet\nspec: {leaderWorkerTemplate: {size: 6, subGroupPolicy: {subGroupSize: 4}}}",
	})
)

const (
	lwsPrefix           = "leaderworkerset.sigs.k8s.io/"
	groupTopologyKey    = lwsPrefix + "exclusive-topology"
	subGroupTopologyKey = lwsPrefix + "subgroup-exclusive-topology"
)

// leaderWorkerSet holds what the rules of one LeaderWorkerSet share.
type leaderWorkerSet struct {
	spec *lwsv1.LeaderWorkerSetSpec
	// group describes one replica: a leader and its workers.
	group               *lwsv1.LeaderWorkerTemplate
	name                string
	annotations         map[string]string
	at, groupAt, nameAt report.Field
	annotationsAt       report.Field
}

// mutateLeaderWorkerSet stands for the mutating webhook. It fills in only the defaults that the CRD's checks read.
func mutateLeaderWorkerSet(object meta.Object, _ bool) meta.Object {
	set, _ := object.(*lwsv1.LeaderWorkerSet)
	original := set.GetSpec()
	restart, rollout := original.GetLeaderWorkerTemplate().GetRestartPolicy(), original.GetRolloutStrategy()
	hasRestart := restart != "" && restart != "Default"
	hasRollout := rollout.GetType() != "" && rollout.GetRollingUpdateConfiguration() != nil
	hasNetwork := pod.OrEmpty(original.GetNetworkConfig()).SubdomainPolicy != nil
	if hasRestart && hasRollout && hasNetwork {
		return nil
	}

	spec, group := pod.ShallowCopy(original), pod.ShallowCopy(original.GetLeaderWorkerTemplate())
	group.RestartPolicy = new(cmp.Or(restart, lwsv1.Default_LeaderWorkerTemplate_RestartPolicy))
	group.WorkerTemplate = withSpec(group.GetWorkerTemplate())
	if group.LeaderTemplate != nil {
		group.LeaderTemplate = withSpec(group.GetLeaderTemplate())
	}
	spec.LeaderWorkerTemplate = group
	if rollout.GetType() == "" {
		spec.RolloutStrategy = pod.ShallowCopy(rollout)
		spec.RolloutStrategy.Type = nil
	}
	if !hasNetwork {
		spec.NetworkConfig = nil
	}
	set = pod.ShallowCopy(set)
	set.Spec = spec
	return set
}

func validateLeaderWorkerSet(in kind.Input[*lwsv1.LeaderWorkerSet]) kind.Facts {
	spec, metadata := in.Object.GetSpec(), in.Object.GetMetadata()
	s := leaderWorkerSet{
		spec: spec, group: pod.OrEmpty(spec.GetLeaderWorkerTemplate()), at: in.Root.Child("spec"),
		annotations: metadata.GetAnnotations(), annotationsAt: in.Root.Child("metadata").Child("annotations"),
	}
	s.groupAt = s.at.Child("leaderWorkerTemplate")
	s.name, s.nameAt = meta.Name(in.Root, metadata)
	label.ServiceName.Refuse(s.nameAt, lwsNameRule, s.name)
	s.validateSize()
	s.validateRollout()
	s.validateSubGroups()
	if in.Previous != nil {
		stored := in.Previous.GetSpec().GetLeaderWorkerTemplate()
		s.validateFixedSubGroups(stored.GetSubGroupPolicy())
		s.validateFixedClaims(stored.GetVolumeClaimTemplates())
	}
	s.validateTopologies()
	s.warnOfStartup()
	s.warnOfDroppedClaimFields()
	return kind.Facts{Roles: s.validateStatefulSets()}
}

func (s *leaderWorkerSet) validateSize() {
	size, replicas, at := s.group.GetSize(), s.spec.GetReplicas(), s.groupAt.Child("size")
	switch {
	case size < 1:
		at.Refuse(lwsSizeRule, "", "%d is too low, since size counts the leader too; write 1 or more", size)
	case int64(size)*int64(replicas) > math.MaxInt32 && s.at.Child("replicas").Intact():
		at.Report(lwsSizeRule,
			"%d groups of %d pods are more than %d; lower one of the two", replicas, size, math.MaxInt32)
	}
}

func (s *leaderWorkerSet) validateRollout() {
	rolling := s.spec.GetRolloutStrategy().GetRollingUpdateConfiguration()
	if rolling == nil {
		return
	}
	at := s.at.Child("rolloutStrategy").Child("rollingUpdateConfiguration")
	at.Child("partition").AtLeast(lwsRolloutRule, int64(rolling.GetPartition()), 0)
	noSurge, _ := apps.ValidateShare(at.Child("maxSurge"), pod.OrEmpty(rolling.GetMaxSurge()))
	if rolling.MaxUnavailable == nil {
		return
	}
	unavailableAt, replicas := at.Child("maxUnavailable"), s.spec.GetReplicas()
	_, valid := apps.ValidateShare(unavailableAt, rolling.GetMaxUnavailable())
	if !valid || !noSurge || replicas < 1 || !at.Intact() {
		return
	}
	if comesToZero(unavailableAt, rolling.GetMaxUnavailable(), replicas) {
		unavailableAt.Suggest(lwsRolloutRule, "1",
			"of %d groups this is none, and maxSurge is 0, so no group could be replaced; write 1", replicas)
	}
}

// comesToZero reports whether a valid count, or a percentage that is rounded down, is none of the replicas.
func comesToZero(at report.Field, amount *kubev1.IntOrString, replicas int32) bool {
	value, isPercent, _ := apps.ValidateAmount(at, lwsRolloutRule, amount)
	if isPercent {
		return int64(value)*int64(replicas) < 100
	}
	return value == 0
}

func (s *leaderWorkerSet) validateSubGroups() {
	policy, policyAt := s.group.GetSubGroupPolicy(), s.groupAt.Child("subGroupPolicy")
	if policy == nil {
		if _, given := s.annotations[subGroupTopologyKey]; given && policyAt.Intact() {
			s.annotationsAt.Key(subGroupTopologyKey).OnKey().Refuse(subGroupRule, "",
				"there are no subgroups to place; add subGroupPolicy, or remove the annotation")
		}
		return
	}
	size, part, at := s.group.GetSize(), policy.GetSubGroupSize(), policyAt.Child("subGroupSize")
	switch {
	case part < 1:
		at.Refuse(subGroupRule, "", "a subGroupPolicy needs a subGroupSize of 1 or more")
	case !s.groupAt.Child("size").Intact():
	case part > size:
		at.Report(subGroupRule, "a subgroup of %d does not fit in a group of %d; lower it, or raise size", part, size)
	case (size-1)%part == 0:
	case policy.GetSubGroupPolicyType() == "LeaderExcluded":
		at.Report(subGroupRule, "%d does not divide the %d workers, as LeaderExcluded needs", part, size-1)
	case size%part != 0:
		at.Report(subGroupRule, "%d divides neither the group's %d pods nor its %d workers", part, size, size-1)
	}
}

func (s *leaderWorkerSet) validateFixedSubGroups(stored *lwsv1.SubGroupPolicy) {
	const advice = "; restore it, or create a new LeaderWorkerSet"
	switch policy, at := s.group.GetSubGroupPolicy(), s.groupAt.Child("subGroupPolicy"); {
	case (policy == nil) != (stored == nil):
		at.Report(subGroupRule, "subGroupPolicy cannot be added or removed"+advice)
	case policy.GetSubGroupSize() != stored.GetSubGroupSize():
		at.Child("subGroupSize").Report(subGroupRule, "this cannot change from %d"+advice, stored.GetSubGroupSize())
	}
}
