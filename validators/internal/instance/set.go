package instance

import (
	"math/bits"
	"slices"
)

// MaxTypes bounds a table, so that a Set is a plain value. It is over twice as many as AWS has.
const MaxTypes = 3072

// Set holds some of a table's types, by their rows.
type Set [MaxTypes / 64]uint64

func (s *Set) add(row int) { s[row/64] |= 1 << (row % 64) }

// Has reports whether the type in a row is in the set.
func (s *Set) Has(row int) bool { return s[row/64]&(1<<(row%64)) != 0 }

// Keep removes the types that the other set does not have.
func (s *Set) Keep(other *Set) {
	for i := range s {
		s[i] &= other[i]
	}
}

// Remove removes the types of the other set.
func (s *Set) Remove(other *Set) {
	for i := range s {
		s[i] &^= other[i]
	}
}

// Join adds the types of the other set.
func (s *Set) Join(other *Set) {
	for i := range s {
		s[i] |= other[i]
	}
}

// JoinShared adds the types that are in both of two sets.
func (s *Set) JoinShared(a, b *Set) {
	for i := range s {
		s[i] |= a[i] & b[i]
	}
}

// Empty reports whether the set has no type.
func (s *Set) Empty() bool { return *s == Set{} }

// Len returns the number of types.
func (s *Set) Len() int {
	count := 0
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

// Rows yields the row of each type, the smallest type first.
func (s *Set) Rows(yield func(int) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(i*64 + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// Overlaps reports whether the two sets share a type.
func (s *Set) Overlaps(other *Set) bool {
	for i := range s {
		if s[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// First returns the row of the smallest type, or -1.
func (s *Set) First() int {
	for row := range s.Rows {
		return row
	}
	return -1
}

// last returns the row of the largest type, or -1.
func (s *Set) last() int {
	for i, word := range slices.Backward(s[:]) {
		if word != 0 {
			return i*64 + bits.Len64(word) - 1
		}
	}
	return -1
}
