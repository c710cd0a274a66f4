package report

import (
	"slices"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
)

// Locator finds fields in the text that an object was read from.
type Locator interface {
	// Locate returns the position of the path's value or key, or else of its nearest ancestor.
	Locate(path Path, onKey bool) (line, column int32)
}

// Editor is a Locator that has the text itself at hand.
type Editor interface {
	Locator
	// LocateInside turns a position in the string at a path into one in the text.
	LocateInside(path Path, line, column int32) (int32, int32)
	// Edit returns the span and the replacement that make a change, or nil if it cannot be made in one place.
	Edit(path Path, change Change) *validatordv1.Fix
}

// Change is a new value or key.
type Change struct {
	Text  string
	OnKey bool
	// Verbatim says that Text has its own quotes, or must have none.
	Verbatim bool
}

// embedded is a string that holds a document of its own.
type embedded struct {
	path     Path
	document Locator
}

// Embed says that the string at the field was read as a document, so that its parts get their own positions.
func (f Field) Embed(document Locator) {
	f.report.embedded = append(f.report.embedded, embedded{f.path(), document})
}

// place gives a violation its position and its fix.
func (r *Report) place(v *validatordv1.Violation, e entry, source Locator) {
	line, column := source.Locate(e.path, e.marks.has(onKey))
	v.Line, v.Column = &line, &column
	editor, canEdit := source.(Editor)
	if !canEdit {
		return
	}
	for _, inner := range r.embedded {
		if rest, isInside := e.path.cutPrefix(inner.path); isInside {
			line, column = inner.document.Locate(rest, e.marks.has(onKey))
			line, column = editor.LocateInside(inner.path, line, column)
			return
		}
	}
	if e.suggestion != "" || e.quotes {
		v.Fix = fixFor(e, editor)
	}
}

func (p Path) cutPrefix(prefix Path) (rest Path, found bool) {
	if len(p) < len(prefix) || !slices.Equal(p[:len(prefix)], prefix) {
		return nil, false
	}
	return p[len(prefix):], true
}
