package karpenter

import (
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/report"
)

const (
	group        = "karpenter.sh"
	awsGroup     = "karpenter.k8s.aws"
	awsClassKind = "EC2NodeClass"
	upstream     = "Karpenter 1.14.1"
)

// Kinds describes Karpenter's kinds.
var Kinds = []*kind.Kind{
	{
		Group: group, Version: "v1", Name: "NodePool", Resource: "nodepools",
		Purpose: kind.Provisions, Informs: kind.Placement,
		DecodedAt: report.Controller,
		Upstream:  upstream,
		Moved: map[string]string{
			"spec.template.spec.kubelet":                 "it moved to spec.kubelet of the EC2NodeClass in v1",
			"spec.template.spec.kubeletConfiguration":    "it moved to spec.kubelet of the EC2NodeClass in v1",
			"spec.template.spec.nodeClassRef.apiVersion": "v1 has group in its place, with no version",
		},
		Rules: kind.RulesOf(validateNodePool),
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
	{
		Group: awsGroup, Version: "v1", Name: awsClassKind, Resource: "ec2nodeclasses",
		Purpose: kind.Provisions, Informs: kind.Placement,
		DecodedAt: report.Controller,
		Upstream:  "Karpenter's AWS provider 1.14.1",
		Rules:     kind.RulesOf(validateNodeClass),
	},
	{
		Group: group, Version: "v1alpha1", Name: "NodeOverlay", Resource: "nodeoverlays",
		Purpose: kind.Context, Informs: kind.Placement,
		DecodedAt: report.Controller,
		Rules:     kind.RulesOf(readOverlay),
	},
}
