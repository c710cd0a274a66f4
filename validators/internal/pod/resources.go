package pod

import (
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	resourceNameRule = report.Declare(report.Rule{
		ID: "pod.resources.name", Stage: report.Launch,
		Summary: "A resource is cpu, memory, ephemeral-storage, hugepages-SIZE, or a name under a domain.",
		Remedy:  "Write a device with its vendor's domain, such as nvidia.com/gpu.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, resources: {limits: {gpu: 1}}}]",
	})
	amountRule = report.Declare(report.Rule{
		ID: "pod.resources.amount", Stage: report.Launch,
		Summary: "No amount is negative. Devices are whole, and huge pages are a multiple of their size and come with cpu or memory.",
		Remedy:  "Round the amount.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, resources: {limits: {nvidia.com/gpu: 500m}}}]",
	})
	limitRule = report.Declare(report.Rule{
		ID: "pod.resources.limit", Stage: report.Launch,
		Summary: "A request is within its limit; for devices and huge pages it equals it. Containers stay within the pod's own amounts.",
		Remedy:  "Lower the request or raise the limit. For a device, give the limit alone.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, resources: {requests: {cpu: 4}, limits: {cpu: 2}}}]",
	})
	claimRule = report.Declare(report.Rule{
		ID: "pod.resources.claim", Stage: report.Launch,
		Summary: "A container's claim is one of the pod's resourceClaims, and is listed once.",
		Remedy:  "Add the claim to resourceClaims.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, resources: {claims: [{name: gpu}]}}]",
	})
	millibytesRule = report.Declare(report.Rule{
		ID:      "pod.resources.millibytes",
		Summary: "Memory and storage are not written with m, which is a thousandth of a byte.",
		Remedy:  "Write Mi.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, resources: {requests: {memory: 512m}}}]",
	})
)

// The resources that every node has.
const (
	CPU              = "cpu"
	Memory           = "memory"
	EphemeralStorage = "ephemeral-storage"

	hugePagesPrefix = "hugepages-"
)

// IsHugePages reports whether a resource is a size of huge page.
func IsHugePages(name string) bool { return strings.HasPrefix(name, hugePagesPrefix) }

// IsExtended reports whether a resource is a vendor's, such as a GPU.
func IsExtended(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, "kubernetes.io/")
}

func containerResourceFault(name string) string {
	if name == CPU || name == Memory || name == EphemeralStorage {
		return ""
	}
	switch fault := label.KeyFault(name); {
	case fault != "":
		return fault
	case !strings.Contains(name, "/") && !IsHugePages(name):
		return "is not a resource; write cpu, memory, ephemeral-storage, hugepages-SIZE or a name under a domain"
	case IsExtended(name) && strings.HasPrefix(name, "requests."):
		return "starts with \"requests.\", which is for quotas; remove that"
	case IsExtended(name) && strings.IndexByte(name, '/') > label.Subdomain.Max-len("requests."):
		return "has a prefix that leaves no room for \"requests.\" in a quota; shorten it"
	}
	return ""
}

func isPodLevel(name string) bool { return name == CPU || name == Memory || IsHugePages(name) }

func podResourceFault(name string) string {
	if !isPodLevel(name) {
		return "cannot be set for a whole pod; write cpu, memory or hugepages-SIZE, or move it to a container"
	}
	return label.KeyFault(name)
}

func (c *checker) validateResources(at report.Field, resources *kubev1.ResourceRequirements, nameFault func(string) string) {
	limits, requests := resources.GetLimits(), resources.GetRequests()
	hugePages := false
	for name, text := range limits {
		validateAmount(at.Child("limits").Key(name), name, text, nameFault)
		hugePages = hugePages || IsHugePages(name)
	}
	for name, text := range requests {
		requestAt := at.Child("requests").Key(name)
		request, valid := validateAmount(requestAt, name, text, nameFault)
		limitText, limited := limits[name]
		exact := IsExtended(name) || IsHugePages(name)
		hugePages = hugePages || IsHugePages(name)
		if !valid || !limited && !exact || limitText == text || !at.Child("limits").Key(name).Intact() {
			continue
		}
		switch limit := quantity.Of(limitText); {
		case !limited:
			requestAt.Report(limitRule, "%q cannot be overcommitted, so it needs a limit; set it under limits", name)
		case exact && request.Cmp(limit) != 0:
			requestAt.Suggest(limitRule, limitText, "%q cannot be overcommitted, so its request %q must equal its limit %q", name, text, limitText)
		case request.Cmp(limit) > 0 && limit.Sign() >= 0:
			requestAt.Report(limitRule, "the %s request %q is above its limit %q; lower it, or raise the limit", name, text, limitText)
		}
	}
	if hugePages && limits[CPU]+limits[Memory]+requests[CPU]+requests[Memory] == "" {
		at.Report(amountRule, "huge pages need cpu or memory beside them; add one")
	}
	c.validateClaimRefs(at, resources.GetClaims())
}

