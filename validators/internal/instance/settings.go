package instance

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/validatord/validatord/validators/internal/quantity"
)

// Settings are what a node class says of the room on its nodes. The zero value stands for a class that is not given.
type Settings struct {
	// DiskSize is that of the volume that pods write to, or 0 if it is not known.
	DiskSize int64
	// LocalDisks says that the instance's own disks, where it has any, take the place of that volume.
	LocalDisks bool

	// MaxPods holds if it is set. Otherwise a node holds as many pods as it has addresses for.
	MaxPods     Override
	PodsPerCore int64
	// ReservesByMaxPods says that the kubelet's memory follows from the pods allowed, not from the addresses.
	ReservesByMaxPods bool
	// EFAs, if set, is the number of EFA interfaces that each node gets.
	EFAs Override

	// These are by resource, up to Pods.
	KubeReserved   [Pods]Override
	SystemReserved [Pods]int64
	// Eviction holds the hard thresholds as they are written, such as "5%" or "500Mi".
	Eviction [Pods]string
}

// Override is an amount that replaces a default, if it is set.
type Override struct {
	Amount int64
	IsSet  bool
}

func (o Override) or(usual int64) int64 {
	if o.IsSet {
		return o.Amount
	}
	return usual
}

// capacity returns what a pool's limits count for one node.
func (s *Settings) capacity(t *Type, r Resource) int64 {
	switch r {
	case CPU:
		return t.number(cpus) * 1000
	case Memory:
		return usableMemory(t)
	case Disk:
		if s.LocalDisks && t[nvmeGB] != "" {
			return t.number(nvmeGB) * 1e9
		}
		return cmp.Or(s.DiskSize, Unknown)
	case Pods:
		pods := s.MaxPods.or(t.number(eniPods))
		if s.PodsPerCore > 0 {
			return min(pods, s.PodsPerCore*t.number(cpus))
		}
		return pods
	case efa:
		return min(s.EFAs.or(Largest), t.number(efas))
	case podENI:
		return t.number(podENIs)
	case neuronCore:
		return t.number(neuronCores)
	default:
		return devices(t, r)
	}
}

func devices(t *Type, r Resource) int64 {
	switch maker := t[gpuMaker]; {
	case r == nvidiaGPU && maker == "nvidia", r == amdGPU && maker == "amd", r == gaudi && maker == "habana":
		return t.number(gpuCount)
	case r == neuron && t[acceleratorMaker] == "aws":
		return t.number(acceleratorCount)
	}
	return 0
}

// usableMemory is what Karpenter expects the hypervisor and the kernel to leave, under its default settings.
func usableMemory(t *Type) int64 {
	const keptOnArm, overhead = 64, 0.075
	size := t.number(memoryMiB)
	if t[arch] == "arm64" {
		size -= keptOnArm
	}
	return (size - int64(math.Ceil(float64(size)*overhead))) * mebibyte
}

// allocatable returns what is left for pods.
func (s *Settings) allocatable(t *Type, r Resource, eviction threshold) int64 {
	total := s.capacity(t, r)
	if r >= Pods || total == Unknown {
		return total
	}
	return total - s.KubeReserved[r].or(s.usualReserve(t, r)) - s.SystemReserved[r] - eviction.of(total)
}

// usualReserve is what the kubelet keeps unless it is told otherwise.
func (s *Settings) usualReserve(t *Type, r Resource) int64 {
	switch r {
	case CPU:
		// 6% of the first core, 1% of the second, 0.5% of the next two, and 0.25% of the rest.
		cores := t.number(cpus)
		return 60*min(cores, 1) + 10*min(max(cores-1, 0), 1) + 5*min(max(cores-2, 0), 2) + 5*max(cores-4, 0)/2
	case Memory:
		pods := t.number(eniPods)
		if s.ReservesByMaxPods {
			pods = s.capacity(t, Pods)
		}
		return (255 + 11*pods) * mebibyte
	default:
		return gibibyte
	}
}

// threshold is how much must stay free: an amount, or a percentage of the whole.
type threshold struct {
	amount  int64
	percent float64
}

func (s *Settings) threshold(r Resource) threshold {
	if r != Memory && r != Disk {
		return threshold{}
	}
	number, isShare := strings.CutSuffix(s.Eviction[r], "%")
	switch percent, _ := strconv.ParseFloat(number, 64); {
	case number == "" && r == Memory:
		return threshold{amount: 100 * mebibyte}
	case number == "":
		return threshold{percent: 10}
	case !isShare:
		return threshold{amount: r.AmountOf(quantity.Of(number))}
	case percent > 0 && percent < 100:
		return threshold{percent: percent}
	}
	// 100% switches the threshold off.
	return threshold{}
}

func (t threshold) of(total int64) int64 {
	return t.amount + int64(math.Ceil(float64(total)/100*t.percent))
}
