// Package kuberay holds the rules of KubeRay's RayCluster, RayJob and RayService.
//
// Each kind has a file of its name. All three describe a cluster, whose checks start in cluster.go.
package kuberay

import (
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/report"
)

// The kinds.
const (
	rayCluster = "RayCluster"
	rayJob     = "RayJob"
	rayService = "RayService"
)

// Kinds describes RayCluster, RayJob and RayService.
var Kinds = []*kind.Kind{
	describe(rayCluster, "rayclusters", kind.RulesOf(validateRayCluster)),
	describe(rayJob, "rayjobs", kind.RulesOf(validateRayJob)),
	describe(rayService, "rayservices", kind.RulesOf(validateRayService)),
}

func describe(name, resource string, rules kind.Rules) *kind.Kind {
	return &kind.Kind{
		Group: "ray.io", Version: "v1", Name: name, Resource: resource, Namespaced: true,
		Purpose:    kind.RunsPods,
		DecodedAt:  report.Controller,
		Upstream:   "KubeRay 1.7.0",
		Deprecated: []string{"v1alpha1"},
		Rules:      rules,
	}
}
