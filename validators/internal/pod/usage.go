package pod

import (
	"maps"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/quantity"
)

// Requests returns what the scheduler and quotas count a pod as requesting.
func Requests(spec *kubev1.PodSpec) quantity.List {
	total := override(containerSum(spec, appendRequests), podResources(spec).GetRequests())
	if overhead := spec.GetOverhead(); len(overhead) > 0 {
		return quantity.Merge(quantity.Append(total, overhead), quantity.Sum)
	}
	return total
}

// Limits returns what quotas count as a pod's limits.
func Limits(spec *kubev1.PodSpec) quantity.List {
	total := override(containerSum(spec, appendLimits), podResources(spec).GetLimits())
	for i := range total {
		if text, given := spec.GetOverhead()[total[i].Name]; given && !total[i].Quantity.IsZero() {
			total[i].Quantity = quantity.Sum(total[i].Quantity, quantity.Of(text))
		}
	}
	return total
}

// override puts the amounts of the pod as a whole in the place of its containers'.
func override(containers quantity.List, whole map[string]string) quantity.List {
	if len(whole) == 0 {
		return containers
	}
	keepOwn := func(_, own quantity.Quantity) quantity.Quantity { return own }
	return quantity.Merge(quantity.Append(containers, whole), keepOwn)
}

// appendRequests adds a container's requests, which default to its limits.
func appendRequests(amounts []quantity.Amount, container *kubev1.Container) []quantity.Amount {
	requests := container.GetResources().GetRequests()
	amounts = quantity.Append(amounts, requests)
	for name, text := range container.GetResources().GetLimits() {
		if _, requested := requests[name]; !requested {
			amounts = append(amounts, quantity.Amount{Name: name, Quantity: quantity.Of(text)})
		}
	}
	return amounts
}

func appendWrittenRequests(amounts []quantity.Amount, container *kubev1.Container) []quantity.Amount {
	return quantity.Append(amounts, container.GetResources().GetRequests())
}

func appendLimits(amounts []quantity.Amount, container *kubev1.Container) []quantity.Amount {
	return quantity.Append(amounts, container.GetResources().GetLimits())
}

type amountAppender func([]quantity.Amount, *kubev1.Container) []quantity.Amount

// containerSum is the most that runs at once: all containers and sidecars, or one init container and the sidecars
// before it.
func containerSum(spec *kubev1.PodSpec, appendAmounts amountAppender) quantity.List {
	var running, peaks []quantity.Amount
	sidecars := map[string]quantity.Quantity{}
	for _, container := range spec.GetInitContainers() {
		for _, own := range appendAmounts(nil, container) {
			sum := quantity.Sum(own.Quantity, sidecars[own.Name])
			if isSidecar(container) {
				sidecars[own.Name] = sum
				running = append(running, own)
			} else {
				peaks = append(peaks, quantity.Amount{Name: own.Name, Quantity: sum})
			}
		}
	}
	for _, container := range spec.GetContainers() {
		running = appendAmounts(running, container)
	}
	total := quantity.Merge(running, quantity.Sum)
	if len(peaks) == 0 {
		return total
	}
	return quantity.Merge(append(total, peaks...), quantity.Max)
}

// podResources returns the amounts of the pod as a whole, with the API server's defaults, or nil.
func podResources(spec *kubev1.PodSpec) *kubev1.ResourceRequirements {
	given := spec.GetResources()
	if len(given.GetLimits()) == 0 && len(given.GetRequests()) == 0 {
		return nil
	}
	limits, requests := map[string]string{}, map[string]string{}
	for _, sum := range containerSum(spec, appendLimits) {
		if _, requested := given.GetRequests()[sum.Name]; IsHugePages(sum.Name) && !requested {
			limits[sum.Name] = quantity.Text(sum.Quantity)
		}
	}
	maps.Copy(limits, given.GetLimits())
	if len(limits) > 0 {
		for name, text := range limits {
			if isPodLevel(name) {
				requests[name] = text
			}
		}
		for _, sum := range containerSum(spec, appendRequests) {
			if sum.Name == CPU || sum.Name == Memory {
				requests[sum.Name] = quantity.Text(sum.Quantity)
			}
		}
	}
	maps.Copy(requests, given.GetRequests())
	return &kubev1.ResourceRequirements{Limits: limits, Requests: requests}
}
