package pod

import (
	"net/netip"
	"strings"

	netutils "k8s.io/utils/net"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var dnsRule = report.Declare(report.Rule{
	ID: "pod.dns", Stage: report.Launch,
	Summary: "The DNS policy is known, None comes with a name server, and servers, search domains and host names are " +
		"well formed.",
	Remedy:  "Give at most 3 IP addresses and 32 lower-case domains.",
	Example: "# PodSpec\ndnsPolicy: None",
})

const (
	maxNameservers    = 3
	maxSearches       = 32
	maxSearchesLength = 2048
	maxHostname       = 64
)

func (c *checker) validateDNS() {
	at, spec := c.at, c.Spec
	if name := spec.GetHostname(); name != "" {
		label.DNSLabel.Validate(at.Child("hostname"), dnsRule, name)
	}
	if name := spec.GetSubdomain(); name != "" {
		label.DNSLabel.Validate(at.Child("subdomain"), dnsRule, name)
	}
	if spec.HostnameOverride != nil {
		c.validateHostnameOverride(Gated(at, "hostnameOverride", kubeversion.HostnameOverride))
	}
	for i, alias := range spec.GetHostAliases() {
		at := at.Child("hostAliases").Index(i)
		ValidateIP(at.Child("ip"), dnsRule, alias.GetIp())
		for j, name := range alias.GetHostnames() {
			label.Subdomain.Validate(at.Child("hostnames").Index(j), dnsRule, name)
		}
	}
	if policy := spec.GetDnsPolicy(); policy != "" {
		at.Child("dnsPolicy").OneOf(dnsRule, policy, "ClusterFirst", "ClusterFirstWithHostNet", "Default", "None")
	}
	if spec.GetDnsPolicy() == "None" && len(spec.GetDnsConfig().GetNameservers()) == 0 {
		at.Child("dnsConfig").Child("nameservers").Report(dnsRule, "dnsPolicy None needs a name server; add one")
	}
	if spec.DnsConfig != nil {
		validateDNSConfig(at.Child("dnsConfig"), spec.GetDnsConfig())
	}
}

func (c *checker) validateHostnameOverride(at report.Field) {
	exclude(at, dnsRule, "hostnameOverride", []choice{
		{"hostNetwork", c.Spec.GetHostNetwork()},
		{"setHostnameAsFQDN", c.Spec.GetSetHostnameAsFqdn()},
	})
	name := c.Spec.GetHostnameOverride()
	if len(name) > maxHostname {
		at.Report(dnsRule, "%q has %d characters; the most is %d", name, len(name), maxHostname)
		return
	}
	label.Subdomain.Validate(at, dnsRule, name)
}

// ValidateIP checks an address under the given rule, and returns whether any release reads it as one.
func ValidateIP(at report.Field, rule *report.Rule, address string) bool {
	ip := netutils.ParseIPSloppy(address)
	if ip == nil {
		at.Report(rule, "%q is not an IP address; write one such as 10.0.0.10", address)
		return false
	}
	strict, err := netip.ParseAddr(address)
	if err != nil || strict.Is4In6() {
		at = at.OnlyIn(kubeversion.StrictAddresses)
		at.Suggest(rule, ip.String(), "%q can be read in two ways; write it as %s", address, ip.String())
	}
	return true
}

func validateDNSConfig(at report.Field, config *kubev1.PodDNSConfig) {
	if count := len(config.GetNameservers()); count > maxNameservers {
		at.Child("nameservers").Report(dnsRule, "there are %d name servers; the most is %d", count, maxNameservers)
	}
	for i, address := range config.GetNameservers() {
		ValidateIP(at.Child("nameservers").Index(i), dnsRule, address)
	}
	searches := config.GetSearches()
	switch length := len(strings.Join(searches, " ")); {
	case len(searches) > maxSearches:
		at.Child("searches").Report(dnsRule,
			"the pod has %d search domains; the most is %d", len(searches), maxSearches)
	case length > maxSearchesLength:
		at.Child("searches").Report(dnsRule,
			"the pod's search domains take %d characters; the most is %d", length, maxSearchesLength)
	}
	for i, search := range searches {
		if fault := searchFault(search); fault != "" {
			at.Child("searches").Index(i).Report(dnsRule, "%q %s", search, fault)
		}
	}
	for i, option := range config.GetOptions() {
		at.Child("options").Index(i).Needs(dnsRule, "name", option.GetName())
	}
}

// searchFault allows what a subdomain does, and '_' anywhere but at the end of a part.
func searchFault(search string) string {
	if search == "." {
		return ""
	}
	search = strings.TrimSuffix(search, ".")
	if strings.Contains(search, "_") {
		parts := strings.Split(search, ".")
		for i, part := range parts {
			if len(part) > 1 && part[0] == '_' && label.IsAlphanumeric(part[1]) {
				part = "a" + part[1:]
			}
			parts[i] = strings.ReplaceAll(part, "_", "-")
		}
		search = strings.Join(parts, ".")
	}
	return label.Subdomain.Fault(search)
}
