package karpenter

import (
	"slices"
	"strings"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

var nearMissRule = report.Declare(report.Rule{
	ID:      "karpenter.near-miss",
	Summary: "No key, value or node class kind is a near miss of a well-known one, such as x86_64 for amd64.",
	Remedy:  "Write the suggestion.",
	Example: "# NodeClaim\nspec: {requirements: [{key: kubernetes.io/arch, operator: In, values: [x86_64]}]}",
})

// warnOfKeys reports each key under a shared domain that is almost a well-known one.
func (n *nodes) warnOfKeys() {
	const custom = "%q is not well known, so it is a custom label and chooses no machine"
	// Each suggestion is tried on the whole pool, so their number is bounded.
	const mostTrials = 3
	trials := 0
	for i, r := range n.requirements {
		at := n.requirementsAt.Index(i).Child("key")
		meant := n.keyMeant(at, r.Key)
		if meant == "" {
			continue
		}
		trials++
		if trials <= mostTrials && n.launchesWithKey(i, meant) {
			at.Suggest(nearMissRule, meant, custom+"; did you mean %s?", r.Key, meant)
		} else {
			at.Report(nearMissRule, custom, r.Key)
		}
	}
	// Pods may select on a label as it is, so it draws no suggestion. It is no mistake at all if it has a value
	// of its own, or if a requirement chooses the machines.
	for key, value := range n.labels {
		at := n.labelsAt.Key(key).OnKey()
		meant := n.keyMeant(at, key)
		isRequired := func(r requirement.Requirement) bool { return r.Key == meant }
		if meant != "" && n.someNodeHas(meant, value) && !slices.ContainsFunc(n.requirements, isRequired) {
			at.Report(nearMissRule, custom+"; to choose machines, add a requirement on %s", key, meant)
		}
	}
}

// keyMeant returns the well-known key that a key is almost, or "".
func (d dialect) keyMeant(at report.Field, key string) string {
	domain, name, _ := strings.Cut(key, "/")
	isOfKubernetes := strings.HasSuffix(domain, "kubernetes.io")
	switch {
	case !isOfKubernetes && !strings.HasPrefix(domain, "karpenter."),
		strings.HasPrefix(domain, "node-r"),
		slices.Contains(commonKeys, placement.NormalKey(key)),
		slices.Contains(awsKeys(), key),
		label.KeyFault(key) != "":
		return ""
	case isOfKubernetes && (d.aws || d.kind == provisioner) && slices.Contains(awsKeys(), awsPrefix+name):
		return awsPrefix + name
	}
	for _, known := range commonKeys {
		if strings.HasSuffix(known, "/"+name) {
			return known
		}
	}
	return at.Nearest(key, commonKeys)
}

// launchesWithKey reports whether a node could still be launched if one requirement had another key.
func (n *nodes) launchesWithKey(i int, key string) bool {
	all := n.withLabels()
	all[i].Key = key
	conditions := requirement.Combine(all)
	changed, _ := conditions.Get(key)
	values, isListed := changed.Listed()
	exists := func(value string) bool { return n.someNodeHas(key, value) }
	if changed.Count() < max(n.minValues[i], 1) || isListed && !slices.ContainsFunc(values, exists) {
		return false
	}
	if !n.isOnAWS(all) {
		return true
	}
	_, emptiedBy := n.table.OrBuiltIn().MeetingAll(conditions)
	return emptiedBy == nil
}

// someNodeHas is true unless we know all the values of a well-known label, and this is not one.
func (d dialect) someNodeHas(key, value string) bool {
	if known := knownValues(key); known != nil {
		return slices.Contains(known, value)
	}
	isOfAWS := d.aws || strings.HasPrefix(key, awsPrefix)
	return !isOfAWS || !instance.Decides(key) || d.table.OrBuiltIn().Has(key, value)
}

func knownValues(key string) []string {
	switch key {
	case instance.ArchKey:
		return architectures
	case placement.OSKey:
		return systems
	case placement.CapacityTypeKey:
		return placement.CapacityTypes
	case tenancyKey:
		return tenancies
	}
	return nil
}

var (
	architectures = []string{"amd64", "arm64"}
	systems       = []string{"linux", "windows"}
)

// warnOfValue reports a value that no node has for a well-known key.
func (d dialect) warnOfValue(at report.Field, key, value string) {
	if d.someNodeHas(key, value) {
		return
	}
	known := knownValues(key)
	if known == nil {
		d.warnOfInstanceValue(at, key, value)
		return
	}
	meant := usualName(value)
	if !slices.Contains(known, meant) {
		meant = at.Nearest(value, known)
	}
	if meant != "" || key == placement.CapacityTypeKey {
		at.Suggest(nearMissRule, meant, "no node has %q for %s; write %s", value, key, display.Or(known))
	}
}

func usualName(architecture string) string {
	switch strings.ToLower(architecture) {
	case "x86_64", "x86-64", "x86", "x64":
		return "amd64"
	case "aarch64", "arm":
		return "arm64"
	}
	return ""
}

// warnOfInstanceValue reports a value that is not in the table only if it cannot be that of a newer type.
func (d dialect) warnOfInstanceValue(at report.Field, key, value string) {
	table, meant := d.table.OrBuiltIn(), strings.ToLower(value)
	family, size, hasSize := strings.Cut(meant, ".")
	switch {
	case table.Has(key, meant):
	case key == instance.FamilyKey && hasSize:
		at.Report(nearMissRule, "%q is an instance type, not a family; list it under %s", value, instance.TypeKey)
		return
	case key == instance.TypeKey && !hasSize && table.Has(instance.FamilyKey, family):
		at.Report(nearMissRule, "%q is a family, not an instance type; list it under %s", value, instance.FamilyKey)
		return
	case key == instance.TypeKey && hasSize && !mayBeSize(size):
		meant = family + "." + at.Nearest(size, table.Values(instance.SizeKey))
	case key == instance.SizeKey && !mayBeSize(meant):
		meant = at.Nearest(meant, table.Values(key))
	default:
		return
	}
	if !table.Has(key, meant) {
		meant = ""
	}
	at.Suggest(nearMissRule, meant, "no instance type has %q for %s", value, key)
}

func mayBeSize(size string) bool {
	switch strings.TrimLeft(size, "0123456789") {
	case "nano", "micro", "small", "medium", "large", "xlarge":
		return true
	}
	return strings.HasPrefix(size, "metal")
}
