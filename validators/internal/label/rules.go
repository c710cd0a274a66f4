package label

import (
	"strings"

	"github.com/validatord/validatord/validators/internal/report"
)

// The rules of labels, wherever they stand.
var (
	KeyRule = report.Declare(report.Rule{
		ID: "label.key", Stage: report.Admission,
		Summary: "A Kubernetes label key is a name of at most 63 characters, " +
			"after an optional lower-case domain and a slash.",
		Remedy:  "Use letters, digits, '-', '_' and '.', with a letter or a digit at each end.",
		Example: "# NodePool\nmetadata: {labels: {Example.com/team: data}}",
	})
	ValueRule = report.Declare(report.Rule{
		ID: "label.value", Stage: report.Admission,
		Summary: "A label value is empty, or a name of at most 63 characters.",
		Remedy: "Use letters, digits, '-', '_' and '.', with a letter or a digit at each end. " +
			"Free text belongs in an annotation.",
		Example: "# NodePool\nmetadata: {labels: {team: data science}}",
	})
)

// Validate checks a Kubernetes label set.
func Validate(at report.Field, labels map[string]string) {
	for key, value := range labels {
		ValidatePair(at.Key(key), key, value)
	}
}

// ValidatePair checks one entry of a Kubernetes label set.
func ValidatePair(at report.Field, key, value string) {
	ValidateKey(at.OnKey(), key)
	ValidateValue(at, value)
}

// ValidateKey checks a Kubernetes label key, and returns whether it is valid.
func ValidateKey(at report.Field, key string) bool {
	fault := KeyFault(key)
	if fault != "" {
		at.Suggest(KeyRule, MendKey(key), "key %q %s", key, fault)
	}
	return fault == ""
}

// ValidateValue checks a label value, and returns whether it is valid.
func ValidateValue(at report.Field, value string) bool {
	fault := ValueFault(value)
	if fault != "" {
		at.Suggest(ValueRule, Name.Mend(value), "value %q %s", value, fault)
	}
	return fault == ""
}

// Validate checks a name under the given rule, and returns whether it is valid.
func (s *Syntax) Validate(at report.Field, rule *report.Rule, name string) bool {
	fault := s.Fault(name)
	if fault != "" {
		at.Suggest(rule, s.Mend(name), "%q %s", name, fault)
	}
	return fault == ""
}

// Refuse is Validate for a name that others are made from, so that a bad one is reported only once.
func (s *Syntax) Refuse(at report.Field, rule *report.Rule, name string) {
	if fault := s.Fault(name); fault != "" {
		at.Refuse(rule, s.Mend(name), "%q %s", name, fault)
	}
}

// MendKey returns a valid key that is close to the given one, or "" if none is obvious.
func MendKey(key string) string {
	prefix, name, prefixed := strings.Cut(key, "/")
	if !prefixed {
		return Name.Mend(key)
	}
	if mended := Subdomain.Mend(prefix) + "/" + Name.Mend(name); KeyFault(mended) == "" {
		return mended
	}
	return ""
}
