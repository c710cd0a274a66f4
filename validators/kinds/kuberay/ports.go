package kuberay

import (
	"slices"
	"strconv"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var headPortRule = report.Declare(report.Rule{
	ID: "kuberay.head-port", Stage: report.Controller,
	Summary: "A head that lists its ports has one named dashboard, for a RayJob or a RayService, " +
		"and one named serve, for a RayService. The operator waits for them for ever.",
	Remedy: "Name the ports, or list none: the operator then opens the usual ones.",
	Example: "# RayJob\nspec: {rayClusterSpec: {headGroupSpec: {template: {spec: {containers: [\n" +
		"  {name: head, image: ray, ports: [{containerPort: 8265}]}]}}}}}",
})

const (
	dashboardPortName = "dashboard"
	dashboardPort     = 8265
	servePortName     = "serve"
	servePort         = 8000
	maxPort           = 65535
)

// headPort is a port that the operator puts in the head's Services.
type headPort struct {
	name   string
	number int32
	// index is its place among the ports of the head's container, or -1 if it is one of the operator's.
	index int
}

var usualPorts = []headPort{
	{"client", 10001, -1},
	{"gcs-server", 6379, -1},
	{dashboardPortName, dashboardPort, -1},
	{metricsPortName, metricsPort, -1},
	{servePortName, servePort, -1},
}

// headPorts puts the operator's first, so that a collision is found at the user's.
func (c *cluster) headPorts() []headPort {
	listed := c.head().ray.GetPorts()
	if len(listed) == 0 {
		return usualPorts
	}
	ports := make([]headPort, 0, len(listed)+1)
	if !hasPort(listed, metricsPortName) {
		ports = append(ports, headPort{metricsPortName, metricsPort, -1})
	}
	seen := map[string]bool{}
	for i, port := range listed {
		name := port.GetName()
		if name == "" {
			name = strconv.Itoa(int(port.GetContainerPort())) + "-port"
		}
		if !seen[name] {
			ports = append(ports, headPort{name, port.GetContainerPort(), i})
		}
		seen[name] = true
	}
	return ports
}

func hasPort[P interface{ GetName() string }](ports []P, name string) bool {
	return slices.ContainsFunc(ports, func(port P) bool { return port.GetName() == name })
}

func (p headPort) hasBadName() bool { return label.PortName.Fault(p.name) != "" }

func (p headPort) isForDashboard() bool { return p.name == dashboardPortName }

func (p headPort) isForServe() bool {
	return p.name == servePortName || strings.HasPrefix(p.name, "serve-")
}

// refuseTakenPorts explains the collisions with ports that the user did not write in the Service.
func (c *cluster) refuseTakenPorts(ports []headPort, given []*kubev1.ServicePort) {
	head := c.head()
	addsMetrics := ports[0].name == metricsPortName && ports[0].index < 0
	names := make(map[string]bool, min(len(given), len(ports)))
	for _, port := range ports {
		if addsMetrics && port.index >= 0 && port.number == metricsPort && !port.hasBadName() {
			head.rayAt.Child("ports").Index(port.index).Child("containerPort").Refuse(collisionRule, "",
				"the operator opens port %d for metrics; move this port, or name it metrics", metricsPort)
		}
		if len(given) > 0 {
			names[port.name] = true
		}
	}
	for i, port := range given {
		if names[port.GetName()] {
			head.at.Child("headService").Child("spec").Child("ports").Index(i).Refuse(collisionRule, "",
				"the operator adds the head's ports to this Service, %q among them; remove this one", port.GetName())
		}
	}
}

// needsPort reports a head that lacks a port, and returns whether it has it.
func (c *cluster) needsPort(ports []headPort, name string, usual int, matches func(headPort) bool) bool {
	if slices.ContainsFunc(ports, matches) {
		return true
	}
	// A port with a bad name is refused first, and may be the one that was meant.
	if !slices.ContainsFunc(ports, headPort.hasBadName) {
		c.head().rayAt.Child("ports").Report(headPortRule,
			"no port is named %s, so the operator waits for ever; add {name: %s, containerPort: %d}", name, name, usual)
	}
	return false
}
