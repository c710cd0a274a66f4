package demand

import (
	"math"
	"slices"
	"strconv"

	"github.com/validatord/validatord/internal/display"
)

const (
	// HeadResource is the resource of which Ray gives 1 to the head node alone.
	HeadResource = "node:__internal_head__"

	acceleratorTypePrefix = "accelerator_type:"

	// unitsPerWhole is Ray's precision. Its scheduler counts in these units, and drops the rest.
	unitsPerWhole = 10_000
	// unlimited is where sums and products stop growing.
	unlimited = math.MaxInt64
)

// devices are the resources that come in separate pieces. A fraction must be taken from a single one.
var devices = [...]string{"GPU", "TPU", "NPU", "HPU", "RBLN", "neuron_cores"}

// IsDevice reports whether a resource comes in separate pieces, as GPUs do.
func IsDevice(resource string) bool { return slices.Contains(devices[:], resource) }

// AcceleratorType returns the resource, and the amount of it, that the option accelerator_type asks for.
func AcceleratorType(model string) (resource string, amount float64) {
	return acceleratorTypePrefix + model, 0.001
}

// RoundsToZero reports whether an amount is more than none, and yet below Ray's precision.
func RoundsToZero(amount float64) bool { return amount > 0 && toUnits(amount) == 0 }

func isBytes(resource string) bool { return resource == "memory" || resource == "object_store_memory" }

// amount is some of one resource.
type amount struct {
	resource string
	units    int64
}

// toUnits takes what is negative, or no number, as none.
func toUnits(value float64) int64 {
	switch units := value * unitsPerWhole; {
	case units >= unlimited:
		return unlimited
	case units > 0:
		return int64(units)
	default:
		return 0
	}
}

// isShare reports whether the amount is a part of one device.
func (a amount) isShare() bool { return a.units < unitsPerWhole && IsDevice(a.resource) }

// String writes the amount for a message: "0.5 GPU", "32Gi of memory".
func (a amount) String() string {
	name := display.Clip(a.resource, 100)
	switch {
	case a.units == 0:
		return "no " + name
	case isBytes(a.resource):
		return a.figure() + " of " + name
	default:
		return a.figure() + " " + name
	}
}

func (a amount) figure() string {
	const mebibyte, gibibyte = unitsPerWhole << 20, unitsPerWhole << 30
	number := strconv.FormatFloat(float64(a.units)/unitsPerWhole, 'f', -1, 64)
	switch {
	case a.units == unlimited:
		return "over 9e14"
	case !isBytes(a.resource):
		return number
	case a.units%gibibyte == 0:
		return strconv.FormatInt(a.units/gibibyte, 10) + "Gi"
	case a.units%mebibyte == 0:
		return strconv.FormatInt(a.units/mebibyte, 10) + "Mi"
	default:
		return number + " bytes"
	}
}

// plus adds two numbers that are not negative, up to unlimited.
func plus(a, b int64) int64 { return a + min(b, unlimited-a) }

// times multiplies two numbers that are not negative, up to unlimited.
func times(a, b int64) int64 {
	if b > 0 && a > unlimited/b {
		return unlimited
	}
	return a * b
}
