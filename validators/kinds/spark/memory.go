package spark

import (
	"math"
	"strconv"
	"strings"

	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	memoryRule = report.Declare(report.Rule{
		ID: "spark.memory.format", Stage: report.Launch,
		Summary: "Memory is a whole number with a JVM unit, such as 4g. " +
			"The driver's heap goes to -Xmx as written, so its unit is one letter.",
		Remedy:  "Write 4g for 4Gi, and 1536m for 1.5g.",
		Example: "# SparkApplication\nspec: {executor: {memory: 4Gi}}",
	})
	smallHeapRule = report.Declare(report.Rule{
		ID: "spark.memory.too-small",
		Summary: "A heap is at least 450m, below which Spark does not start. " +
			"To that check, a number with no unit is bytes.",
		Remedy:  "Write 512m or more.",
		Example: "# SparkApplication\nspec: {executor: {memory: 256m}}",
	})
)

const (
	mebibyte        = 1 << 20
	defaultHeap     = 1024
	leastHeap       = 450
	defaultOverhead = 384
)

// unitBytes returns the size of a JVM unit in lower case, or 0.
func unitBytes(unit string) int64 {
	switch unit {
	case "b":
		return 1
	case "k", "kb":
		return 1 << 10
	case "m", "mb":
		return 1 << 20
	case "g", "gb":
		return 1 << 30
	case "t", "tb":
		return 1 << 40
	case "p", "pb":
		return 1 << 50
	}
	return 0
}

// splitSize returns a size's number and its unit in lower case.
func splitSize(text string) (number, unit string) {
	text = strings.TrimSpace(text)
	unit = strings.TrimLeft(text, "0123456789.")
	return text[:len(text)-len(unit)], strings.ToLower(unit)
}

// mebibytes reads a size as Spark does, rounded down. A bare number counts in bareUnit.
func (s setting) mebibytes(fallback, bareUnit int64) int64 {
	if !s.given {
		return fallback
	}
	number, unit := splitSize(s.text)
	size := unitBytes(unit)
	if unit == "" {
		size = bareUnit
	}
	count, err := strconv.ParseInt(number, 10, 64)
	if err == nil && size > 0 && count <= math.MaxInt64/size {
		return count * size / mebibyte
	}
	switch amount, isQuantity := quantity.Parse(s.text); {
	case size > 0 && number != "" && !strings.Contains(number, "."):
		s.at.Refuse(memoryRule, "", "%q is too large for Spark to read", s.text)
	case isQuantity && strings.HasSuffix(unit, "i"):
		at, meant := s.at, mendSize(s.text)
		if isSameSize(meant, amount) {
			at = at.Certain()
		}
		at.Refuse(memoryRule, meant, "%q is a Kubernetes quantity; Spark takes a whole number and a JVM unit", s.text)
	default:
		s.at.Refuse(memoryRule, mendSize(s.text),
			"%q is not a size; Spark takes a whole number and a JVM unit, such as 512m or 4g", s.text)
	}
	return fallback
}

// mendSize returns the size that text probably means, with a one-letter unit, or "".
func mendSize(text string) string {
	number, unit := splitSize(text)
	unit = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(unit), "b"), "i")
	if unit == "" {
		unit = "m"
	}
	value, err := strconv.ParseFloat(number, 64)
	switch {
	case err != nil || len(unit) != 1 || unitBytes(unit) == 0 || value > 1e6:
		return ""
	case value != math.Trunc(value):
		value, unit = math.Round(value*float64(unitBytes(unit))/mebibyte), "m"
	}
	return strconv.FormatFloat(value, 'f', 0, 64) + unit
}

// asQuantity writes a size with a JVM unit as Kubernetes does. It returns any other text as it is.
func asQuantity(size string) string {
	if number, unit := splitSize(size); unitBytes(unit) > 1 {
		return number + strings.ToUpper(unit[:1]) + "i"
	}
	return size
}

func isSameSize(size string, amount quantity.Quantity) bool {
	own, ok := quantity.Parse(asQuantity(size))
	return ok && own.Cmp(amount) == 0
}

// podMemory returns the MiB that each pod of the role requests, and the setting to blame for it.
func (r *role) podMemory() (int64, setting) {
	heap := r.property(r.keys.memory, typed(r.at, "memory", r.memory))
	total := heap.mebibytes(defaultHeap, mebibyte)
	if heap.given {
		r.validateHeap(heap, total)
	}

	factor := r.conf(r.keys.overheadFactor).factor(r.overheadFactor, false)
	least := r.conf(r.keys.minOverhead).mebibytes(defaultOverhead, mebibyte)
	computed := max(int64(min(factor*float64(total), math.MaxInt32)), least)
	overhead := r.property(r.keys.overhead, typed(r.at, "memoryOverhead", r.memoryOverhead))
	total += overhead.mebibytes(computed, mebibyte)
	if r.name == executor {
		total += r.executorExtra()
	}
	return total, heap
}

func (r *role) validateHeap(heap setting, mebibytes int64) {
	number, unit := splitSize(heap.text)
	suitsXmx := unit == "k" || unit == "m" || unit == "g" || unit == "t"
	switch {
	case r.name == driver && !suitsXmx:
		heap.at.Suggest(memoryRule, mendSize(heap.text),
			"the driver's JVM does not start with %q as its -Xmx; write a one-letter unit: k, m, g or t", heap.text)
	case mebibytes == 0 && strings.Trim(number, "0") == "":
		heap.at.Suggest(memoryRule, "512m", "spark-submit refuses a heap of %q; write 512m or more", heap.text)
	case r.conf("spark.testing.reservedMemory").given:
	case unit == "" && mebibytes < leastHeap*mebibyte:
		heap.at.Suggest(smallHeapRule, number+"m",
			"the pod is sized for %d MiB, but the driver reads %q as bytes and does not start; add a unit",
			mebibytes, heap.text)
	case mebibytes < leastHeap:
		heap.at.Suggest(smallHeapRule, "512m",
			"%q is %d MiB, and Spark does not start with less than %d", heap.text, mebibytes, leastHeap)
	}
}

// executorExtra returns the MiB that an executor has beside its heap and overhead.
func (r *role) executorExtra() int64 {
	python := r.conf("spark.executor.pyspark.memory").mebibytes(0, mebibyte)
	if !r.isPython() {
		python = 0
	}
	enabled, size := r.conf("spark.memory.offHeap.enabled"), r.conf("spark.memory.offHeap.size")
	offHeap := size.mebibytes(0, 1)
	if !enabled.isTrue() {
		return python
	}
	if offHeap == 0 {
		size.or(enabled).at.Report(confValueRule,
			"off-heap memory is enabled, so spark.memory.offHeap.size must be 1m or more")
	}
	return python + offHeap
}

// defaultFactor returns the share of the heap that is added to a pod, unless its role has its own.
func (a *application) defaultFactor() float64 {
	fallback := 0.4
	if a.isJVM() {
		fallback = 0.1
	}
	own := typed(a.at, "memoryOverheadFactor", a.spec.MemoryOverheadFactor).unlessEmpty()
	return a.property("spark.kubernetes.memoryOverheadFactor", own).factor(fallback, true)
}

// memoryLimit returns the quantity that the operator makes of memoryLimit, or "".
func (s setting) memoryLimit() string {
	text := asQuantity(strings.TrimSpace(s.text))
	if _, ok := quantity.Parse(text); !ok {
		s.at.Refuse(memoryRule, mendSize(text), "%q is not a size; write one such as 6g or 6Gi", s.text)
		return ""
	}
	return text
}
