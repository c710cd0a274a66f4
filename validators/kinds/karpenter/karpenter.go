// Package karpenter holds the rules of NodePool, NodeClaim, Provisioner and EC2NodeClass.
//
// The first three share taints and requirements, but differ in who refuses a mistake in them.
package karpenter

import (
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/report"
)

// dialect is the kind whose rules apply.
type dialect struct {
	kind objectKind
	// aws says that the AWS provider's CRD and controller apply too.
	aws bool
	// table holds the caller's instance types. It is nil for the built-in ones.
	table *instance.Table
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
