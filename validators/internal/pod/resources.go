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
		Summary: "No amount is negative. Devices are whole, and huge pages are a multiple of their size and come " +
			"with cpu or memory.",
		Remedy:  "Round the amount.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, resources: {limits: {nvidia.com/gpu: 500m}}}]",
	})
	limitRule = report.Declare(report.Rule{
		ID: "pod.resources.limit", Stage: report.Launch,
		Summary: "A request is within its limit; for devices and huge pages it equals it. Containers stay within the " +
			"pod's own amounts.",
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

// ResourceNameFault says what is wrong with the name of a container's resource, or "".
func ResourceNameFault(name string) string {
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

// nameFault says what is wrong with a resource's name where it stands, or "".
type nameFault func(name string) string

func (c *checker) validateResources(at report.Field, resources *kubev1.ResourceRequirements, faultOf nameFault) {
	limits, requests := resources.GetLimits(), resources.GetRequests()
	hugePages := false
	for name, text := range limits {
		validateAmount(at.Child("limits").Key(name), name, text, faultOf)
		hugePages = hugePages || IsHugePages(name)
	}
	for name, text := range requests {
		valid := validateAmount(at.Child("requests").Key(name), name, text, faultOf)
		if valid && limits[name] != text {
			validateWithinLimit(at, name, text, limits)
		}
		hugePages = hugePages || IsHugePages(name)
	}
	if hugePages && limits[CPU]+limits[Memory]+requests[CPU]+requests[Memory] == "" {
		at.Report(amountRule, "huge pages need cpu or memory beside them; add one")
	}
	c.validateClaimRefs(at, resources.GetClaims())
}

func validateWithinLimit(resourcesAt report.Field, name, text string, limits map[string]string) {
	limitText, limited := limits[name]
	exact := IsExtended(name) || IsHugePages(name)
	if !limited && !exact || !resourcesAt.Child("limits").Key(name).Intact() {
		return
	}
	at := resourcesAt.Child("requests").Key(name)
	switch request, limit := quantity.Of(text), quantity.Of(limitText); {
	case !limited:
		at.Report(limitRule, "%q cannot be overcommitted, so it needs a limit; set it under limits", name)
	case exact && request.Cmp(limit) != 0:
		at.Suggest(limitRule, limitText,
			"%q cannot be overcommitted, so its request %q must equal its limit %q", name, text, limitText)
	case request.Cmp(limit) > 0 && limit.Sign() >= 0:
		at.Report(limitRule,
			"the %s request %q is above its limit %q; lower it, or raise the limit", name, text, limitText)
	}
}

func validateAmount(at report.Field, name, text string, faultOf nameFault) bool {
	if fault := faultOf(name); fault != "" {
		meant := at.Nearest(name, []string{CPU, Memory, EphemeralStorage})
		if strings.EqualFold(strings.TrimSuffix(name, "s"), "gpu") {
			meant = "nvidia.com/gpu"
		}
		at.OnKey().CertainIfCase(name, meant).Suggest(resourceNameRule, meant, "%q %s", name, fault)
		return false
	}
	switch amount := quantity.Of(text); {
	case amount.Sign() < 0:
		at.Report(amountRule, "%q is negative; write 0 or more", text)
		return false
	case IsExtended(name) && amount.MilliValue()%1000 != 0:
		at.Report(amountRule, "%q is not whole, and %q cannot be shared; write a whole number", text, name)
		return false
	case IsHugePages(name):
		return validateHugePages(at, name, text, amount)
	case name == Memory || name == EphemeralStorage:
		warnOfMillibytes(at, text, amount)
	}
	return true
}

func warnOfMillibytes(at report.Field, text string, amount quantity.Quantity) {
	// A long number with m is how Kubernetes itself prints 1.1Gi.
	number, isMilli := strings.CutSuffix(text, "m")
	if isMilli && !amount.IsZero() && amount.Value() < 1<<10 {
		at.Suggest(millibytesRule, number+"Mi", "%q is in thousandths of a byte; write Mi for mebibytes", text)
	}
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
	// An empty request stands for the whole claim.
	type use struct{ claim, request string }
	used, named := map[use]bool{}, map[string]bool{}
	for i, claim := range claims {
		at := at.Child("claims").Index(i)
		name, request := claim.GetName(), claim.GetRequest()
		_, declared := c.claims[name]
		switch {
		case name == "":
			at.Needs(claimRule, "name", name)
		case !declared && c.at.Child("resourceClaims").Intact():
			at.Child("name").Report(claimRule, "the pod has no claim %q; add it to resourceClaims", name)
		case used[use{name, ""}] || used[use{name, request}] || request == "" && named[name]:
			at.Child("name").Report(claimRule, "%q is listed twice; remove one", name)
		case request != "":
			label.DNSLabel.Validate(at.Child("request"), claimRule, request)
		}
		used[use{name, request}], named[name] = true, true
	}
}
