package instance

import (
	"math"
	"slices"
	"strconv"

	"github.com/validatord/validatord/validators/internal/quantity"
)

// Resource is one that Karpenter expects of AWS's instance types.
// An amount of CPU counts thousandths of a core, and any other counts bytes or whole things.
type Resource int

// The resources.
const (
	CPU Resource = iota
	Memory
	Disk
	Pods
	nvidiaGPU
	amdGPU
	gaudi
	neuron
	neuronCore
	efa
	podENI
	ResourceCount
)

// ResourceNames holds the name of each resource, as pods request it.
var ResourceNames = [ResourceCount]string{
	"cpu", "memory", "ephemeral-storage", "pods", "nvidia.com/gpu", "amd.com/gpu", "habana.ai/gaudi",
	"aws.amazon.com/neuron", "aws.amazon.com/neuroncore", "vpc.amazonaws.com/efa", "vpc.amazonaws.com/pod-eni",
}

// ResourceNamed returns the resource with a name, if there is one.
func ResourceNamed(name string) (Resource, bool) {
	i := slices.Index(ResourceNames[:], name)
	return Resource(i), i >= 0
}

const (
	// Largest is above any real amount, and low enough that sums do not overflow.
	Largest = 1 << 50
	// Unknown is an amount that meets any request and any limit.
	Unknown = 1 << 62

	mebibyte = 1 << 20
	gibibyte = 1 << 30
)

// AmountOf turns a quantity into an amount of the resource, rounded up.
func (r Resource) AmountOf(q quantity.Quantity) int64 {
	if size := q.AsApproximateFloat64(); math.Abs(size) > Largest {
		return int64(math.Copysign(Largest, size))
	}
	if r == CPU {
		return min(q.MilliValue(), Largest)
	}
	return q.Value()
}

// Text writes an amount of the resource for a message.
func (r Resource) Text(amount int64) string {
	switch {
	case r == CPU && amount%1000 == 0:
		return strconv.FormatInt(amount/1000, 10)
	case r == CPU:
		return strconv.FormatInt(amount, 10) + "m"
	case (r == Memory || r == Disk) && amount >= mebibyte:
		return quantity.Text(quantity.Mebibytes(amount / mebibyte))
	}
	return strconv.FormatInt(amount, 10)
}
