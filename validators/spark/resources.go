package spark

import (
	"maps"
	"strconv"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	sparkv1 "github.com/validatord/validatord/gen/validatord/spark/v1"
	"github.com/validatord/validatord/validators/pod"
	"github.com/validatord/validatord/validators/quantity"
	"github.com/validatord/validatord/validators/report"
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
	allocationRule = report.Declare(report.Rule{
		ID:      "spark.executors.order",
		Summary: "With dynamic allocation, the minimum, initial and maximum numbers of executors are in that order.",
		Remedy:  "Raise the maximum, or lower the others. instances counts as an initial number.",
		Example: "# SparkApplication\nspec: {dynamicAllocation: {enabled: true, minExecutors: 5, maxExecutors: 2}}",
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

func (s setting) isTrue() bool { return strings.EqualFold(strings.TrimSpace(s.text), "true") }

// cpu returns a setting that must be a quantity, or none if it is not.
func (s setting) cpu() setting {
	if !s.given {
		return s
	}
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
	cores.text = strconv.Itoa(int(cores.count(1, 1)))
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

func (r *role) setDevices(limits amounts) {
	for rest, amount := range r.confUnder(r.keys.resource) {
		if name, isAmount := strings.CutSuffix(rest, ".amount"); isAmount {
			if vendor := r.conf(r.keys.resource + name + ".vendor"); vendor.given {
				limits.set(vendor.text+"/"+name, strconv.Itoa(int(amount.count(0, 0))), amount.at)
			}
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

// executors returns how many executors the application starts with.
func (a *application) executors(instances setting) int32 {
	instances = a.property("spark.executor.instances", instances)
	options, at := a.spec.GetDynamicAllocation(), a.at.Child("dynamicAllocation")
	if !options.GetEnabled() {
		if !a.conf("spark.dynamicAllocation.enabled").isTrue() {
			return instances.count(1, 0)
		}
		// The operator passes these on only when they are enabled here.
		options = new(sparkv1.DynamicAllocation)
	}
	const none = -1 << 31
	least := a.property("spark.dynamicAllocation.minExecutors", typedCount(at, "minExecutors", options.MinExecutors))
	initial := a.property("spark.dynamicAllocation.initialExecutors", typedCount(at, "initialExecutors", options.InitialExecutors))
	most := a.property("spark.dynamicAllocation.maxExecutors", typedCount(at, "maxExecutors", options.MaxExecutors))
	floor := least.count(0, 0)
	start := max(floor, initial.count(0, none), instances.count(0, 0))
	if ceiling := most.count(start, 0); ceiling < start {
		most.at.Report(allocationRule, "the maximum, %d, is below the %d executors that the application starts with", ceiling, start)
	} else if first := initial.count(floor, none); first < floor {
		initial.at.Report(allocationRule, "the initial number, %d, is below the minimum, %d, so Spark passes over it", first, floor)
	}
	return start
}
