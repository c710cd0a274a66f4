package spark

import (
	"maps"
	"math"
	"strconv"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	coreLimitRule = report.Declare(report.Rule{
		ID: "spark.cores.limit", Stage: report.Launch,
		Summary: "The CPU request, which is coreRequest, else cores, else 1, is within coreLimit.",
		Remedy:  "Raise coreLimit, or set a lower coreRequest.",
		Example: "# SparkApplication\nspec: {driver: {cores: 2}}",
	})
	gpuRule = report.Declare(report.Rule{
		ID:      "spark.gpu.ignored",
		Summary: "A gpu has a name and a quantity of 1 or more. Otherwise the operator passes over it.",
		Remedy:  "Write gpu: {name: nvidia.com/gpu, quantity: 1}.",
		Example: "# SparkApplication\nspec: {executor: {gpu: {name: '', quantity: 1}}}",
	})
	taskCPURule = report.Declare(report.Rule{
		ID:      "spark.cores.task",
		Summary: "spark.task.cpus is a whole number within the executor's cores. Otherwise Spark does not start.",
		Remedy:  "Lower it, or raise the executor's cores. For a part of a CPU, set coreRequest.",
		Example: "# SparkApplication\nspec: {sparkConf: {spark.task.cpus: '4'}}",
	})
)

// count reads a whole number as Spark does.
func (s setting) count(fallback, least int32) int32 {
	if !s.given {
		return fallback
	}
	value, err := strconv.ParseInt(strings.TrimSpace(s.text), 10, 32)
	if err != nil || int32(value) < least {
		s.at.Refuse(confValueRule, "", "%q is not a count; write a whole number, %d or more", s.text, least)
		return fallback
	}
	return int32(value)
}

// isTrue reads a boolean, and warns of a value that is not one.
func (s setting) isTrue() bool {
	text := strings.TrimSpace(s.text)
	if s.given && !isBoolean(text) {
		s.at.Lenient().Report(confValueRule, "%q is not a boolean, so Spark does not start; write true or false", s.text)
	}
	return strings.EqualFold(text, "true")
}

func isBoolean(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// cpu returns a setting that must be a quantity, or none if it is not.
func (s setting) cpu() setting {
	if !s.given {
		return s
	}
	s.text = strings.TrimSpace(s.text)
	if _, ok := quantity.Parse(s.text); !ok {
		s.at.Refuse(confValueRule, "", "%q is not an amount of CPU; write one such as 2, 1.5 or 500m", s.text)
		return setting{}
	}
	return s
}

// amounts are a container's requests or limits, as they are being set.
type amounts struct {
	at    report.Field
	texts map[string]string
}

func newAmounts(at report.Field, fromTemplate map[string]string) amounts {
	a := amounts{at, make(map[string]string, len(fromTemplate)+2)}
	maps.Copy(a.texts, fromTemplate)
	return a
}

func (a amounts) set(name, text string, origin report.Field) {
	a.texts[name] = text
	a.at.Key(name).MadeFrom(origin)
}

// resources returns those of the role's own container, given what its template has.
func (r *role) resources(at report.Field, base *kubev1.ResourceRequirements) *kubev1.ResourceRequirements {
	requests, limits := newAmounts(at.Child("requests"), base.GetRequests()), newAmounts(at.Child("limits"), base.GetLimits())
	r.setCPU(requests, limits)

	mebibytes, heap := r.podMemory()
	memory, origin := strconv.FormatInt(mebibytes, 10)+"Mi", heap.or(setting{at: r.at}).at
	limits.set(pod.Memory, memory, origin)
	if limit := typed(r.at, "memoryLimit", r.memoryLimit); limit.given {
		if text := limit.memoryLimit(); text != "" && (!heap.given || heap.at.Intact()) {
			origin = limit.at
			limits.set(pod.Memory, text, origin)
		}
	}
	requests.set(pod.Memory, memory, origin)

	r.setDevices(limits)
	return &kubev1.ResourceRequirements{Requests: requests.texts, Limits: limits.texts, Claims: base.GetClaims()}
}

func (r *role) setCPU(requests, limits amounts) {
	cores := r.property(r.keys.cores, typedCount(r.at, "cores", r.cores))
	count := cores.unpadded().count(1, 1)
	if cores.text = strconv.Itoa(int(count)); r.name == executor && (!cores.given || cores.at.Intact()) {
		warnOfTaskCPUs(r.conf("spark.task.cpus"), count)
	}
	wanted := r.property(r.keys.coreRequest, typed(r.at, "coreRequest", r.coreRequest))
	request := wanted.cpu().or(cores)
	if !request.given {
		request.at = r.at.Child("cores")
	}
	requests.set(pod.CPU, request.text, request.at)

	limit := r.property(r.keys.coreLimit, typed(r.at, "coreLimit", r.coreLimit)).cpu()
	if !limit.given || wanted.given && !wanted.at.Intact() || !request.at.Intact() {
		return
	}
	if most := quantity.Of(limit.text); most.Sign() >= 0 && quantity.Less(most, quantity.Of(request.text)) {
		limit.at.Suggest(coreLimitRule, request.text, "%q is below the %s's CPU request, %s; raise it, or set a lower coreRequest", limit.text, r.name, request.text)
		// The pod's own rule would say the same again.
		limit.text = request.text
	}
	limits.set(pod.CPU, limit.text, limit.at)
}

func warnOfTaskCPUs(task setting, cores int32) {
	if !task.given {
		return
	}
	if cpus, err := strconv.Atoi(strings.TrimSpace(task.text)); err != nil || cpus < 1 || cpus > int(cores) {
		task.at.Report(taskCPURule, "a task cannot take %q of an executor's %d cores, so Spark does not start; write a whole number from 1 to %[2]d", task.text, cores)
	}
}

func (r *role) setDevices(limits amounts) {
	for rest, given := range r.confUnder(r.keys.resource) {
		name, _, _ := strings.Cut(rest, ".")
		switch amount, vendor := r.conf(r.keys.resource+name+".amount"), r.conf(r.keys.resource+name+".vendor"); {
		case !amount.given:
			given.at.OnKey().Report(confValueRule, "the %s's %q has no amount; add that key", r.name, name)
		case rest != name+".amount" || amount.count(0, math.MinInt32) <= 0:
		case !vendor.given:
			amount.at.OnKey().Report(confValueRule, "Kubernetes names a device by its vendor, and the %s's %q has none; add a vendor such as nvidia.com", r.name, name)
		default:
			limits.set(vendor.text+"/"+name, strconv.Itoa(int(amount.count(0, 0))), amount.at)
		}
	}
	switch gpu, at := r.spec.GetGpu(), r.at.Child("gpu"); {
	case gpu == nil:
	case gpu.GetName() == "":
		at.Child("name").Suggest(gpuRule, "nvidia.com/gpu", "with no name, the %s gets no GPU; name the resource", r.name)
	case gpu.GetQuantity() <= 0:
		at.Child("quantity").Report(gpuRule, "with a quantity of %d, the %s gets no GPU; write 1 or more, or remove gpu", gpu.GetQuantity(), r.name)
	default:
		limits.set(gpu.GetName(), strconv.FormatInt(gpu.GetQuantity(), 10), at.Child("name"))
	}
}
