package pod

import (
	"cmp"
	"maps"
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/meta"
)

// Defaulted returns a normalized copy of a pod's spec, with the defaults that a template does not get.
func Defaulted(spec *kubev1.PodSpec) *kubev1.PodSpec {
	spec = meta.Normalized(spec)
	for _, container := range slices.Concat(spec.GetContainers(), spec.GetInitContainers()) {
		if resources := container.GetResources(); len(resources.GetLimits()) > 0 {
			requests := maps.Clone(resources.GetLimits())
			maps.Copy(requests, resources.GetRequests())
			resources.Requests = requests
		}
		for _, port := range container.GetPorts() {
			if spec.GetHostNetwork() {
				port.HostPort = cmp.Or(port.HostPort, port.ContainerPort)
			}
		}
	}
	spec.Resources = cmp.Or(podResources(spec), spec.GetResources())
	spec.EnableServiceLinks = cmp.Or(spec.EnableServiceLinks, new(true))
	if spec.GetTerminationGracePeriodSeconds() < 0 {
		spec.TerminationGracePeriodSeconds = new(int64(1))
	}
	return spec
}
