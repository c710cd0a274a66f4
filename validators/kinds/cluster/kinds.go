// Package cluster describes the objects that say what a cluster offers and allows. They are context for jobs.
package cluster

import (
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/quota"
	"github.com/validatord/validatord/validators/internal/report"
)

// Kinds describes ResourceQuota and Node.
var Kinds = []*kind.Kind{
	{
		Version: "v1", Name: "ResourceQuota", Resource: "resourcequotas", Namespaced: true,
		Purpose: kind.Context, Informs: kind.Quotas,
		BuiltIn: true, DecodedAt: report.Admission,
		Rules: kind.RulesOf(readQuota),
	},
	{
		Version: "v1", Name: "Node", Resource: "nodes",
		Purpose: kind.Context, Informs: kind.Placement,
		BuiltIn: true, DecodedAt: report.Admission,
		Rules: kind.RulesOf(readNode),
	},
}

func readQuota(in kind.Input[*kubev1.ResourceQuota]) kind.Facts {
	return kind.Facts{Quota: func() quota.Quota { return quota.Read(in.Object) }}
}

func readNode(in kind.Input[*kubev1.Node]) kind.Facts {
	supply := func() placement.Supply { return placement.Supply{Place: placement.NodePlace(in.Object)} }
	return kind.Facts{Supply: supply}
}
