package pod

import (
	"slices"
	"strings"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/report"
)

// once reports a name that was seen before, and remembers it.
func once(at report.Field, rule *report.Rule, seen map[string]bool, name string) {
	if seen[name] && name != "" {
		at.Report(rule, "%q is already in use in this pod; choose another", name)
	}
	seen[name] = true
}

// choice is a field, and whether it is set.
type choice struct {
	name string
	set  bool
}

// atMostOne reports each choice after the first, and returns whether there is a first.
func atMostOne(at report.Field, rule *report.Rule, choices ...choice) bool {
	first := ""
	for _, c := range choices {
		if c.set && first != "" {
			at.Child(c.name).Report(rule, "%s and %s exclude each other; keep one", first, c.name)
		} else if c.set {
			first = c.name
		}
	}
	return first != ""
}

func exactlyOne(at report.Field, rule *report.Rule, choices ...choice) {
	if atMostOne(at, rule, choices...) {
		return
	}
	names := make([]string, len(choices))
	for i, c := range choices {
		names[i] = c.name
	}
	at.Report(rule, "add one of %s", display.Or(names))
}

// forbid reports each choice that is set.
func forbid(at report.Field, rule *report.Rule, when string, choices ...choice) {
	for _, c := range choices {
		if c.set {
			at.Child(c.name).Report(rule, "%s cannot be set %s; remove it", c.name, when)
		}
	}
}

func validateNoBacksteps(at report.Field, rule *report.Rule, path string) bool {
	if strings.Contains(path, "..") && slices.Contains(strings.Split(path, "/"), "..") {
		at.Report(rule, "%q contains \"..\"; write the path without it", path)
		return false
	}
	return true
}

func validateRelativePath(at report.Field, rule *report.Rule, path string) bool {
	if strings.HasPrefix(path, "/") {
		at.Suggest(rule, strings.TrimLeft(path, "/"), "%q is absolute; write a relative path", path)
		return false
	}
	return validateNoBacksteps(at, rule, path)
}
