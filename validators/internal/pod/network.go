package pod

import (
	"cmp"
	"strconv"
	"strings"

	netutils "k8s.io/utils/net"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	portRule = report.Declare(report.Rule{
		ID: "pod.port", Stage: report.Launch,
		Summary: "A port is a number from 1 to 65535, or a name of at most 15 characters with a letter in it. Its protocol is TCP, UDP or SCTP.",
		Remedy:  "Write numbers without quotes, and keep names short and lower-case.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, readinessProbe: {tcpSocket: {port: '22'}}}]",
	})
	hostPortRule = report.Declare(report.Rule{
		ID: "pod.host-port", Stage: report.Launch,
		Summary: "No host port is taken twice. On the host's network it equals the container's port.",
		Remedy:  "Change the port, or leave hostPort out.",
		Example: "# PodSpec\n{hostNetwork: true, containers: [{name: app, image: app, ports: [{containerPort: 22, hostPort: 2222}]}]}",
	})
	dnsRule = report.Declare(report.Rule{
		ID: "pod.dns", Stage: report.Launch,
		Summary: "The DNS policy is known, None comes with a name server, and servers, search domains and host names are well formed.",
		Remedy:  "Give at most 3 IP addresses and 32 lower-case domains.",
		Example: "# PodSpec\ndnsPolicy: None",
	})
)

const (
	maxPort           = 65535
	maxNameservers    = 3
	maxSearches       = 32
	maxSearchesLength = 2048
)

func validatePorts(at report.Field, ports []*kubev1.ContainerPort) {
	names := map[string]bool{}
	for i, port := range ports {
		at := at.Child("ports").Index(i)
		if name := port.GetName(); name != "" && validatePortName(at.Child("name"), name) {
			once(at.Child("name"), portRule, names, name)
		}
		validatePortNumber(at.Child("containerPort"), port.GetContainerPort())
		if port.GetHostPort() != 0 {
			validatePortNumber(at.Child("hostPort"), port.GetHostPort())
		}
		if protocol := port.GetProtocol(); protocol != "" {
			at.Child("protocol").OneOf(portRule, protocol, "TCP", "UDP", "SCTP")
		}
	}
}

func validatePortNumber(at report.Field, port int32) {
	at.Within(portRule, int64(port), 1, maxPort)
}

func validatePortName(at report.Field, name string) bool {
	switch {
	case !label.PortName.Validate(at, portRule, name):
	case strings.Trim(name, "0123456789-") == "":
		at.Report(portRule, "%q has no letter; a port's name needs one", name)
	case strings.Contains(name, "--"):
		at.Report(portRule, "%q has two dashes in a row; keep one", name)
	default:
		return true
	}
	return false
}

func validatePortOrName(at report.Field, port *kubev1.IntOrString) {
	if _, named := port.GetValue().(*kubev1.IntOrString_Name); !named {
		validatePortNumber(at, port.GetNumber())
	} else if _, err := strconv.ParseUint(port.GetName(), 10, 16); err == nil {
		at.Requote().Suggest(portRule, port.GetName(), "%q is a string, so it is read as a port's name; remove the quotes", port.GetName())
	} else {
		validatePortName(at, port.GetName())
	}
}

type hostPort struct {
	protocol, address string
	number            int32
}

func (c *checker) validateNetwork() {
	taken := map[hostPort]bool{}
	for i, container := range c.Spec.GetContainers() {
		c.validateHostPorts(c.at.Child("containers").Index(i), container, taken, c.Spec.GetHostNetwork())
	}
	for i, container := range c.Spec.GetInitContainers() {
		// Init containers run one at a time, so each has the host's ports to itself.
		c.validateHostPorts(c.at.Child("initContainers").Index(i), container, map[hostPort]bool{}, false)
	}
	if name := c.Spec.GetHostname(); name != "" {
		label.DNSLabel.Validate(c.at.Child("hostname"), dnsRule, name)
	}
	if name := c.Spec.GetSubdomain(); name != "" {
		label.DNSLabel.Validate(c.at.Child("subdomain"), dnsRule, name)
	}
	for i, alias := range c.Spec.GetHostAliases() {
		at := c.at.Child("hostAliases").Index(i)
		validateIP(at.Child("ip"), alias.GetIp())
		for j, name := range alias.GetHostnames() {
			label.Subdomain.Validate(at.Child("hostnames").Index(j), dnsRule, name)
		}
	}
	if policy := c.Spec.GetDnsPolicy(); policy != "" {
		c.at.Child("dnsPolicy").OneOf(dnsRule, policy, "ClusterFirst", "ClusterFirstWithHostNet", "Default", "None")
		if policy == "None" && len(c.Spec.GetDnsConfig().GetNameservers()) == 0 {
			c.at.Child("dnsConfig").Child("nameservers").Report(dnsRule, "dnsPolicy None needs a name server; add one")
		}
	}
	if c.Spec.DnsConfig != nil {
		validateDNSConfig(c.at.Child("dnsConfig"), c.Spec.GetDnsConfig())
	}
}

func (c *checker) validateHostPorts(at report.Field, container *kubev1.Container, taken map[hostPort]bool, mustMatch bool) {
	for i, port := range container.GetPorts() {
		wanted, field := hostPort{cmp.Or(port.GetProtocol(), "TCP"), port.GetHostIp(), port.GetHostPort()}, "hostPort"
		if wanted.number == 0 && c.Spec.GetHostNetwork() {
			wanted.number, field = port.GetContainerPort(), "containerPort"
		}
		if wanted.number == 0 {
			continue
		}
		at := at.Child("ports").Index(i).Child(field)
		if mustMatch && wanted.number != port.GetContainerPort() {
			at.Report(hostPortRule, "on the host's network, hostPort %d must equal containerPort %d", wanted.number, port.GetContainerPort())
		} else if taken[wanted] {
			at.Report(hostPortRule, "host port %d is already taken in this pod; choose another", wanted.number)
		}
		taken[wanted] = true
	}
}

func validateIP(at report.Field, address string) {
	if netutils.ParseIPSloppy(address) == nil {
		at.Report(dnsRule, "%q is not an IP address; write one such as 10.0.0.10", address)
	}
}

func validateDNSConfig(at report.Field, config *kubev1.PodDNSConfig) {
	if count := len(config.GetNameservers()); count > maxNameservers {
		at.Child("nameservers").Report(dnsRule, "there are %d name servers; the most is %d", count, maxNameservers)
	}
	for i, address := range config.GetNameservers() {
		validateIP(at.Child("nameservers").Index(i), address)
	}
	searches := config.GetSearches()
	if len(searches) > maxSearches {
		at.Child("searches").Report(dnsRule, "the pod has %d search domains; the most is %d", len(searches), maxSearches)
	} else if length := len(strings.Join(searches, " ")); length > maxSearchesLength {
		at.Child("searches").Report(dnsRule, "the pod's search domains take %d characters; the most is %d", length, maxSearchesLength)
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
