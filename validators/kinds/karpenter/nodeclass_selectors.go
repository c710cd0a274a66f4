package karpenter

import (
	"cmp"

	awsv1 "github.com/validatord/validatord/gen/validatord/aws/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var selectorRule = report.Declare(report.Rule{
	ID: "karpenter.nodeclass.selector", Stage: report.Admission,
	Summary: "Subnets and security groups have a selector term. Each term chooses in one way, by tags that are not " +
		"empty. A field that Karpenter ignores beside an id or a name is a warning where the CRD lets it through.",
	Remedy:  "Give each id, each name and each set of tags a term of its own.",
	Example: "# EC2NodeClass\nspec: {subnetSelectorTerms: [{id: subnet-0a1b, tags: {team: data}}]}",
})

// validateTags checks the tags of a term, and returns whether it has that field.
func validateTags(termAt report.Field, tags map[string]string) bool {
	at := termAt.Child("tags")
	for key, value := range tags {
		if key == "" || value == "" {
			at.Key(key).Report(selectorRule, "a tag needs a key and a value; write \"*\" for any value")
		}
	}
	return len(tags) > 0 || at.GivenEmpty()
}

func validateImageTerm(at report.Field, term *awsv1.AMISelectorTerm) {
	hasTags := validateTags(at, term.GetTags())
	hasFilter := hasTags || term.Name != nil || term.Owner != nil
	switch {
	case !hasTags && cmp.Or(term.Id, term.Name, term.Alias, term.SsmParameter) == nil:
		at.Report(selectorRule, "the term chooses nothing; add alias, id, name, tags or ssmParameter")
	case term.Id != nil && (hasFilter || term.Alias != nil):
		at.Report(selectorRule, "id cannot share a term with alias, name, owner or tags; remove those, or the id")
	case term.Alias != nil && hasFilter:
		at.Report(selectorRule, "alias cannot share a term with name, owner or tags; remove those, or the alias")
	case term.SsmParameter != nil && cmp.Or(term.Id, term.Alias) != nil:
		at.Child("ssmParameter").Lenient().Report(selectorRule, "beside an id or an alias this is ignored; remove one")
	case term.GetSsmParameter() != "" && hasFilter:
		at.Lenient().Report(selectorRule, "beside ssmParameter, name, owner and tags are ignored; remove them")
	}
}

// mixture gathers the terms of a list that have one field beside others that it excludes.
// The CRD refuses the list only if all of its terms are such.
type mixture struct {
	field, others string
	// ignoresOthers says that Karpenter goes by the field alone.
	ignoresOthers bool
	terms         []int
}

func (m *mixture) note(i int, isMixed bool) {
	if isMixed {
		m.terms = append(m.terms, i)
	}
}

func (m *mixture) isRefused(count int) bool { return count > 0 && len(m.terms) == count }

func (m *mixture) report(at report.Field, count int) {
	for _, i := range m.terms {
		switch {
		case m.isRefused(count):
			at.Index(i).Report(selectorRule, "%s cannot share a term with %s; give each its own", m.field, m.others)
		case m.ignoresOthers:
			at.Index(i).Lenient().Report(selectorRule,
				"Karpenter goes by the %s, and ignores %s in the same term; give each its own", m.field, m.others)
		}
	}
}

func validateSelectors(at report.Field, spec *awsv1.EC2NodeClassSpec) {
	validateSubnets(at.Child("subnetSelectorTerms"), spec.GetSubnetSelectorTerms())
	validateSecurityGroups(at.Child("securityGroupSelectorTerms"), spec.GetSecurityGroupSelectorTerms())
	validateReservations(at.Child("capacityReservationSelectorTerms"), spec.GetCapacityReservationSelectorTerms())
	group, groupAt := spec.GetPlacementGroupSelector(), at.Child("placementGroupSelector")
	switch {
	case group == nil:
	case group.Id == nil && group.Name == nil:
		groupAt.Report(selectorRule, "the selector chooses nothing; add id or name")
	case group.Id != nil && group.Name != nil:
		groupAt.Report(selectorRule, "id and name exclude each other; keep one")
	}
}

func validateSubnets(at report.Field, terms []*awsv1.SubnetSelectorTerm) {
	if len(terms) == 0 {
		at.Report(selectorRule, "the nodes need a subnet; add a term with tags or an id")
	}
	withID := mixture{field: "id", others: "tags", ignoresOthers: true}
	for i, term := range terms {
		hasID, hasTags := pod.OrEmpty(term).Id != nil, validateTags(at.Index(i), term.GetTags())
		if !hasID && !hasTags {
			at.Index(i).Report(selectorRule, "the term chooses nothing; add id or tags")
		}
		withID.note(i, hasID && hasTags)
	}
	withID.report(at, len(terms))
}

func validateSecurityGroups(at report.Field, terms []*awsv1.SecurityGroupSelectorTerm) {
	if len(terms) == 0 {
		at.Report(selectorRule, "the nodes need a security group; add a term with tags, a name or an id")
	}
	withID := mixture{field: "id", others: "a name or tags", ignoresOthers: true}
	withName := mixture{field: "name", others: "an id or tags"}
	nameOverTags := mixture{field: "name", others: "tags", ignoresOthers: true}
	for i, term := range terms {
		term := pod.OrEmpty(term)
		hasID, hasName, hasTags := term.Id != nil, term.Name != nil, validateTags(at.Index(i), term.GetTags())
		if !hasID && !hasName && !hasTags {
			at.Index(i).Report(selectorRule, "the term chooses nothing; add id, name or tags")
		}
		withID.note(i, hasID && (hasName || hasTags))
		withName.note(i, hasName && (hasID || hasTags))
		nameOverTags.note(i, !hasID && hasName && hasTags)
	}
	if withName.isRefused(len(terms)) {
		withName.report(at, len(terms))
		return
	}
	withID.report(at, len(terms))
	nameOverTags.report(at, len(terms))
}

func validateReservations(at report.Field, terms []*awsv1.CapacityReservationSelectorTerm) {
	if len(terms) == 0 && at.GivenEmpty() {
		at.Report(selectorRule, "the list cannot be empty; add a term, or remove it")
	}
	withID := mixture{field: "id", others: "tags, ownerID or instanceMatchCriteria"}
	for i, term := range terms {
		term := pod.OrEmpty(term)
		hasFilter := validateTags(at.Index(i), term.GetTags()) || term.InstanceMatchCriteria != nil
		if term.Id == nil && !hasFilter {
			at.Index(i).Report(selectorRule, "the term chooses nothing; add id, tags or instanceMatchCriteria")
		}
		withID.note(i, term.Id != nil && (hasFilter || term.OwnerId != nil))
	}
	withID.report(at, len(terms))
}
