// Package requirement is the algebra of conditions on labels, and the rules of Kubernetes' selectors.
package requirement

import (
	"math"
	"slices"
	"strconv"
)

// The operators of a Requirement. Only Karpenter has Gte and Lte.
const (
	In           = "In"
	NotIn        = "NotIn"
	Exists       = "Exists"
	DoesNotExist = "DoesNotExist"
	Gt           = "Gt"
	Lt           = "Lt"
	Gte          = "Gte"
	Lte          = "Lte"
)

// maxValueLength is that of a label's value. Text of any length could otherwise be parsed for each comparison.
const maxValueLength = 63

// Set is what a node may have for one label: some values, and perhaps no label at all.
// It is immutable. The zero value allows nothing.
type Set struct {
	// values is sorted. It lists the values allowed or, if the set is open, those left out.
	values []string
	open   bool
	// A bounded set allows only whole numbers from least to most.
	bounded     bool
	least, most int64
	absent      bool
}

// Any allows everything.
var Any = Set{open: true, absent: true}

// NewSet returns what an operator allows. A malformed comparison allows nothing.
func NewSet(operator string, values []string) Set {
	switch operator {
	case In:
		return Set{values: sortedSet(values)}
	case NotIn:
		return Set{values: sortedSet(values), open: true, absent: true}
	case Exists:
		return Set{open: true}
	case DoesNotExist:
		return Set{absent: true}
	}
	if len(values) != 1 {
		return Set{}
	}
	bound, err := strconv.ParseInt(values[0], 10, 64)
	set := Set{open: true, bounded: true, least: math.MinInt64, most: math.MaxInt64}
	switch {
	case err != nil:
		return Set{}
	case operator == Gt && bound < math.MaxInt64:
		set.least = bound + 1
	case operator == Lt && bound > math.MinInt64:
		set.most = bound - 1
	case operator == Gte:
		set.least = bound
	case operator == Lte:
		set.most = bound
	default:
		return Set{}
	}
	return set
}

// IsComparison reports whether an operator compares whole numbers.
func IsComparison(operator string) bool {
	return operator == Gt || operator == Lt || operator == Gte || operator == Lte
}

func sortedSet(values []string) []string {
	if len(values) < 2 {
		return values
	}
	values = slices.Clone(values)
	slices.Sort(values)
	return slices.Compact(values)
}

// Intersect returns what all the sets allow, in time that grows with their sizes and not their number.
func Intersect(sets ...Set) Set {
	if len(sets) == 1 {
		return sets[0]
	}
	result := Set{open: true, absent: true, least: math.MinInt64, most: math.MaxInt64}
	var shortest *Set
	for i, set := range sets {
		result.absent = result.absent && set.absent
		if set.bounded {
			result.bounded = true
			result.least, result.most = max(result.least, set.least), min(result.most, set.most)
		}
		if set.open {
			result.values = append(result.values, set.values...)
		} else if shortest == nil || len(set.values) < len(shortest.values) {
			shortest = &sets[i]
		}
	}
	outOfBounds := func(value string) bool { return !result.within(value) }
	result.values = slices.DeleteFunc(sortedSet(result.values), outOfBounds)
	if shortest == nil {
		if result.least > result.most {
			return Set{}
		}
		return result
	}
	var allowed []string
	for _, value := range shortest.values {
		if result.Has(value) {
			allowed = append(allowed, value)
		}
	}
	for _, set := range sets {
		if !set.open {
			allowed = slices.DeleteFunc(allowed, func(value string) bool { return !set.Has(value) })
		}
	}
	return Set{values: allowed, absent: result.absent}
}

func (s Set) within(value string) bool {
	if !s.bounded {
		return true
	}
	if len(value) > maxValueLength {
		return false
	}
	number, err := strconv.ParseInt(value, 10, 64)
	return err == nil && number >= s.least && number <= s.most
}

// Has reports whether a label may have the value.
func (s Set) Has(value string) bool {
	_, listed := slices.BinarySearch(s.values, value)
	return listed != s.open && s.within(value)
}

// Allows reports whether a label set meets the set at a key.
func (s Set) Allows(labels map[string]string, key string) bool {
	if value, ok := labels[key]; ok {
		return s.Has(value)
	}
	return s.absent
}

// Count returns how many values are allowed. An open set has no end of them: even 4 is also "04".
func (s Set) Count() int {
	if s.open {
		return math.MaxInt
	}
	return len(s.values)
}

// Empty reports whether no node can meet the set.
func (s Set) Empty() bool { return s.Count() == 0 && !s.absent }

// Negative reports whether Karpenter reads the set as NotIn or DoesNotExist. It looks only at the
// values, so a contradiction is DoesNotExist to it.
func (s Set) Negative() bool { return s.open == (len(s.values) > 0) }

// Most returns the greatest whole number allowed, and false if there is none.
func (s Set) Most() (int64, bool) {
	if s.open {
		return s.most, s.bounded && s.most < math.MaxInt64
	}
	most := int64(math.MinInt64)
	for _, value := range s.values {
		number, err := strconv.ParseInt(value, 10, 64)
		if err != nil {
			return 0, false
		}
		most = max(most, number)
	}
	return most, len(s.values) > 0
}
