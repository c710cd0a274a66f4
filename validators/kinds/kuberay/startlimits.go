package kuberay

import (
	"strconv"

	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	objectStoreRule = report.Declare(report.Rule{
		ID:      "kuberay.start.object-store",
		Summary: "The object store has at least 75 MiB, and fits in the memory limit of Ray's container.",
		Remedy:  "Write the size in bytes, or leave it out: Ray then takes about a third of the memory.",
		Example: "# RayCluster\nspec: {headGroupSpec: {rayStartParams: {object-store-memory: '4000'}}}",
	})
	startPortRule = report.Declare(report.Rule{
		ID: "kuberay.start.port",
		Summary: "No fixed port of a node is given twice, or lies among the ports of its worker processes: " +
			"10002 to 19999, unless they are moved.",
		Remedy:  "Choose a port below 10002, or set min-worker-port and max-worker-port.",
		Example: "# RayCluster\nspec: {headGroupSpec: {rayStartParams: {object-manager-port: '12345'}}}",
	})
)

const (
	minObjectStore = 75 << 20

	firstWorkerPort = 10002
	lastWorkerPort  = 19999

	agentPortParam = "dashboard-agent-listen-port"
	// httpProbeSince is the minor release of Ray 2 from which the operator probes the agent's port over HTTP.
	httpProbeSince = 53
)

// integerParam returns the number that "ray start" is given for a parameter, if there is one that can be known.
func (g *group) integerParam(name string) (number float64, known bool) {
	written, given := g.GetRayStartParams()[name]
	if !given {
		return 0, false
	}
	value, _, _ := valueInShell(written)
	return parseInteger(value)
}

func (g *group) warnOfObjectStore() {
	const name = "object-store-memory"
	size, known := g.integerParam(name)
	if !known {
		return
	}
	limit := quantity.Of(g.ray.GetResources().GetLimits()[pod.Memory])
	if size < minObjectStore {
		g.paramAt(name).Report(objectStoreRule,
			"this is %.0f bytes, and Ray needs 75 MiB; write %d or more", size, minObjectStore)
	} else if limit.Sign() > 0 && size > limit.AsApproximateFloat64() {
		g.paramAt(name).Report(objectStoreRule,
			"%.0f bytes is over the container's memory limit of %s; lower it", size, quantity.Text(limit))
	}
}

// fixedPorts are the parameters that fix a port, each with the number that it has if left out.
var fixedPorts = [...]struct {
	param string
	usual float64
}{
	{"metrics-export-port", metricsPort},
	{agentPortParam, 52365},
	{"dashboard-port", dashboardPort},
	{"port", 0},
	{"object-manager-port", 0},
	{"node-manager-port", 0},
	{"ray-client-server-port", 0},
	{"dashboard-agent-grpc-port", 0},
	{"runtime-env-agent-port", 0},
}

func (g *group) warnOfPorts() {
	first, last := g.workerPorts()
	var taken [len(fixedPorts)]float64
	for i, fixed := range fixedPorts {
		number, blamed := fixed.usual, "min-worker-port"
		if _, given := g.GetRayStartParams()[fixed.param]; given {
			number, _ = g.integerParam(fixed.param)
			blamed = fixed.param
		} else if number > lastWorkerPort {
			blamed = "max-worker-port"
		}
		// With 0, Ray picks a free port.
		if number == 0 {
			continue
		}
		if number >= first && number <= last {
			g.paramAt(blamed).Report(startPortRule,
				"%s, %.0f, is among the ports of the worker processes, %.0f to %.0f, so Ray stops; move one of the two",
				fixed.param, number, first, last)
		}
		for j, earlier := range fixedPorts[:i] {
			if taken[j] == number {
				g.warnOfSharedPort(earlier.param, fixed.param, number)
			}
		}
		taken[i] = number
	}
}

func (g *group) warnOfSharedPort(one, other string, number float64) {
	blamed := other
	if _, given := g.GetRayStartParams()[other]; !given {
		blamed = one
	}
	g.paramAt(blamed).Report(startPortRule, "%s and %s are both %.0f, so Ray stops; move one", one, other, number)
}

// workerPorts returns the range for worker processes. It is empty if it is not known.
func (g *group) workerPorts() (first, last float64) {
	params := g.GetRayStartParams()
	first, last = firstWorkerPort, lastWorkerPort
	if _, given := params["min-worker-port"]; given {
		first, _ = g.integerParam("min-worker-port")
	}
	if _, given := params["max-worker-port"]; given {
		last, _ = g.integerParam("max-worker-port")
	}
	if _, isListed := params["worker-port-list"]; isListed || first == 0 {
		return 0, -1
	}
	return first, last
}

// validateProbePort checks the agent's port, if the operator puts it in a probe of Ray's container.
func (c *cluster) validateProbePort(g *group) {
	written, given := g.GetRayStartParams()[agentPortParam]
	if !given {
		return
	}
	port, err := strconv.ParseInt(written, 10, 32)
	if err != nil || port >= 1 && port <= maxPort || !c.hasRay(httpProbeSince) {
		return
	}
	probesReadiness := g.ray.ReadinessProbe == nil && (c.kind != rayService || g.isHead())
	if g.ray.LivenessProbe == nil || probesReadiness {
		g.paramAt(agentPortParam).Report(startValueRule,
			"the operator probes this port, so it cannot be %d; write a number from 1 to %d", port, maxPort)
	}
}
