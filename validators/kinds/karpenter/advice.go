package karpenter

import (
	"maps"
	"slices"
	"strings"

	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

var (
	contradictionRule = report.Declare(report.Rule{
		ID:      "karpenter.contradiction",
		Summary: "Some node can meet all the requirements and labels together.",
		Remedy:  "All must hold at once. For either of two values, list both under one In.",
		Example: "# NodePool\nspec: {template: {metadata: {labels: {karpenter.sh/capacity-type: reserved}}}}",
	})
	noTypeRule = report.Declare(report.Rule{
		ID: "karpenter.no-instance-type",
		Summary: "Some instance type of AWS meets all the requirements and labels. " +
			"A type or a family that validatord does not know may meet any.",
		Remedy: "Loosen one of the requirements. For types newer than validatord, use --instance-types.",
		Example: "# NodeClaim\nspec: {requirements: [\n" +
			"  {key: karpenter.k8s.aws/instance-family, operator: In, values: [m7g]},\n" +
			"  {key: kubernetes.io/arch, operator: In, values: [amd64]}]}",
	})
)

// nodes is what a pool or a claim says of the nodes that it launches. Only a pool has labels and limits.
type nodes struct {
	dialect
	requirementsAt, labelsAt, limitsAt report.Field
	// requirements have normalised keys, and minValues has an entry for each.
	requirements   []requirement.Requirement
	minValues      []int
	labels, limits map[string]string
}

func describeNodes[R requirement.Written](d dialect, at report.Field, written []R) *nodes {
	n := &nodes{dialect: d, requirementsAt: at, requirements: placement.Normalize(requirement.FromExpressions(written))}
	for _, r := range written {
		n.minValues = append(n.minValues, minValuesOf(r))
	}
	return n
}

// advise warns of what is accepted, and then launches no node or not the one that was meant.
func (n *nodes) advise() {
	n.warnOfLimitNames()
	n.warnOfKeys()
	if !n.requirementsAt.Valid() || n.warnOfConflicts() {
		return
	}
	all := n.withLabels()
	if !n.isOnAWS(all) && !n.namesTypeOfAWS() {
		return
	}
	table := n.table.OrBuiltIn()
	conditions := requirement.Combine(all)
	if len(table.UnlistedIn(conditions)) > 0 {
		return
	}
	types, emptiedBy := table.MeetingAll(conditions)
	if emptiedBy != nil {
		n.warnOfNoType(conditions, emptiedBy)
		return
	}
	n.warnOfWindows(conditions, &types)
	n.warnOfVariety(&types)
	n.warnOfSmallLimits(types)
}

// withLabels returns the requirements, and after them those of having each label.
func (n *nodes) withLabels() []requirement.Requirement {
	return slices.Concat(n.requirements, placement.Normalize(requirement.FromLabels(n.labels)))
}

// isOnAWS tells a Provisioner's cloud by its keys, since it names none.
func (d dialect) isOnAWS(requirements []requirement.Requirement) bool {
	isOfAWS := func(r requirement.Requirement) bool { return strings.HasPrefix(r.Key, awsPrefix) }
	return d.aws || d.kind == provisioner && slices.ContainsFunc(requirements, isOfAWS)
}

// namesTypeOfAWS reports whether a Provisioner shows its cloud by an instance type that it lists.
func (n *nodes) namesTypeOfAWS() bool {
	isKnown := func(name string) bool { return n.table.OrBuiltIn().Has(instance.TypeKey, name) }
	return n.kind == provisioner && slices.ContainsFunc(n.requirements, func(r requirement.Requirement) bool {
		return r.Key == instance.TypeKey && slices.ContainsFunc(r.Values, isKnown)
	})
}

// warnOfConflicts reports what no node can meet together, and returns whether there is any.
func (n *nodes) warnOfConflicts() (found bool) {
	for _, condition := range requirement.Combine(n.requirements) {
		if condition.Empty() {
			n.requirementsAt.Index(slices.Max(condition.Sources)).Report(contradictionRule,
				"no node can meet all the requirements on %q, so none is launched", condition.Key)
			found = true
			continue
		}
		if value, labelled := n.labels[condition.Key]; labelled && !condition.Has(value) {
			n.labelsAt.Key(condition.Key).Report(contradictionRule,
				"the requirements ask for %s, which rules out %q, so no node is launched", condition, value)
			found = true
		}
		for _, i := range condition.Sources {
			if condition.Count() < n.minValues[i] {
				n.warnOfMinValues(i, condition.Count(), "are possible")
				found = true
			}
		}
	}
	return found
}

func (n *nodes) warnOfMinValues(i, count int, which string) {
	n.requirementsAt.Index(i).Child("minValues").Lenient().Report(minValuesRule,
		"minValues is %d, and only %d distinct values %s, so no node is launched", n.minValues[i], count, which)
}

// sourceOf returns the first requirement or label that a condition was made from.
func (n *nodes) sourceOf(condition *requirement.Condition) report.Field {
	i := condition.Sources[0]
	if i < len(n.requirements) {
		return n.requirementsAt.Index(i)
	}
	return n.labelsAt.Key(slices.Sorted(maps.Keys(n.labels))[i-len(n.requirements)])
}

// warnOfWindows reports nodes that must run Windows, on instance types that cannot.
func (n *nodes) warnOfWindows(conditions requirement.Conditions, types *instance.Set) {
	system, _ := conditions.Get(placement.OSKey)
	if system.Has("linux") || !system.Has("windows") {
		return
	}
	amd64 := n.table.OrBuiltIn().Meeting(requirement.Condition{
		Key: instance.ArchKey, Set: requirement.NewSet(requirement.In, []string{"amd64"}),
	})
	if !types.Overlaps(&amd64) {
		n.sourceOf(&system).Report(noTypeRule,
			"Windows runs only on amd64, and the allowed instance types are all arm64, so no node is launched")
	}
}

// warnOfNoType names the condition that rules out the last instance type, and one that it clashes with.
func (n *nodes) warnOfNoType(conditions requirement.Conditions, last *requirement.Condition) {
	at, table := n.sourceOf(last), n.table.OrBuiltIn()
	own := table.Meeting(*last)
	if own.Empty() {
		at.Report(noTypeRule, "no known instance type has %s, so no node is launched", last)
		return
	}
	for _, other := range conditions {
		if !instance.Decides(other.Key) {
			continue
		}
		if theirs := table.Meeting(other); !theirs.Empty() && !theirs.Overlaps(&own) {
			at.Report(noTypeRule, "no known instance type has both %s and %s, so no node is launched", other, last)
			return
		}
	}
	at.Report(noTypeRule,
		"no known instance type has %s and meets the other requirements, so no node is launched", last)
}

// warnOfVariety reports a minValues that the instance types cannot meet.
func (n *nodes) warnOfVariety(types *instance.Set) {
	for i, r := range n.requirements {
		if n.minValues[i] <= 1 || !instance.Decides(r.Key) {
			continue
		}
		count, _ := n.table.OrBuiltIn().CountValues(types, r.Key, n.minValues[i])
		if count < n.minValues[i] {
			n.warnOfMinValues(i, count, "are found among the instance types that meet the requirements")
		}
	}
}
