package placement

import (
	"cmp"

	"github.com/validatord/validatord/validators/internal/requirement"
)

// Label keys that pools and placement share.
const (
	CapacityTypeKey = "karpenter.sh/capacity-type"
	HostnameKey     = "kubernetes.io/hostname"
	AWSGroup        = "karpenter.k8s.aws"
)

// CapacityTypes are the values of CapacityTypeKey.
var CapacityTypes = []string{"on-demand", "spot", "reserved"}

var aliases = map[string]string{
	"failure-domain.beta.kubernetes.io/zone":   "topology.kubernetes.io/zone",
	"failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
	"beta.kubernetes.io/arch":                  "kubernetes.io/arch",
	"beta.kubernetes.io/os":                    "kubernetes.io/os",
	"beta.kubernetes.io/instance-type":         "node.kubernetes.io/instance-type",
	"topology.ebs.csi.aws.com/zone":            "topology.kubernetes.io/zone",
}

// NormalKey returns the well-known key that a key is an alias of, or else the key itself.
func NormalKey(key string) string { return cmp.Or(aliases[key], key) }

// Normalize replaces, in place, each key that is an alias of a well-known one.
func Normalize(requirements []requirement.Requirement) []requirement.Requirement {
	for i := range requirements {
		requirements[i].Key = NormalKey(requirements[i].Key)
	}
	return requirements
}
