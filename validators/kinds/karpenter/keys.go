package karpenter

import (
	"slices"
	"strings"
	"sync"

	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/report"
)

var restrictedRule = report.Declare(report.Rule{
	ID: "karpenter.key.restricted", Stage: report.Admission,
	Summary: "No label or requirement has a key that Karpenter or its cloud provider keeps to itself, " +
		"but for the well-known ones.",
	Remedy:  "Mend the spelling of a well-known key, or use a domain of your own.",
	Example: "# NodePool\nspec: {template: {metadata: {labels: {karpenter.sh/team: data}}}}",
})

const (
	nodePoolKey     = "karpenter.sh/nodepool"
	provisionerKey  = "karpenter.sh/provisioner-name"
	windowsBuildKey = "node.kubernetes.io/windows-build"
	zoneIDKey       = "topology.k8s.aws/zone-id"

	awsPrefix          = awsGroup + "/"
	classKey           = awsPrefix + "ec2nodeclass"
	sandboxKey         = awsPrefix + "nitro-sandbox"
	tenancyKey         = awsPrefix + "instance-tenancy"
	reservationIDKey   = awsPrefix + "capacity-reservation-id"
	reservationTypeKey = awsPrefix + "capacity-reservation-type"
	interruptibleKey   = awsPrefix + "capacity-reservation-interruptible"
)

// commonKeys are well known on every cloud.
var commonKeys = []string{
	placement.ZoneKey, placement.RegionKey, instance.TypeKey, instance.ArchKey, placement.OSKey,
	placement.CapacityTypeKey, windowsBuildKey,
}

// awsKeys are those under the AWS provider's domain that its CRDs let a pool use.
var awsKeys = sync.OnceValue(func() []string {
	keys := slices.DeleteFunc(instance.Keys(), func(key string) bool { return !strings.HasPrefix(key, awsPrefix) })
	return append(keys, classKey, sandboxKey, tenancyKey, reservationIDKey, reservationTypeKey, interruptibleKey,
		awsPrefix+"placement-group-id", awsPrefix+"placement-group-partition")
})

// provider is the API group of a node class.
type provider string

// leavesOpen reports whether the provider's nodes get a label that a pool need not declare.
func (p provider) leavesOpen(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	switch {
	case slices.Contains(commonKeys, key):
		return true
	case p == awsGroup:
		return slices.Contains(awsKeys(), key) || key == zoneIDKey
	default:
		// We hold no list for other providers, so any label under their own domain may be theirs.
		return domain == string(p) || p == "karpenter.azure.com" && domain == "kubernetes.azure.com"
	}
}

// restricts reports whether Karpenter passes over a pod that selects on a label. nameKey holds the pool's name.
func (p provider) restricts(key, nameKey string) bool {
	domain, _, prefixed := strings.Cut(key, "/")
	isUnder := func(parent string) bool {
		return prefixed && (domain == parent || strings.HasSuffix(domain, "."+parent))
	}
	switch {
	case key == placement.HostnameKey:
		return true
	case isUnder(group):
		return key != nameKey && key != placement.CapacityTypeKey
	case p == awsGroup && isUnder(awsGroup):
		// The CRDs let a pool use these two, which the scheduler does not count as well known.
		return key == classKey || key == sandboxKey || !slices.Contains(awsKeys(), key)
	}
	return false
}

// isOwnKey reports whether a key is under Karpenter's domain, by the CRD's loose test.
func isOwnKey(key string) bool { return strings.HasSuffix(firstPart(key), "karpenter.sh") }

func firstPart(key string) string {
	first, _, _ := strings.Cut(key, "/")
	return first
}

// validateKey checks the key of a label or a requirement.
func (d dialect) validateKey(at report.Field, key string) {
	switch reason, meant := d.restriction(at, key); {
	case reason != "":
		at.Refuse(restrictedRule, meant, "%q %s", key, reason)
	case label.KeyFault(key) != "":
		label.ValidateKey(d.outsideCRD(at), key)
	}
}

// restriction says why a key cannot be used, or "".
func (d dialect) restriction(at report.Field, key string) (reason, meant string) {
	const own = "is set by Karpenter on each node; remove it"
	switch {
	case slices.Contains(commonKeys, key):
	case key == placement.HostnameKey,
		key == nodePoolKey && d.kind == nodePool,
		key == provisionerKey && d.kind == provisioner:
		return own, ""
	case d.kind == provisioner:
		if domain, _, prefixed := strings.Cut(key, "/"); prefixed && isRestrictedDomain(domain) {
			reason = "is under a restricted domain; use a well-known key, or a domain of your own"
			return reason, at.Nearest(key, commonKeys)
		}
	case isOwnKey(key) && key != nodePoolKey:
		return "is under karpenter.sh, which is restricted; use a domain of your own", at.Nearest(key, commonKeys)
	case d.aws && strings.HasSuffix(firstPart(key), awsGroup) && !slices.Contains(awsKeys(), key):
		return "is not a label of the AWS provider; mend it, or use a domain of your own", at.Nearest(key, awsKeys())
	}
	return "", ""
}

func isRestrictedDomain(domain string) bool {
	switch domain {
	case "kops.k8s.io", "node.kubernetes.io", "testing.karpenter.sh":
		return false
	}
	return strings.HasSuffix(domain, "kubernetes.io") || strings.HasSuffix(domain, "k8s.io") ||
		strings.HasSuffix(domain, group)
}
