package spark

import (
	"strconv"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/report"
)

const maxPort = 65535

func port(name string, number int32) *kubev1.ContainerPort {
	return &kubev1.ContainerPort{Name: &name, ContainerPort: &number}
}

// The ports that Spark declares, unless a property moves them.
var (
	rpcPort          = port("driver-rpc-port", 7078)
	blockManagerPort = port("blockmanager", 7079)
	uiPort           = port("spark-ui", 4040)
)

// ports returns those of the role's own container: Spark's, the template's, and the role's.
func (r *role) ports(at report.Field, base []*kubev1.ContainerPort, baseAt report.Field) list[*kubev1.ContainerPort] {
	ports := list[*kubev1.ContainerPort]{at, make([]*kubev1.ContainerPort, 0, 3)}
	switch blocks := r.conf("spark.blockManager.port"); {
	case r.name == driver:
		r.addDriverPorts(&ports, blocks.unpadded())
	case strings.TrimSpace(blocks.text) != "0":
		// With 0, an executor declares no port.
		addOwnPort(&ports, blockManagerPort, blocks, 1024)
	}
	ports.addAll(base, baseAt)
	for i, p := range r.spec.GetPorts() {
		added := &kubev1.ContainerPort{Name: p.Name, Protocol: p.Protocol, ContainerPort: p.ContainerPort}
		ports.add(added, r.at.Child("ports").Index(i))
	}
	return ports
}

func (r *role) addDriverPorts(ports *list[*kubev1.ContainerPort], sharedBlocks setting) {
	rpc, ui := r.conf("spark.driver.port").unpadded(), r.conf("spark.ui.port")
	ownBlocks := r.conf("spark.driver.blockManager.port").unpadded()
	addOwnPort(ports, rpcPort, rpc, 1)
	addOwnPort(ports, blockManagerPort, ownBlocks.or(sharedBlocks), 1)
	addOwnPort(ports, uiPort, ui, 1)
	inService := [3]*kubev1.ContainerPort(ports.items)
	if !ownBlocks.given {
		inService[1] = blockManagerPort
	}
	validateServicePorts(inService, [...]setting{rpc, ownBlocks, ui})
}

func addOwnPort(ports *list[*kubev1.ContainerPort], usual *kubev1.ContainerPort, given setting, least int64) {
	if given.given {
		number, err := strconv.ParseInt(strings.TrimSpace(given.text), 10, 32)
		if err == nil && number >= least && number <= maxPort {
			ports.put(port(usual.GetName(), int32(number))).MadeFrom(given.at)
			return
		}
		given.at.Refuse(confValueRule, "",
			"%q is not a port that the pod can declare; write a number from %d to %d", given.text, least, maxPort)
	}
	ports.items = append(ports.items, usual)
}

// validateServicePorts reports a number that the driver's Service would have twice.
func validateServicePorts(ports [3]*kubev1.ContainerPort, given [3]setting) {
	for i, own := range ports {
		for j, earlier := range ports[:i] {
			if number := own.GetContainerPort(); number == earlier.GetContainerPort() {
				given[i].or(given[j]).at.Refuse(confValueRule, "",
					"%s and %s both have port %d; move one", earlier.GetName(), own.GetName(), number)
			}
		}
	}
}
