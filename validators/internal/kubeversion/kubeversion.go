// Package kubeversion names the minor releases of Kubernetes that are supported.
package kubeversion

import (
	"math/bits"
	"strconv"
	"strings"
)

// The supported minor releases of Kubernetes 1.
const (
	Oldest = 34
	Newest = 37
)

// Set holds some of the supported releases, one to a bit.
type Set uint8

// All is every supported release.
const All Set = 1<<(Newest-Oldest+1) - 1

// Since returns a minor release and those after it.
func Since(minor int) Set { return All &^ Before(minor) }

// Before returns the releases before a minor one.
func Before(minor int) Set { return 1<<(min(max(minor, Oldest), Newest+1)-Oldest) - 1 }

// Not returns the supported releases that the set lacks.
func (s Set) Not() Set { return All &^ s }

// Parse reads a version as people and clusters write it: 1.35, 1.35.2 or v1.35.2-eks-1. No text stands for All.
func Parse(text string) (_ Set, supported bool) {
	if text == "" {
		return All, true
	}
	rest, isFirstMajor := strings.CutPrefix(strings.TrimPrefix(text, "v"), "1.")
	digits, _, _ := strings.Cut(strings.TrimSuffix(rest, "+"), ".")
	minor, err := strconv.Atoi(digits)
	if !isFirstMajor || err != nil || minor < Oldest || minor > Newest {
		return 0, false
	}
	return 1 << (minor - Oldest), true
}

// String lists the releases: "1.34", "1.34 and 1.36" or "1.35 to 1.37".
func (s Set) String() string {
	var names []string
	for minor := Oldest; minor <= Newest; minor++ {
		if s&(1<<(minor-Oldest)) != 0 {
			names = append(names, "1."+strconv.Itoa(minor))
		}
	}
	span := bits.Len8(uint8(s)) - bits.TrailingZeros8(uint8(s))
	if len(names) > 2 && span == len(names) {
		return names[0] + " to " + names[len(names)-1]
	}
	return strings.Join(names, " and ")
}
