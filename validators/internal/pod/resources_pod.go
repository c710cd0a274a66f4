package pod

import (
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

func isPodLevel(name string) bool { return name == CPU || name == Memory || IsHugePages(name) }

func podResourceFault(name string) string {
	if !isPodLevel(name) {
		return "cannot be set for a whole pod; write cpu, memory or hugepages-SIZE, or move it to a container"
	}
	return label.KeyFault(name)
}

// validatePodResources checks the amounts of the pod as a whole.
func (c *checker) validatePodResources() {
	if overhead := c.Spec.GetOverhead(); len(overhead) > 0 {
		at := c.at.Derived()
		at.Child("limits").From(c.at.Child("overhead"))
		c.validateResources(at, &kubev1.ResourceRequirements{Limits: overhead}, ResourceNameFault)
	}
	written := c.Spec.GetResources()
	if written == nil {
		return
	}
	at := c.at.Child("resources")
	hasClaims := len(written.GetClaims()) > 0 || c.isFirstSight() && at.Child("claims").GivenEmpty()
	forbid(at, claimRule, "for a whole pod", choice{"claims", hasClaims})
	if c.isTemplate {
		// A template is checked as it is written. Only in a pod do limits stand in for requests.
		own := &kubev1.ResourceRequirements{Limits: written.GetLimits(), Requests: written.GetRequests()}
		c.validateWholeAmounts(c.at, own, containerSum(c.Spec, appendWrittenRequests))
		if !at.Valid() {
			return
		}
	}
	c.validateWholeAmounts(c.at.In(c.podStage), podResources(c.Spec), containerSum(c.Spec, appendRequests))
}

// isFirstSight reports whether the API server reads the user's own text, in which an empty list is not lost.
func (c *checker) isFirstSight() bool { return c.stage == report.Admission }

func (c *checker) validateWholeAmounts(specAt report.Field, own *kubev1.ResourceRequirements, requested quantity.List) {
	at := specAt.Child("resources")
	c.validateResources(at, own, podResourceFault)
	requests, limits := quantity.ListOf(own.GetRequests()), quantity.ListOf(own.GetLimits())
	for _, sum := range requested {
		if exceeds(sum, requests) {
			at.Child("requests").Key(sum.Name).Report(limitRule,
				"the containers request %s of %q, which is above the pod's %q",
				quantity.Text(sum.Quantity), sum.Name, own.GetRequests()[sum.Name])
		}
	}
	for _, sum := range containerSum(c.Spec, appendLimits) {
		if IsHugePages(sum.Name) && exceeds(sum, limits) {
			at.Child("limits").Key(sum.Name).Report(limitRule,
				"the containers' limits of %q come to %s, which is above the pod's %q",
				sum.Name, quantity.Text(sum.Quantity), own.GetLimits()[sum.Name])
		}
	}
	for i, container := range c.Spec.GetContainers() {
		for name, limit := range container.GetResources().GetLimits() {
			if exceeds(quantity.Amount{Name: name, Quantity: quantity.Of(limit)}, limits) {
				limitAt := specAt.Child("containers").Index(i).Child("resources").Child("limits").Key(name)
				limitAt.Report(limitRule,
					"%q is above the pod's own limit %q; lower it, or raise that", limit, own.GetLimits()[name])
			}
		}
	}
}

func exceeds(amount quantity.Amount, bounds quantity.List) bool {
	bound, bounded := bounds.Get(amount.Name)
	return bounded && quantity.Less(bound, amount.Quantity)
}
