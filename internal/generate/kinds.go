package main

import (
	"fmt"
	"strings"

	"github.com/validatord/validatord/validators"
)

const kindsIntroduction = `<!-- Written by "make generate" from the list of kinds. Do not edit. -->

# Kinds

validatord checks these kinds, and skips all others. An error means that the release in the last column refuses the
object, or what is made from it. [Accuracy](accuracy.md) says how that was measured.

| Kind | apiVersion | Call | Follows |
|---|---|---|---|
`

func kindsPage() string {
	var page strings.Builder
	page.WriteString(kindsIntroduction)
	for _, kind := range validators.Kinds() {
		call := "ValidateProvisioning"
		if kind.IsJob {
			call = "ValidateJob"
		}
		versions := "`" + kind.APIVersion + "`"
		if older := kind.Versions[1:]; len(older) > 0 {
			versions += ", and `" + strings.Join(older, "`, `") + "` with a warning"
		}
		fmt.Fprintf(&page, "| %s | %s | `%s` | %s |\n", kind.Name, versions, call, kind.Upstream)
	}
	return page.String()
}

func chartKinds() string {
	var file strings.Builder
	file.WriteString("# Written by \"make generate\" from the list of kinds. Do not edit.\nkinds:\n")
	for _, kind := range validators.Kinds() {
		fmt.Fprintf(&file, "  - {kind: %s, group: %q, versions: [%s], resource: %s, builtIn: %t}\n",
			kind.Name, kind.Group, strings.Join(kind.Versions, ", "), kind.Resource, kind.BuiltIn)
	}
	return file.String()
}
