package service

import (
	"cmp"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	portRule = report.Declare(report.Rule{
		ID: "service.port", Stage: report.Launch,
		Summary: "A Service's ports have valid numbers and protocols, and no two share a name or a number.",
		Remedy:  "Give each port a name and a number of its own.",
		Example: "# RayCluster\nspec: {headGroupSpec: {headService: {spec: {ports: [{port: 9000}]}}}}",
	})
	nodePortRule = report.Declare(report.Rule{
		ID:      "service.node-port",
		Summary: "A node port is from 30000 to 32767. The API server refuses others unless its range was changed.",
		Remedy:  "Choose a port in the range, or leave it out to have one chosen.",
		Example: "# RayCluster\nspec: {headGroupSpec: {serviceType: NodePort, " +
			"headService: {spec: {ports: [{name: ui, port: 80, nodePort: 8265}]}}}}",
	})
)

const (
	maxPort       = 65535
	firstNodePort = 30000
	lastNodePort  = 32767
)

// endpoint is what two ports of a Service cannot share.
type endpoint struct {
	protocol string
	number   int32
	onNode   bool
}

func (c *checker) validatePorts() {
	ports, listAt := c.Spec.GetPorts(), c.at.Child("ports")
	if len(ports) == 0 && !c.isHeadless() && c.serviceType != externalName {
		listAt.Report(portRule, "the Service has no port; add one")
	}
	names, taken := map[string]bool{}, map[endpoint]bool{}
	for i, port := range ports {
		at := listAt.Index(i)
		validatePortName(at.Child("name"), port.GetName(), len(ports) > 1, names)
		validatePortFields(at, port)
		own := endpoint{protocol: cmp.Or(port.GetProtocol(), "TCP"), number: port.GetPort()}
		claimPort(at.Child("port"), own, taken)
		if port.GetNodePort() == 0 || c.serviceType == externalName {
			continue
		}
		if c.serviceType == clusterIP {
			c.needsType(at.Child("nodePort"), nodePort)
			continue
		}
		own.number, own.onNode = port.GetNodePort(), true
		validateNodePort(at.Child("nodePort"), own.number)
		claimPort(at.Child("nodePort"), own, taken)
		if own.number == c.Spec.GetHealthCheckNodePort() {
			at.Child("nodePort").Report(portRule, "%d is the Service's healthCheckNodePort; choose another", own.number)
		}
	}
}

func validatePortName(at report.Field, name string, needed bool, names map[string]bool) {
	switch {
	case name == "" && needed:
		at.Report(portRule, "the Service has several ports, so each needs a name; add one")
	case name == "":
	case names[name]:
		at.Report(portRule, "the Service already has a port named %q; choose another name", name)
	default:
		label.DNSLabel.Validate(at, portRule, name)
	}
	names[name] = true
}

func validatePortFields(at report.Field, port *kubev1.ServicePort) {
	at.Child("port").Within(portRule, int64(port.GetPort()), 1, maxPort)
	at.Child("protocol").OneOf(portRule, cmp.Or(port.GetProtocol(), "TCP"), "TCP", "UDP", "SCTP")
	// With 0 or no name, the target is the port itself.
	if target := port.GetTargetPort(); target.GetNumber() != 0 || target.GetName() != "" {
		pod.ValidateTargetPort(at.Child("targetPort"), portRule, target)
	}
	if port.AppProtocol != nil {
		label.ValidateKey(at.Child("appProtocol"), port.GetAppProtocol())
	}
}

func claimPort(at report.Field, port endpoint, taken map[endpoint]bool) {
	if taken[port] && port.number != 0 {
		at.Report(portRule, "the Service already has port %d; choose another", port.number)
	}
	taken[port] = true
}

func validateNodePort(at report.Field, port int32) {
	if port < 1 || port > maxPort {
		at.Within(portRule, int64(port), firstNodePort, lastNodePort)
	} else if port < firstNodePort || port > lastNodePort {
		at.Report(nodePortRule, "%d is outside the usual range of node ports; write a number from %d to %d",
			port, firstNodePort, lastNodePort)
	}
}
