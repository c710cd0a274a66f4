package placement

import (
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// Label keys that pools and placement share.
const (
	CapacityTypeKey = "karpenter.sh/capacity-type"
	HostnameKey     = "kubernetes.io/hostname"
	OSKey           = "kubernetes.io/os"
	ZoneKey         = "topology.kubernetes.io/zone"
	RegionKey       = "topology.kubernetes.io/region"
)

// CapacityTypes are the values of CapacityTypeKey.
var CapacityTypes = []string{"on-demand", "spot", "reserved"}

// NormalKey returns the well-known key that a key is an alias of, or else the key itself.
func NormalKey(key string) string {
	switch key {
	case "failure-domain.beta.kubernetes.io/zone", "topology.ebs.csi.aws.com/zone":
		return ZoneKey
	case "failure-domain.beta.kubernetes.io/region":
		return RegionKey
	case "beta.kubernetes.io/arch":
		return instance.ArchKey
	case "beta.kubernetes.io/os":
		return OSKey
	case "beta.kubernetes.io/instance-type":
		return instance.TypeKey
	}
	return key
}

// Normalize replaces, in place, each key that is an alias of a well-known one.
func Normalize(requirements []requirement.Requirement) []requirement.Requirement {
	for i := range requirements {
		requirements[i].Key = NormalKey(requirements[i].Key)
	}
	return requirements
}
