// Package ray holds the rules of Ray's node labels, label selectors, resources and placement groups.
package ray

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	keyRule = report.Declare(report.Rule{
		ID: "ray.label.key", Stage: report.Admission,
		Summary: "A Ray label key is a name of at most 63 characters, " +
			"after an optional prefix of at most 253 and a slash.",
		Remedy:  "Use letters, digits, '-', '_' and '.', with a letter or a digit at each end.",
		Example: "# /v1/labels:validate\nlabels: {gpu type: A100}",
	})
	reservedRule = report.Declare(report.Rule{
		ID: "ray.label.reserved", Stage: report.Admission,
		Summary: "Keys under ray.io/ are Ray's own. " +
			"The JSON form refuses them, and so does any form with reject_reserved.",
		Remedy:  "Use a prefix of your own.",
		Example: "# /v1/labels:validate\n{reject_reserved: true, labels: {ray.io/node-id: a}}",
	})
	portableRule = report.Declare(report.Rule{
		ID:      "ray.label.not-portable",
		Summary: "A key is valid in Kubernetes too, whose prefixes are stricter than Ray's.",
		Remedy:  "Write the prefix as a lower-case domain.",
		Example: "# /v1/labels:validate\nlabels: {My_Team/gpu: A100}",
	})
	misspeltRule = report.Declare(report.Rule{
		ID:      "ray.label.misspelt",
		Summary: "A key is not a near miss of one that Ray sets.",
		Remedy:  "Write the key as Ray does.",
		Example: "# /v1/selectors:validate\nlabel_selector: {ray.io/accelerator_type: A100}",
	})
)

const (
	reservedPrefix = "ray.io/"
	maxPrefix      = 253
)

var ownKeys = []string{
	"ray.io/node-id", "ray.io/node-group", "ray.io/market-type", "ray.io/accelerator-type",
	"ray.io/availability-region", "ray.io/availability-zone",
	"ray.io/tpu-topology", "ray.io/tpu-slice-name", "ray.io/tpu-worker-id", "ray.io/tpu-pod-type",
}

// KeyFault says what Ray finds wrong with a label key, or "". It does not allocate for a valid key.
func KeyFault(key string) string {
	slash := strings.LastIndexByte(key, '/')
	if slash < 0 {
		return label.Name.Fault(key)
	}
	if fault := prefixFault(key[:slash]); fault != "" {
		return "has a prefix that " + fault
	}
	return label.NameAfterPrefixFault(key[slash+1:])
}

// prefixFault takes names between dots, any of which may be empty. A name may hold dots itself,
// so there are many ways to cut a prefix. It is enough to remember the latest start of a name.
func prefixFault(prefix string) string {
	if len(prefix) > maxPrefix {
		return fmt.Sprintf("has %d characters; the most is %d", len(prefix), maxPrefix)
	}
	start, mayStart := -1, true
	mayEnd := func(i int) bool {
		return mayStart || start >= 0 && i-start <= label.Name.Max && label.IsAlphanumeric(prefix[i-1])
	}
	for i := range len(prefix) {
		switch c := prefix[i]; {
		case label.IsAlphanumeric(c):
			if mayStart {
				start, mayStart = i, false
			}
		case c == '.':
			mayStart = mayEnd(i)
		case c == '-' || c == '_':
			mayStart = false
		default:
			r, _ := utf8.DecodeRuneInString(prefix[i:])
			return fmt.Sprintf("contains %q; use only letters, digits, '-', '_' and '.'", r)
		}
	}
	if !mayEnd(len(prefix)) {
		return "is not a domain; give each part between dots at most 63 characters, " +
			"with a letter or a digit at each end"
	}
	return ""
}

// ValidatePair checks one label.
func ValidatePair(at report.Field, key, value string) {
	validateKey(at.OnKey(), key)
	label.ValidateValue(at, value)
}

func validateKey(at report.Field, key string) {
	// Ray takes each key that Kubernetes takes, unless a part of its prefix is longer than a name may be.
	isPortable := len(key) <= label.Name.Max && label.KeyFault(key) == ""
	if !isPortable && KeyFault(key) != "" {
		at.Suggest(keyRule, label.MendKey(key), "key %q %s", key, KeyFault(key))
		return
	}
	if len(key) > 3 && strings.EqualFold(key[:3], "ray") && !slices.Contains(ownKeys, key) {
		if meant := at.Nearest(key, ownKeys); meant != "" {
			at.Suggest(misspeltRule, meant, "Ray sets no label %q; did you mean %s?", key, meant)
			return
		}
	}
	if prefix, _, prefixed := strings.Cut(key, "/"); prefixed && !isPortable {
		if fault := label.Subdomain.Fault(prefix); fault != "" {
			at.Suggest(portableRule, label.MendKey(key),
				"Ray takes %q, but Kubernetes would not: its prefix %s", key, fault)
		}
	}
}

// RefuseReserved reports a key under Ray's own prefix.
func RefuseReserved(at report.Field, key string) {
	if strings.HasPrefix(key, reservedPrefix) {
		at.OnKey().Report(reservedRule,
			"%q is under %s, which is reserved; use a prefix of your own", key, reservedPrefix)
	}
}
