package pod

import (
	"slices"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
)

// CommandMentions reports whether a container's command or arguments hold a text.
func CommandMentions(container *kubev1.Container, text string) bool {
	holdsText := func(item string) bool { return strings.Contains(item, text) }
	return slices.ContainsFunc(container.GetCommand(), holdsText) || slices.ContainsFunc(container.GetArgs(), holdsText)
}
