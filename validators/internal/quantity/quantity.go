// Package quantity reads and adds Kubernetes quantities, in bounded time whatever the text.
package quantity

import (
	"math"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Quantity is an amount of a resource.
type Quantity = resource.Quantity

const (
	// apimachinery computes with every digit, so 1e999999999 would take hours. No amount
	// needs more than these, and larger ones still compare as larger than any real amount.
	maxExponent = 60
	maxDigits   = 60
)

// Parse reads a quantity as Kubernetes decodes it.
func Parse(text string) (Quantity, bool) {
	q, err := resource.ParseQuantity(bounded(text))
	return q, err == nil
}

// bounded returns a text of the same form whose number is cheap to compute with.
func bounded(text string) string {
	if len(text) <= maxDigits && strings.IndexByte(text, 'e') < 0 && strings.IndexByte(text, 'E') < 0 {
		return text
	}
	end := len(text) - len(strings.TrimLeft(text, "+-0123456789."))
	number, suffix := text[:end], text[end:]
	if len(suffix) > 2 && (suffix[0] == 'e' || suffix[0] == 'E') {
		if exponent, err := strconv.ParseInt(suffix[1:], 10, 64); err == nil {
			suffix = "e" + strconv.FormatInt(max(-maxExponent, min(exponent, maxExponent)), 10)
		}
	}
	if len(number) > maxDigits {
		// Too large for a float means infinite, which the bounds then cut.
		value, _ := strconv.ParseFloat(number, 64)
		if value == 0 && strings.Trim(number, "+-0.") != "" {
			value = 1e-12
		}
		if strings.Count(number, ".") > 1 || strings.ContainsAny(number[1:], "+-") {
			return ""
		}
		number = strconv.FormatFloat(math.Copysign(min(math.Abs(value), 1e40), value), 'f', 12, 64)
	}
	if len(number) == end && suffix == text[end:] {
		return text
	}
	return number + suffix
}

// Of reads a quantity as a pod stores it, rounded up to thousandths. A malformed one is zero.
func Of(text string) Quantity {
	q, _ := Parse(text)
	q.RoundUp(resource.Milli)
	return q
}

// Count returns a whole number as a quantity.
func Count(n int64) Quantity {
	return *resource.NewQuantity(n, resource.DecimalSI)
}

// Mebibytes returns n MiB.
func Mebibytes(n int64) Quantity {
	return Times(*resource.NewQuantity(1<<20, resource.BinarySI), n)
}

// Sum returns a + b.
func Sum(a, b Quantity) Quantity {
	sum := a.DeepCopy()
	sum.Add(b)
	return sum
}

// Times returns q × n.
func Times(q Quantity, n int64) Quantity {
	product := q.DeepCopy()
	product.Mul(n)
	return product
}

// Max returns the greater of a and b, and a if they are equal.
func Max(a, b Quantity) Quantity {
	if Less(a, b) {
		return b
	}
	return a
}

// Less reports whether a < b.
func Less(a, b Quantity) bool { return a.Cmp(b) < 0 }

// Text writes a quantity as Kubernetes does.
func Text(q Quantity) string { return q.String() }

// Mend returns the quantity that a size such as "4GB", "4 gib" or "512mi" probably means, or "".
func Mend(text string) string {
	unit := strings.TrimLeft(text, "0123456789. ")
	number := strings.TrimSpace(text[:len(text)-len(unit)])
	letter := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(unit)), "B"), "I")
	mended := number
	if letter != "" {
		mended += letter + "i"
	}
	if _, ok := Parse(mended); !ok || number == "" {
		return ""
	}
	return mended
}
