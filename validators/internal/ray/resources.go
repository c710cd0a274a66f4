package ray

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/validatord/validatord/validators/internal/demand"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	amountRule = report.Declare(report.Rule{
		ID: "ray.resource.amount", Stage: report.Admission,
		Summary: "An amount of a resource is a number that is not negative. For a task it is 0, or at least 0.0001.",
		Remedy:  "Write 0 for none.",
		Example: "# /v1/selectors:match\nresources: {CPU: -1}",
	})
	deviceRule = report.Declare(report.Rule{
		ID: "ray.resource.device", Stage: report.Admission,
		Summary: "An amount of GPUs or other accelerators is a whole number, or a fraction of one. " +
			"A task takes 1, 2, 4 or 8 TPUs, and no fraction of an HPU, an RBLN or a Neuron core.",
		Remedy:  "Round the amount up.",
		Example: "# /v1/selectors:match\nresources: {GPU: 1.5}",
	})
	resourceNameRule = report.Declare(report.Rule{
		ID: "ray.resource.name", Stage: report.Admission,
		Summary: "A resource's name is ASCII. A task cannot ask for the resource \"bundle\", which is Ray's own.",
		Remedy:  "Rename the resource.",
		Example: "# /v1/selectors:match\nresources: {bundle: 1}",
	})
	misspeltResourceRule = report.Declare(report.Rule{
		ID:      "ray.resource.misspelt",
		Summary: "CPU, GPU and memory are spelt as Ray spells them. Any other spelling names a custom resource.",
		Remedy:  "Write the name as Ray does.",
		Example: "# /v1/selectors:match\nbundles: [{cpu: 1}]",
	})
)

// ValidateResource checks one resource of a task or an actor.
func ValidateResource(at report.Field, name string, amount float64) {
	isWhole := amount == math.Trunc(amount)
	switch {
	case name == "bundle":
		at.OnKey().Report(resourceNameRule, "the resource \"bundle\" is reserved for Ray; use another name")
	case demand.RoundsToZero(amount):
		at.Report(amountRule, "%v is below Ray's precision; write 0, or at least 0.0001", amount)
	case name == "TPU" && amount != 1 && amount != 2 && amount != 4 && amount != 8:
		at.Report(deviceRule, "a task cannot take %v TPU; write 1, 2, 4 or 8, or leave it out", amount)
	case amount > 0 && !isWhole && (name == "HPU" || name == "RBLN" || name == "neuron_cores"):
		at.Suggest(deviceRule, roundedUp(amount),
			"%s cannot be shared, so %v is refused; write a whole number", name, amount)
	default:
		ValidateBundleResource(at, name, amount)
	}
}

// ValidateBundleResource checks one resource of a bundle, of which Ray asks less than of a task's.
func ValidateBundleResource(at report.Field, name string, amount float64) {
	switch {
	case math.IsNaN(amount) || math.IsInf(amount, 0):
		at.Report(amountRule, "%v is no amount; write a finite number", amount)
	case amount < 0:
		at.Report(amountRule, "%v is negative; write 0 or more", amount)
	case amount > 1 && amount != math.Trunc(amount) && demand.IsDevice(name):
		at.Suggest(deviceRule, roundedUp(amount),
			"%v %s is refused; write a whole number, or a fraction below 1 for a share of one device", amount, name)
	case amount > 0 && strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }):
		at.OnKey().Report(resourceNameRule, "%q is not ASCII, so Ray cannot submit it; rename the resource", name)
	default:
		warnOfSpelling(at.OnKey(), name)
	}
}

func roundedUp(amount float64) string { return strconv.FormatFloat(math.Ceil(amount), 'f', -1, 64) }

func warnOfSpelling(at report.Field, name string) {
	meant := builtInResource(name)
	if meant != "" && meant != name {
		at.Suggest(misspeltResourceRule, meant, "Ray takes %q for a custom resource; did you mean %s?", name, meant)
	}
}

// builtInResource returns the resource of Ray's own that a name stands for, or "".
func builtInResource(name string) string {
	for _, spelling := range [...]struct{ written, meant string }{
		{"cpu", "CPU"},
		{"cpus", "CPU"},
		{"num_cpus", "CPU"},
		{"memory", "memory"},
		{"gpu", "GPU"},
		{"gpus", "GPU"},
		{"num_gpus", "GPU"},
		{"nvidia.com/gpu", "GPU"},
	} {
		if strings.EqualFold(name, spelling.written) {
			return spelling.meant
		}
	}
	return ""
}
