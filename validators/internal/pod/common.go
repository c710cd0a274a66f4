package pod

import (
	"slices"
	"strings"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

// taken holds the names that are in use, each with the releases in which it is: some drop what has the name.
type taken map[string]kubeversion.Set

// add reports a name that is in use already, and remembers it.
func (t taken) add(at report.Field, rule *report.Rule, name string) {
	if releases := t[name]; releases != 0 && name != "" {
		at.OnlyIn(releases).Report(rule, "%q is already in use in this pod; choose another", name)
	}
	t[name] |= at.Kubernetes()
}

// choice is a field, and whether it is set.
type choice struct {
	name string
	set  bool
}

func (c choice) isSet() bool { return c.set }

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

// exclude reports a field that some releases keep, where it stands beside another of the choices.
func exclude(at report.Field, rule *report.Rule, name string, choices []choice) {
	if i := slices.IndexFunc(choices, choice.isSet); i >= 0 {
		at.Report(rule, "%s and %s exclude each other; keep one", choices[i].name, name)
	}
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

// validateName checks the field called name, which is a DNS label, and returns whether it is valid.
func validateName(at report.Field, rule *report.Rule, name string) bool {
	return at.Needs(rule, "name", name) && label.DNSLabel.Validate(at.Child("name"), rule, name)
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
