package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/validatord/validatord/internal/display"
)

// Step leads from a value to one of its parts: a named field, a map entry or a list item.
type Step struct {
	Name string
	// Index is negative for a field or a map entry.
	Index int32
}

const (
	fieldStep = -1
	keyStep   = -2

	// maxNameInPath leaves every valid label key whole.
	maxNameInPath = 320
)

// Path leads from the object's root to a value.
type Path []Step

// String writes the path as Kubernetes does: spec.taints[0].key, spec.labels[example.com/team].
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch step.Index {
		case fieldStep:
			if i > 0 {
				text.WriteByte('.')
			}
			text.WriteString(display.Clip(step.Name, maxNameInPath))
		case keyStep:
			text.WriteString("[" + display.Clip(step.Name, maxNameInPath) + "]")
		default:
			text.WriteString("[" + strconv.Itoa(int(step.Index)) + "]")
		}
	}
	return display.Escape(text.String())
}

func (p Path) compare(other Path) int {
	return slices.CompareFunc(p, other, func(a, b Step) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Index, b.Index))
	})
}
