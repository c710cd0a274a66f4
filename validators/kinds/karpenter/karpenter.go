// Package karpenter holds the rules of NodePool, NodeClaim and Provisioner.
//
// The three share taints and requirements, but differ in who refuses a mistake in them.
package karpenter

import (
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// dialect is the kind whose rules apply.
type dialect struct {
	kind objectKind
	// aws says that the AWS provider's CRD and controller apply too.
	aws bool
}

type objectKind uint8

const (
	nodePool objectKind = iota
	nodeClaim
	provisioner
)

// outsideCRD returns a field for a rule that Karpenter checks in Go, and not in its CRD.
// A NodePool's controller does, a Provisioner's webhook does, and for a NodeClaim nothing does.
func (d dialect) outsideCRD(at report.Field) report.Field {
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
func offer[R requirement.Written, T placement.Taint](requirements []R, labels map[string]string, taints []T) placement.Pool {
	pool := placement.Pool{Requirements: placement.Normalize(append(requirement.FromExpressions(requirements), requirement.FromLabels(labels)...))}
	for _, taint := range taints {
		pool.Taints = append(pool.Taints, taint)
	}
	return pool
}
