package pod

import (
	"cmp"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	portRule = report.Declare(report.Rule{
		ID: "pod.port", Stage: report.Launch,
		Summary: "A port is a number from 1 to 65535, or a name of at most 15 characters with a letter in it. Its " +
			"protocol is TCP, UDP or SCTP.",
		Remedy:  "Write numbers without quotes, and keep names short and lower-case.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, readinessProbe: {tcpSocket: {port: '22'}}}]",
	})
	hostPortRule = report.Declare(report.Rule{
		ID: "pod.host-port", Stage: report.Launch,
		Summary: "No host port is taken twice. On the host's network it equals the container's port.",
		Remedy:  "Change the port, or leave hostPort out.",
		Example: "# PodSpec\n" +
			"{hostNetwork: true, containers: [{name: app, image: app, ports: [{containerPort: 22, hostPort: 2222}]}]}",
	})
)

const maxPort = 65535

func validatePorts(at report.Field, ports []*kubev1.ContainerPort) {
	names := taken{}
	for i, port := range ports {
		at := at.Child("ports").Index(i)
		if name := port.GetName(); name != "" && validatePortName(at.Child("name"), portRule, name) {
			names.add(at.Child("name"), portRule, name)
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

func validatePortName(at report.Field, rule *report.Rule, name string) bool {
	switch {
	case !label.PortName.Validate(at, rule, name):
	case strings.Trim(name, "0123456789-") == "":
		at.Report(rule, "%q has no letter; a port's name needs one", name)
	case strings.Contains(name, "--"):
		at.Report(rule, "%q has two dashes in a row; keep one", name)
	default:
		return true
	}
	return false
}

// ValidateTargetPort checks the number or the name by which a probe or a Service refers to a container's port.
func ValidateTargetPort(at report.Field, rule *report.Rule, port *kubev1.IntOrString) {
	_, isNamed := port.GetValue().(*kubev1.IntOrString_Name)
	name := port.GetName()
	switch {
	case !isNamed:
		at.Within(rule, int64(port.GetNumber()), 1, maxPort)
	case name != "" && strings.Trim(name, "0123456789") == "":
		number := cmp.Or(strings.TrimLeft(name, "0"), "0")
		at.Requote().Suggest(rule, number,
			"%q is a string, so it is read as a port's name; remove the quotes", name)
	default:
		validatePortName(at, rule, name)
	}
}

type hostPort struct {
	protocol, address string
	number            int32
}

// hostPorts holds the ports that are taken, and whether each was written. On the host's network a pod also takes
// those of its containers, but a template does not.
type hostPorts map[hostPort]bool

func (c *checker) validateHostPorts() {
	used := hostPorts{}
	for i, container := range c.Spec.GetContainers() {
		c.takeHostPorts(c.at.Child("containers").Index(i), container, used, c.Spec.GetHostNetwork())
	}
	for i, container := range c.Spec.GetInitContainers() {
		// Init containers run one at a time, so each has the host's ports to itself.
		c.takeHostPorts(c.at.Child("initContainers").Index(i), container, hostPorts{}, false)
	}
}

func (c *checker) takeHostPorts(at report.Field, container *kubev1.Container, used hostPorts, mustMatch bool) {
	for i, port := range container.GetPorts() {
		wanted, field := hostPort{cmp.Or(port.GetProtocol(), "TCP"), port.GetHostIp(), port.GetHostPort()}, "hostPort"
		isWritten := wanted.number != 0
		if !isWritten && c.Spec.GetHostNetwork() {
			wanted.number, field = port.GetContainerPort(), "containerPort"
		}
		if wanted.number == 0 {
			continue
		}
		at := at.Child("ports").Index(i).Child(field)
		wasWritten, isTaken := used[wanted]
		used[wanted] = wasWritten || isWritten
		if mustMatch && wanted.number != port.GetContainerPort() {
			at.Report(hostPortRule, "on the host's network, hostPort %d must equal containerPort %d",
				wanted.number, port.GetContainerPort())
			continue
		}
		if !isWritten || !wasWritten {
			at = at.In(c.podStage)
		}
		if isTaken {
			at.Report(hostPortRule, "host port %d is already taken in this pod; choose another", wanted.number)
		}
	}
}
