package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxGuesses bounds the spelling work for an object with thousands of wrong names.
const maxGuesses = 2000

// Nearest returns the candidate that word is probably a misspelling of, or "".
func Nearest(word string, candidates []string) string {
	if word == "" || len(word) > maxNameInPath {
		return ""
	}
	plain := simplify(word)
	length := letters(plain)
	// The part that names share, such as a domain, should not widen the tolerance.
	best, bestDistance := "", min(3, (len(plain)-strings.LastIndexByte(plain, '/'))/4)+1
	for _, candidate := range candidates {
		if gap := letters(candidate) - length; max(gap, -gap) >= bestDistance {
			continue
		}
		other := simplify(candidate)
		distance := levenshtein.ComputeDistance(plain, other)
		if distance == 2 && swapped(plain, other) {
			distance = 1
		}
		if distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// swapped reports whether two words differ only in the order of two neighbouring letters.
func swapped(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) - 1 {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

func isSeparator(r rune) bool { return r == '-' || r == '_' || r == ' ' }

// letters counts what simplify keeps.
func letters(word string) int {
	count := 0
	for _, r := range word {
		if !isSeparator(r) {
			count++
		}
	}
	return count
}

func simplify(word string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return r
	}, strings.ToLower(word))
}

// MayGuess takes one from the object's share of guesses at what was meant, if any is left.
func (f Field) MayGuess() bool {
	f.report.guesses++
	return f.report.guesses <= maxGuesses
}

// Nearest is the function Nearest, until the object has had its share of guesses.
func (f Field) Nearest(word string, candidates []string) string {
	if !f.MayGuess() {
		return ""
	}
	return Nearest(word, candidates)
}

// maxKeysGuessed keeps a guess among the object's own names from costing more as the object grows.
const maxKeysGuessed = 64

// NearestKey is Field.Nearest among the keys of a map, if they are few.
func NearestKey[V any](at Field, word string, known map[string]V) string {
	if len(known) > maxKeysGuessed {
		return ""
	}
	return at.Nearest(word, slices.Sorted(maps.Keys(known)))
}
