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
	requests := newAmounts(at.Child("requests"), base.GetRequests())
	limits := newAmounts(at.Child("limits"), base.GetLimits())
	r.setCPU(requests, limits)

	mebibytes, heap := r.podMemory()
	memory, origin := strconv.FormatInt(mebibytes, 10)+"Mi", heap.or(setting{at: r.at}).at
	limits.set(pod.Memory, memory, origin)
	if limit := typed(r.at, "memoryLimit", r.memoryLimit); limit.given {
		text := limit.memoryLimit()
		if text != "" && heap.intact() {
			origin = limit.at
			limits.set(pod.Memory, text, origin)
		}
	}
	requests.set(pod.Memory, memory, origin)

	r.setDevices(limits)
	r.setGPU(limits)
	return &kubev1.ResourceRequirements{Requests: requests.texts, Limits: limits.texts, Claims: base.GetClaims()}
}

func (r *role) setCPU(requests, limits amounts) {
	cores := r.property(r.keys.cores, typedCount(r.at, "cores", r.cores))
	count := cores.unpadded().count(1, 1)
	cores.text = strconv.Itoa(int(count))
	if r.name == executor && cores.intact() {
		warnOfTaskCPUs(r.conf("spark.task.cpus"), count)
	}
	wanted := r.property(r.keys.coreRequest, typed(r.at, "coreRequest", r.coreRequest))
	request := wanted.cpu().or(cores)
	if !request.given {
		request.at = r.at.Child("cores")
	}
	requests.set(pod.CPU, request.text, request.at)

	limit := r.property(r.keys.coreLimit, typed(r.at, "coreLimit", r.coreLimit)).cpu()
	if !limit.given || !wanted.intact() || !request.at.Intact() {
		return
	}
	if most := quantity.Of(limit.text); most.Sign() >= 0 && quantity.Less(most, quantity.Of(request.text)) {
		limit.at.Suggest(coreLimitRule, request.text,
			"%q is below the %s's CPU request, %s; raise it, or set a lower coreRequest",
			limit.text, r.name, request.text)
		// The pod's own rule would say the same again.
		limit.text = request.text
	}
	limits.set(pod.CPU, limit.text, limit.at)
}

func warnOfTaskCPUs(task setting, cores int32) {
	if !task.given {
		return
	}
	cpus, err := strconv.Atoi(strings.TrimSpace(task.text))
	if err != nil || cpus < 1 || cpus > int(cores) {
		task.at.Report(taskCPURule,
			"a task cannot take %q of an executor's %d cores, so Spark does not start; write a whole number "+
				"from 1 to %d",
			task.text, cores, cores)
	}
}

// setDevices adds the devices of sparkConf, whose keys are ROLE.resource.NAME.amount and .vendor.
func (r *role) setDevices(limits amounts) {
	for rest, given := range r.confUnder(r.keys.resource) {
		name, _, _ := strings.Cut(rest, ".")
		amount, vendor := r.conf(r.keys.resource+name+".amount"), r.conf(r.keys.resource+name+".vendor")
		switch {
		case !amount.given:
			given.at.OnKey().Report(confValueRule, "the %s's %q has no amount; add that key", r.name, name)
		case rest != name+".amount" || amount.count(0, math.MinInt32) <= 0:
		case !vendor.given:
			amount.at.OnKey().Report(confValueRule,
				"Kubernetes names a device by its vendor, and the %s's %q has none; add a vendor such as nvidia.com",
				r.name, name)
		default:
			limits.set(vendor.text+"/"+name, strconv.Itoa(int(amount.count(0, 0))), amount.at)
		}
	}
}

func (r *role) setGPU(limits amounts) {
	switch gpu, at := r.spec.GetGpu(), r.at.Child("gpu"); {
	case gpu == nil:
	case gpu.GetName() == "":
		at.Child("name").Suggest(gpuRule, "nvidia.com/gpu",
			"with no name, the %s gets no GPU; name the resource", r.name)
	case gpu.GetQuantity() <= 0:
		at.Child("quantity").Report(gpuRule,
			"with a quantity of %d, the %s gets no GPU; write 1 or more, or remove gpu", gpu.GetQuantity(), r.name)
	default:
		limits.set(gpu.GetName(), strconv.FormatInt(gpu.GetQuantity(), 10), at.Child("name"))
	}
}
