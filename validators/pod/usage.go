package pod

import (
	"maps"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/quantity"
)

// Requests returns what the scheduler and quotas count a pod as requesting.
func Requests(spec *kubev1.PodSpec) quantity.List {
	total := containerSum(spec, ContainerRequests)
	maps.Copy(total, quantity.ListOf(podResources(spec).GetRequests()))
	total.Add(quantity.ListOf(spec.GetOverhead()), 1)
	return total
}

// Limits returns what quotas count as a pod's limits.
func Limits(spec *kubev1.PodSpec) quantity.List {
	total := containerSum(spec, ContainerLimits)
	maps.Copy(total, quantity.ListOf(podResources(spec).GetLimits()))
	for name, text := range spec.GetOverhead() {
		if limit := total[name]; !limit.IsZero() {
			total[name] = quantity.Sum(limit, quantity.Of(text))
		}
	}
	return total
}

// ContainerRequests returns a container's requests, which default to its limits.
func ContainerRequests(container *kubev1.Container) quantity.List {
	requests := quantity.ListOf(container.GetResources().GetRequests())
	for name, text := range container.GetResources().GetLimits() {
		if _, ok := requests[name]; !ok {
			requests[name] = quantity.Of(text)
		}
	}
	return requests
}

// ContainerLimits returns a container's limits.
func ContainerLimits(container *kubev1.Container) quantity.List {
	return quantity.ListOf(container.GetResources().GetLimits())
}

// containerSum is the most that runs at once: all containers and sidecars, or one init container and the sidecars before it.
func containerSum(spec *kubev1.PodSpec, amounts func(*kubev1.Container) quantity.List) quantity.List {
	if containers := spec.GetContainers(); len(containers) == 1 && len(spec.GetInitContainers()) == 0 {
		return amounts(containers[0])
	}
	running, peak := quantity.List{}, quantity.List{}
	for _, container := range spec.GetInitContainers() {
		own := amounts(container)
		if isSidecar(container) {
			running.Add(own, 1)
			continue
		}
		for name, amount := range own {
			own[name] = quantity.Sum(amount, running[name])
		}
		peak.Raise(own)
	}
	for _, container := range spec.GetContainers() {
		running.Add(amounts(container), 1)
	}
	running.Raise(peak)
	return running
}

// podResources returns the amounts of the pod as a whole, with the API server's defaults, or nil.
func podResources(spec *kubev1.PodSpec) *kubev1.ResourceRequirements {
	given := spec.GetResources()
	if len(given.GetLimits()) == 0 && len(given.GetRequests()) == 0 {
		return nil
	}
	limits, requests := map[string]string{}, map[string]string{}
	for name, sum := range containerSum(spec, ContainerLimits) {
		if _, requested := given.GetRequests()[name]; IsHugePages(name) && !requested {
			limits[name] = quantity.Text(sum)
		}
	}
	if maps.Copy(limits, given.GetLimits()); len(limits) > 0 {
		for name, text := range limits {
			if isPodLevel(name) {
				requests[name] = text
			}
		}
		for name, sum := range containerSum(spec, ContainerRequests) {
			if name == CPU || name == Memory {
				requests[name] = quantity.Text(sum)
			}
		}
	}
	maps.Copy(requests, given.GetRequests())
	return &kubev1.ResourceRequirements{Limits: limits, Requests: requests}
}
