// Package fix applies the fixes that are certain to a file, and leaves each other byte of it as it is.
package fix

import (
	"cmp"
	"slices"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
)

// Check returns the verdicts on the documents of a chunk, with all their violations.
type Check func(validators.Chunk) []*validatordv1.Document

// File returns a file with its certain fixes applied, and how many those were. It goes on until none is left,
// but for those that would bring a new error to light.
func File(file []byte, check Check) ([]byte, int) {
	// Chunks do not share lines, so the n-th rounds of all can be applied at once.
	var rounds [][]*validatordv1.Fix
	count := 0
	for chunk := range validators.Split(file) {
		for i, round := range check.mend(chunk).rounds {
			if i == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[i] = append(rounds[i], round...)
			count += len(round)
		}
	}
	for _, round := range rounds {
		file = applyToFile(file, round)
	}
	return file, count
}

// maxDemotedBytes keeps a plain check linear: to try the fixes of a long List could check it hundreds of times.
const maxDemotedBytes = 64 << 10

// Demote turns into guesses those certain fixes in a chunk's verdicts that File would not apply.
func Demote(chunk validators.Chunk, verdicts []*validatordv1.Document, check Check) {
	if len(chunk.Text) > maxDemotedBytes || !slices.ContainsFunc(verdicts, IsOffered) {
		return
	}
	left := check.mend(chunk).fixes
	for i, verdict := range verdicts {
		for _, v := range verdict.GetViolations() {
			if v.GetFix() != nil && left[finding{i, v.GetRule(), v.GetField()}] != nil {
				v.Fix.Certain = false
			}
		}
	}
}

// IsOffered reports whether a verdict has a certain fix.
func IsOffered(verdict *validatordv1.Document) bool {
	return slices.ContainsFunc(verdict.GetViolations(), func(v *validatordv1.Violation) bool {
		return v.GetFix().GetCertain()
	})
}

// finding identifies a violation, wherever a change moves it to.
type finding struct {
	document    int
	rule, field string
}

// draft is a chunk after some rounds of fixes, with its verdict.
type draft struct {
	chunk validators.Chunk
	// rounds are the fixes so far. The spans of each round are those of the text after the rounds before it.
	rounds           [][]*validatordv1.Fix
	checked          int
	errors, warnings map[finding]bool
	// fixable lists the keys of fixes, in the order of the verdict.
	fixable []finding
	fixes   map[finding]*validatordv1.Fix
}

func (check Check) judge(chunk validators.Chunk) draft {
	d := draft{
		chunk: chunk, errors: map[finding]bool{}, warnings: map[finding]bool{},
		fixes: map[finding]*validatordv1.Fix{},
	}
	for i, document := range check(chunk) {
		if !document.GetSkipped() && document.GetKind() != "" {
			d.checked++
		}
		for _, v := range document.GetViolations() {
			key := finding{i, v.GetRule(), v.GetField()}
			if v.GetSeverity() == validatordv1.Severity_SEVERITY_ERROR {
				d.errors[key] = true
			} else {
				d.warnings[key] = true
			}
			if v.GetFix().GetCertain() {
				d.fixable = append(d.fixable, key)
				d.fixes[key] = v.GetFix()
			}
		}
	}
	return d
}

// mend applies all that it can to a chunk.
func (check Check) mend(chunk validators.Chunk) draft {
	current := check.judge(chunk)
	for {
		tries := maxTries
		next := check.keepGood(current, current.fixable, &tries)
		if len(next.rounds) == len(current.rounds) {
			return current
		}
		current = next
	}
}

// maxTries bounds the search for the good fixes among the bad ones, since each try checks the chunk again.
const maxTries = 256

// keepGood applies some fixes together if that is for the better, and otherwise tries each half of them.
func (check Check) keepGood(current draft, chosen []finding, tries *int) draft {
	if len(chosen) == 0 || *tries == 0 {
		return current
	}
	*tries--
	next := check.try(current, chosen)
	// A change that does not mend its own finding must not pass along with those that do.
	if next.isBetterThan(current) && !slices.ContainsFunc(chosen, next.has) {
		return next
	}
	if len(chosen) == 1 {
		return current
	}
	half := len(chosen) / 2
	return check.keepGood(check.keepGood(current, chosen[:half], tries), chosen[half:], tries)
}

// maxRounds is enough for a key to be mended at each level of an object, and then the value.
const maxRounds = 16

// try applies the chosen fixes, and then those that come to light: a key's value is checked only once the key is right.
func (check Check) try(start draft, chosen []finding) draft {
	current := start
	for range maxRounds {
		round := current.disjointFixes(chosen)
		if len(round) == 0 {
			break
		}
		next := check.judge(applyToChunk(current.chunk, round))
		next.rounds = append(slices.Clip(current.rounds), round)
		current = next
		chosen = slices.DeleteFunc(slices.Clone(next.fixable), start.has)
	}
	return current
}

// disjointFixes returns fixes in the order of the text. Of those that overlap, the first is taken.
func (d draft) disjointFixes(chosen []finding) []*validatordv1.Fix {
	var all, disjoint []*validatordv1.Fix
	for _, key := range chosen {
		if fix := d.fixes[key]; fix != nil {
			all = append(all, fix)
		}
	}
	slices.SortStableFunc(all, func(a, b *validatordv1.Fix) int {
		return cmp.Or(cmp.Compare(a.GetLine(), b.GetLine()), cmp.Compare(a.GetColumn(), b.GetColumn()))
	})
	var last *validatordv1.Fix
	for _, fix := range all {
		if fix.GetLine() > last.GetLine() || fix.GetColumn() >= last.GetEndColumn() {
			disjoint = append(disjoint, fix)
			last = fix
		}
	}
	return disjoint
}

func (d draft) has(key finding) bool { return d.errors[key] || d.warnings[key] }

// isBetterThan reports whether a draft has no new error, and fewer errors or else fewer warnings. So mending ends.
func (d draft) isBetterThan(before draft) bool {
	for key := range d.errors {
		if !before.errors[key] {
			return false
		}
	}
	hasFewer := len(d.errors) < len(before.errors) || len(d.warnings) < len(before.warnings)
	return hasFewer && d.checked >= before.checked
}
