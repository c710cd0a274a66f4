package kueue

import (
	"testing"

	kueuev1 "github.com/validatord/validatord/gen/validatord/kueue/v1"
)

func TestOnlyAQueueThatCannotBorrowIsCapped(t *testing.T) {
	groups := []*kueuev1.ResourceGroup{{
		CoveredResources: []string{"cpu"},
		Flavors: []*kueuev1.FlavorQuotas{{
			Name: new("spot"), Resources: []*kueuev1.ResourceQuota{{Name: new("cpu"), NominalQuota: new("8")}},
		}},
	}}
	for want, specs := range map[string][]*kueuev1.ClusterQueueSpec{
		"8": {{ResourceGroups: groups}},
		"":  {{ResourceGroups: groups, CohortName: new("all")}, {ResourceGroups: groups, Cohort: new("all")}},
	} {
		for _, spec := range specs {
			flavor := offerOf(spec).Groups[0].Flavors[0]
			if flavor.Name != "spot" || flavor.Most.Texts()["cpu"] != want {
				t.Errorf("%v: got %v", spec, flavor)
			}
		}
	}
}
