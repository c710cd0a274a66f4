package report

import (
	"slices"

	"github.com/validatord/validatord/internal/display"
)

// OneOf reports a value that is none of the allowed ones, and returns whether it is one.
func (f Field) OneOf(rule *Rule, value string, allowed ...string) bool {
	if slices.Contains(allowed, value) {
		return true
	}
	meant := f.Nearest(value, allowed)
	f.CertainIfCase(value, meant).Suggest(rule, meant, "%q is not allowed; write %s", value, display.Or(allowed))
	return false
}

// Within reports a number outside a range.
func (f Field) Within(rule *Rule, value, least, most int64) {
	if value < least || value > most {
		f.Report(rule, "%d is out of range; write a number from %d to %d", value, least, most)
	}
}

// AtLeast reports a number below a bound.
func (f Field) AtLeast(rule *Rule, value, least int64) {
	if value < least {
		f.Report(rule, "%d is too low; write %d or more", value, least)
	}
}

// Needs reports the named field of an object if its text is missing or empty, and returns whether it has any.
func (f Field) Needs(rule *Rule, name, text string) bool {
	if text == "" {
		f.Child(name).Report(rule, "%s is needed, and cannot be empty", name)
	}
	return text != ""
}
