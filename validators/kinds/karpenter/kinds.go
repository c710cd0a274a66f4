package karpenter

import (
	"cmp"

	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/report"
)

const (
	group    = "karpenter.sh"
	upstream = "Karpenter 1.14.1"
)

// Kinds describes Karpenter's kinds.
var Kinds = []*kind.Kind{
	{
		Group: group, Version: "v1", Name: "NodePool", Resource: "nodepools",
		Purpose: kind.Provisions, Informs: kind.Placement,
		DecodedAt: report.Controller,
		Upstream:  upstream,
		Rules:     kind.RulesOf(validateNodePool),
	},
	{
		Group: group, Version: "v1", Name: "NodeClaim", Resource: "nodeclaims",
		Purpose:   kind.Provisions,
		DecodedAt: report.Controller,
		Upstream:  upstream,
		Rules:     kind.RulesOf(validateNodeClaim),
	},
	{
		Group: group, Version: "v1alpha5", Name: "Provisioner", Resource: "provisioners",
		Purpose: kind.Provisions, Informs: kind.Placement,
		DecodedAt: report.Admission,
		Upstream:  "Karpenter 0.22.1, with the fields of 0.32.10",
		Rules:     kind.RulesOf(validateProvisioner),
	},
}

// supplying returns the facts of an object that is a pool.
func supplying[O meta.Object](object O, offer func(O) placement.Pool) kind.Facts {
	return kind.Facts{Supply: func() placement.Supply {
		kindName := string(object.ProtoReflect().Descriptor().Name())
		name := cmp.Or(object.GetMetadata().GetName(), object.GetMetadata().GetGenerateName())
		return placement.Supply{Place: placement.PoolPlace(kindName, name, offer(object))}
	}}
}
