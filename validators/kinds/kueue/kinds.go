// Package kueue describes the objects by which Kueue adds node labels and tolerations to the jobs that it admits.
// They are context for placement.
package kueue

import (
	kueuev1 "github.com/validatord/validatord/gen/validatord/kueue/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

// Kinds describes ResourceFlavor, LocalQueue and ClusterQueue.
var Kinds = []*kind.Kind{
	describe("ResourceFlavor", "resourceflavors", false, kind.RulesOf(readFlavor)),
	describe("LocalQueue", "localqueues", true, kind.RulesOf(readLocalQueue)),
	describe("ClusterQueue", "clusterqueues", false, kind.RulesOf(readClusterQueue)),
}

func describe(name, resource string, namespaced bool, rules kind.Rules) *kind.Kind {
	return &kind.Kind{
		Group: "kueue.x-k8s.io", Version: "v1beta2", Deprecated: []string{"v1beta1"},
		Name: name, Resource: resource, Namespaced: namespaced,
		Purpose: kind.Context, Informs: kind.Placement,
		DecodedAt: report.Admission,
		Rules:     rules,
	}
}

func readFlavor(in kind.Input[*kueuev1.ResourceFlavor]) kind.Facts {
	spec := in.Object.GetSpec()
	return kind.Facts{Supply: func() placement.Supply {
		return placement.Supply{Flavor: &placement.Flavor{
			NodeLabels: spec.GetNodeLabels(), Tolerations: spec.GetTolerations(),
			Taints: placement.Taints(spec.GetNodeTaints()),
		}}
	}}
}

func readLocalQueue(in kind.Input[*kueuev1.LocalQueue]) kind.Facts {
	return kind.Facts{Supply: func() placement.Supply {
		return placement.Supply{LocalQueueTo: in.Object.GetSpec().GetClusterQueue()}
	}}
}

func readClusterQueue(in kind.Input[*kueuev1.ClusterQueue]) kind.Facts {
	return kind.Facts{Supply: func() placement.Supply {
		return placement.Supply{ClusterQueue: offerOf(in.Object.GetSpec())}
	}}
}

func offerOf(spec *kueuev1.ClusterQueueSpec) *placement.ClusterQueue {
	mayBorrow := spec.GetCohortName() != "" || spec.GetCohort() != ""
	queue := new(placement.ClusterQueue)
	for _, written := range spec.GetResourceGroups() {
		group := placement.ResourceGroup{Resources: written.GetCoveredResources()}
		for _, flavor := range written.GetFlavors() {
			quota := placement.FlavorQuota{Name: flavor.GetName()}
			if !mayBorrow {
				quota.Most = nominalQuotas(flavor)
			}
			group.Flavors = append(group.Flavors, quota)
		}
		queue.Groups = append(queue.Groups, group)
	}
	return queue
}

func nominalQuotas(flavor *kueuev1.FlavorQuotas) quantity.List {
	texts := map[string]string{}
	for _, resource := range flavor.GetResources() {
		texts[resource.GetName()] = resource.GetNominalQuota()
	}
	return quantity.ListOf(texts)
}