func validateAmount(at report.Field, name, text string, nameFault func(string) string) (quantity.Quantity, bool) {
	amount := quantity.Of(text)
	if fault := nameFault(name); fault != "" {
		meant := at.Nearest(name, []string{CPU, Memory, EphemeralStorage})
		if strings.EqualFold(strings.TrimSuffix(name, "s"), "gpu") {
			meant = "nvidia.com/gpu"
		}
		at.OnKey().Suggest(resourceNameRule, meant, "%q %s", name, fault)
		return amount, false
	}
	switch {
	case amount.Sign() < 0:
		at.Report(amountRule, "%q is negative; write 0 or more", text)
	case IsExtended(name) && amount.MilliValue()%1000 != 0:
		at.Report(amountRule, "%q is not whole, and %q cannot be shared; write a whole number", text, name)
	case IsHugePages(name):
		return amount, validateHugePages(at, name, text, amount)
	default:
		// A long number with m is how Kubernetes itself prints 1.1Gi.
		if (name == Memory || name == EphemeralStorage) && strings.HasSuffix(text, "m") && !amount.IsZero() && amount.Value() < 1<<10 {
			at.Suggest(millibytesRule, strings.TrimSuffix(text, "m")+"Mi", "%q is in thousandths of a byte; write Mi for mebibytes", text)
		}
		return amount, true
	}
	return amount, false
}

func validateHugePages(at report.Field, name, text string, amount quantity.Quantity) bool {
	switch size, _ := quantity.Parse(strings.TrimPrefix(name, hugePagesPrefix)); {
	case size.Value() <= 0 || size.MilliValue()%1000 != 0:
		at.OnKey().Report(resourceNameRule, "%q has no valid page size; write one such as hugepages-2Mi", name)
	case amount.Value()%size.Value() != 0:
		at.Report(amountRule, "%q is not a whole number of pages of %s; round it", text, quantity.Text(size))
	default:
		return true
	}
	return false
}

func (c *checker) validateClaimRefs(at report.Field, claims []*kubev1.ResourceClaim) {
	whole, parts, anyPart := map[string]bool{}, map[[2]string]bool{}, map[string]bool{}
	for i, claim := range claims {
		at := at.Child("claims").Index(i)
		name, request := claim.GetName(), claim.GetRequest()
		switch {
		case !at.Needs(claimRule, "name", name):
		case !c.claims[name] && c.at.Child("resourceClaims").Intact():
			at.Child("name").Report(claimRule, "the pod has no claim %q; add it to resourceClaims", name)
		case whole[name] || parts[[2]string{name, request}] || request == "" && anyPart[name]:
			at.Child("name").Report(claimRule, "%q is listed twice; remove one", name)
		case request != "":
			label.DNSLabel.Validate(at.Child("request"), claimRule, request)
		}
		whole[name], parts[[2]string{name, request}], anyPart[name] = whole[name] || request == "", true, true
	}
}

func (c *checker) validatePodResources() {
	if overhead := c.Spec.GetOverhead(); len(overhead) > 0 {
		at := c.at.Derived()
		at.Child("limits").From(c.at.Child("overhead"))
		c.validateResources(at, &kubev1.ResourceRequirements{Limits: overhead}, containerResourceFault)
	}
	if c.Spec.Resources == nil {
		return
	}
	at := c.at.Child("resources")
	forbid(at, claimRule, "for a whole pod", choice{"claims", len(c.Spec.GetResources().GetClaims()) > 0})
	own := podResources(c.Spec)
	c.validateResources(at, own, podResourceFault)
	for _, sum := range containerSum(c.Spec, appendRequests) {
		if text, ok := own.GetRequests()[sum.Name]; ok && quantity.Less(quantity.Of(text), sum.Quantity) {
			at.Child("requests").Key(sum.Name).Report(
				limitRule, "the containers request %s of %q, which is above the pod's %q", quantity.Text(sum.Quantity), sum.Name, text)
		}
	}
	for _, sum := range containerSum(c.Spec, appendLimits) {
		if text, ok := own.GetLimits()[sum.Name]; ok && IsHugePages(sum.Name) && quantity.Less(quantity.Of(text), sum.Quantity) {
			at.Child("limits").Key(sum.Name).Report(
				limitRule, "the containers' limits of %q come to %s, which is above the pod's %q", sum.Name, quantity.Text(sum.Quantity), text)
		}
	}
	for i, container := range c.Spec.GetContainers() {
		for name, limit := range container.GetResources().GetLimits() {
			if text, ok := own.GetLimits()[name]; ok && quantity.Less(quantity.Of(text), quantity.Of(limit)) {
				c.at.Child("containers").Index(i).Child("resources").Child("limits").Key(name).Report(
					limitRule, "%q is above the pod's own limit %q; lower it, or raise that", limit, text)
			}
		}
	}
}
