package karpenter

import (
	"slices"
	"strings"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	restrictedRule = report.Declare(report.Rule{
		ID: "karpenter.key.restricted", Stage: report.Admission,
		Summary: "No label or requirement has a key that Karpenter or its cloud provider keeps to itself, but for the well-known ones.",
		Remedy:  "Mend the spelling of a well-known key, or use a domain of your own.",
		Example: "# NodePool\nspec: {template: {metadata: {labels: {karpenter.sh/team: data}}}}",
	})
	nearMissRule = report.Declare(report.Rule{
		ID:      "karpenter.near-miss",
		Summary: "No key, value or node class kind is a near miss of a well-known one, such as x86_64 for amd64.",
		Remedy:  "Write the suggestion.",
		Example: "# NodeClaim\nspec: {requirements: [{key: kubernetes.io/arch, operator: In, values: [x86_64]}]}",
	})
)

const (
	nodePoolKey    = "karpenter.sh/nodepool"
	provisionerKey = "karpenter.sh/provisioner-name"
	zoneKey        = "topology.kubernetes.io/zone"
	regionKey      = "topology.kubernetes.io/region"
	typeKey        = "node.kubernetes.io/instance-type"
	archKey        = "kubernetes.io/arch"
	osKey          = "kubernetes.io/os"
	tenancyKey     = placement.AWSGroup + "/instance-tenancy"
	awsClassKind   = "EC2NodeClass"
)

var (
	commonKeys = []string{zoneKey, regionKey, typeKey, archKey, osKey, placement.CapacityTypeKey, "node.kubernetes.io/windows-build"}
	awsKeys    = under(placement.AWSGroup,
		"capacity-reservation-id", "capacity-reservation-interruptible", "capacity-reservation-type", "ec2nodeclass",
		"instance-accelerator-count", "instance-accelerator-manufacturer", "instance-accelerator-name",
		"instance-capability-flex", "instance-category", "instance-cpu", "instance-cpu-manufacturer",
		"instance-cpu-sustained-clock-speed-mhz", "instance-ebs-bandwidth", "instance-encryption-in-transit-supported",
		"instance-family", "instance-generation", "instance-gpu-count", "instance-gpu-manufacturer", "instance-gpu-memory",
		"instance-gpu-name", "instance-hypervisor", "instance-local-nvme", "instance-memory", "instance-network-bandwidth",
		"instance-size", "instance-tenancy", "nitro-sandbox", "placement-group-id", "placement-group-partition")
)

func under(domain string, names ...string) []string {
	for i, name := range names {
		names[i] = domain + "/" + name
	}
	return names
}

// provider is the API group of a node class.
type provider string

// leavesOpen reports whether the provider's nodes get a label that a pool need not declare.
func (p provider) leavesOpen(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	switch {
	case slices.Contains(commonKeys, key):
		return true
	case p == placement.AWSGroup:
		return slices.Contains(awsKeys, key) || key == "topology.k8s.aws/zone-id"
	default:
		// We hold no list for other providers, so any label under their own domain may be theirs.
		return domain == string(p) || p == "karpenter.azure.com" && domain == "kubernetes.azure.com"
	}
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
	default:
		warnOfKey(at, key)
	}
}

// restriction says why a key cannot be used, or "".
func (d dialect) restriction(at report.Field, key string) (reason, meant string) {
	const own = "is set by Karpenter on each node; remove it"
	switch {
	case slices.Contains(commonKeys, key):
	case key == placement.HostnameKey, key == nodePoolKey && d.kind == nodePool, key == provisionerKey && d.kind == provisioner:
		return own, ""
	case d.kind == provisioner:
		if domain, _, prefixed := strings.Cut(key, "/"); prefixed && isRestrictedDomain(domain) {
			return "is under a restricted domain; use a well-known key, or a domain of your own", at.Nearest(key, commonKeys)
		}
	case isOwnKey(key) && key != nodePoolKey:
		return "is under karpenter.sh, which is restricted; use a domain of your own", at.Nearest(key, commonKeys)
	case d.aws && strings.HasSuffix(firstPart(key), placement.AWSGroup) && !slices.Contains(awsKeys, key):
		return "is not a label of the AWS provider; mend it, or use a domain of your own", at.Nearest(key, awsKeys)
	}
	return "", ""
}

func isRestrictedDomain(domain string) bool {
	switch domain {
	case "kops.k8s.io", "node.kubernetes.io", "testing.karpenter.sh":
		return false
	}
	return strings.HasSuffix(domain, "kubernetes.io") || strings.HasSuffix(domain, "k8s.io") || strings.HasSuffix(domain, "karpenter.sh")
}

// warnOfKey reports a key under a shared domain that is almost a well-known one.
func warnOfKey(at report.Field, key string) {
	domain, name, _ := strings.Cut(key, "/")
	if !strings.HasSuffix(domain, "kubernetes.io") && !strings.HasPrefix(domain, "karpenter.") || strings.HasPrefix(domain, "node-r") ||
		slices.Contains(commonKeys, placement.NormalKey(key)) || slices.Contains(awsKeys, key) {
		return
	}
	meant := at.Nearest(key, commonKeys)
	for _, known := range commonKeys {
		if strings.HasSuffix(known, "/"+name) {
			meant = known
		}
	}
	if slices.Contains(awsKeys, placement.AWSGroup+"/"+name) && strings.HasSuffix(domain, "kubernetes.io") {
		meant = placement.AWSGroup + "/" + name
	}
	if meant != "" {
		at.Suggest(nearMissRule, meant, "%q is not well known, so it becomes a custom label and chooses nothing; did you mean %s?", key, meant)
	}
}

var (
	knownValues = map[string][]string{
		archKey: {"amd64", "arm64"}, osKey: {"linux", "windows"}, placement.CapacityTypeKey: placement.CapacityTypes,
	}
	otherNames = map[string]string{"x86_64": "amd64", "x86-64": "amd64", "x86": "amd64", "x64": "amd64", "aarch64": "arm64", "arm": "arm64"}
)

// warnOfValue reports a value that no node has for a well-known key.
func warnOfValue(at report.Field, key, value string) {
	known := knownValues[key]
	if known == nil || slices.Contains(known, value) {
		return
	}
	meant := otherNames[strings.ToLower(value)]
	if !slices.Contains(known, meant) {
		meant = at.Nearest(value, known)
	}
	if meant != "" || key == placement.CapacityTypeKey {
		at.Suggest(nearMissRule, meant, "no node has %q for %s; write %s", value, key, display.Or(known))
	}
}
