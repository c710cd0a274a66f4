// Package karpenter holds the rules of NodePool, NodeClaim and Provisioner.
//
// The three share taints and requirements, but differ in who refuses a mistake in them.
package karpenter

import (
	"github.com/validatord/validatord/validators/quantity"
	"github.com/validatord/validatord/validators/report"
	"github.com/validatord/validatord/validators/requirement"
)

// Pool is what a NodePool or a Provisioner offers to pods.
type Pool struct {
	Weight *int32
	// Requirements include the labels, and those that Karpenter adds. Their keys are normalised.
	Requirements []requirement.Requirement
	// MinValues holds, by key, how many values must stay possible.
	MinValues map[string]int
	Taints    []Taint
	Limits    quantity.List
	// Static pools keep a fixed number of nodes.
	Static bool
	// Provider is the API group of the node class.
	Provider string
}

// Taint is a taint in any of the protos.
type Taint interface {
	GetKey() string
	GetValue() string
	GetEffect() string
}

// dialect is the kind whose rules apply.
type dialect struct {
	kind kind
	// aws says that the AWS provider's CRD and controller apply too.
	aws bool
}

type kind uint8

const (
	nodePool kind = iota
	nodeClaim
	provisioner
)

// inGo returns a field for a rule that Karpenter checks in Go, and not in its CRD.
// A NodePool's controller does, a Provisioner's webhook does, and for a NodeClaim nothing does.
func (d dialect) inGo(at report.Field) report.Field {
	switch d.kind {
	case nodePool:
		return at.In(report.Controller)
	case provisioner:
		return at.In(report.Admission)
	default:
		return at.Lenient()
	}
}

// offer returns what a pool's requirements, labels and taints offer.
func offer[R requirement.Written, T Taint](requirements []R, labels map[string]string, taints []T) Pool {
	pool := Pool{Requirements: Normalize(append(requirement.FromExpressions(requirements), requirement.FromLabels(labels)...))}
	for _, taint := range taints {
		pool.Taints = append(pool.Taints, taint)
	}
	return pool
}
