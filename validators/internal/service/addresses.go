package service

import (
	"net/netip"
	"strings"

	netutils "k8s.io/utils/net"

	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var addressRule = report.Declare(report.Rule{
	ID: "service.address", Stage: report.Launch,
	Summary: "A Service's addresses, address ranges and IP families are well formed, and agree with each other.",
	Remedy:  "Mend the address, or leave it out to have one chosen.",
	Example: "# RayCluster\nspec: {headGroupSpec: {headService: {spec: {externalIPs: [ray.example.com]}}}}",
})

func (c *checker) isHeadless() bool { return c.Spec.GetClusterIp() == Headless }

func (c *checker) validateAddresses() {
	for i, address := range c.Spec.GetExternalIps() {
		validateExternalIP(c.at.Child("externalIPs").Index(i), address)
	}
	if c.serviceType == externalName {
		c.validateExternalName()
		return
	}
	if c.isHeadless() && c.serviceType != "" {
		c.needsType(c.at.Child("clusterIP"), clusterIP)
	}
	c.validateClusterIPs()
	c.validateFamilies()
}

func (c *checker) validateExternalName() {
	const forbidden = "a Service of type ExternalName has no address of its own; remove this, or change the type"
	if c.Spec.GetClusterIp() != "" {
		c.at.Child("clusterIP").Report(typeRule, forbidden)
	}
	if len(c.Spec.GetClusterIps()) > 0 {
		c.at.Child("clusterIPs").Report(typeRule, forbidden)
	}
	if len(c.Spec.GetIpFamilies()) > 0 {
		c.at.Child("ipFamilies").Report(typeRule, forbidden)
	}
	if c.Spec.IpFamilyPolicy != nil {
		c.at.Child("ipFamilyPolicy").Report(typeRule, forbidden)
	}
	if name := strings.TrimSuffix(c.Spec.GetExternalName(), "."); name != "" {
		label.Subdomain.Validate(c.at.Child("externalName"), addressRule, name)
	} else if c.at.Child("externalName").Intact() {
		c.at.Child("type").Report(typeRule, "a Service of type ExternalName needs externalName; choose another type")
	}
}

func (c *checker) validateClusterIPs() {
	first, all, listAt := c.Spec.GetClusterIp(), c.Spec.GetClusterIps(), c.at.Child("clusterIPs")
	if first != "" && first != Headless && !validateIP(c.at.Child("clusterIP"), first) {
		return
	}
	switch {
	case len(all) == 0 || !c.at.Child("clusterIP").Intact():
	case first == "" || all[0] != first:
		listAt.Report(addressRule, "clusterIPs must start with the address in clusterIP; write the same one in both")
	case len(all) == 1:
	case first == Headless || len(all) > 2:
		listAt.Report(addressRule, "there are too many addresses; give None alone, or one address of each IP family")
	case validateIP(listAt.Index(1), all[1]) && familyOf(all[1]) == familyOf(first):
		listAt.Index(1).Report(addressRule, "both addresses are %s; give one of each IP family", familyOf(first))
	}
}

func (c *checker) validateFamilies() {
	families, addresses := c.Spec.GetIpFamilies(), c.Spec.GetClusterIps()
	if len(addresses) == 0 && c.Spec.GetClusterIp() != "" {
		addresses = []string{c.Spec.GetClusterIp()}
	}
	seen := map[string]bool{}
	for i, family := range families {
		at := c.at.Child("ipFamilies").Index(i)
		switch {
		case !at.OneOf(addressRule, family, "IPv4", "IPv6"):
		case seen[family]:
			at.Report(addressRule, "%s is listed twice; remove one", family)
		case i < len(addresses) && familyOf(addresses[i]) != "" && familyOf(addresses[i]) != family:
			at.Report(addressRule, "the Service's address %q is not %s; change one of the two", addresses[i], family)
		}
		seen[family] = true
	}
	policy, at := "SingleStack", c.at.Child("ipFamilyPolicy")
	if c.Spec.IpFamilyPolicy != nil {
		policy = c.Spec.GetIpFamilyPolicy()
	}
	at.OneOf(addressRule, policy, "SingleStack", "PreferDualStack", "RequireDualStack")
	bothFamilies := seen["IPv4"] && seen["IPv6"]
	if policy == "SingleStack" && (bothFamilies || len(addresses) == 2 && !c.isHeadless()) {
		at.Report(addressRule, "two IP families need ipFamilyPolicy PreferDualStack or RequireDualStack; set one")
	}
}

// familyOf returns "" for what is no address.
func familyOf(address string) string {
	if family := netutils.IPFamilyOfString(address); family != netutils.IPFamilyUnknown {
		return "IPv" + string(family)
	}
	return ""
}

func validateExternalIP(at report.Field, address string) {
	if !validateIP(at, address) {
		return
	}
	ip := netutils.ParseIPSloppy(address)
	if ip.IsUnspecified() || ip.IsLoopback() || ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast() {
		at.Report(addressRule, "%q cannot be reached from another network; write a routable address", address)
	}
}

func validateCIDR(at report.Field, block string) {
	_, network, err := netutils.ParseCIDRSloppy(block)
	if err != nil {
		at.Report(addressRule, "%q is not a range of addresses; write one such as 10.0.0.0/8", block)
		return
	}
	if strict, err := netip.ParsePrefix(block); err != nil || strict.Addr().Is4In6() || strict != strict.Masked() {
		at.OnlyIn(kubeversion.StrictAddresses).Report(addressRule,
			"%q can be read in two ways; write it as %s", block, network.String())
	}
}

// validateIP returns whether any release reads the text as an address.
func validateIP(at report.Field, address string) bool {
	pod.ValidateIP(at, addressRule, address)
	return familyOf(address) != ""
}
