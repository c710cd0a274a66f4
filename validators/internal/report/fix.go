package report

import (
	"strings"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
)

// Certain says that the suggestion keeps what the author meant, so that it may be applied with no one looking.
func (f Field) Certain() Field { return f.with(certain) }

// CertainIfCase is Certain if the suggestion differs from what was written only in case.
func (f Field) CertainIfCase(written, suggestion string) Field {
	if strings.EqualFold(written, suggestion) {
		return f.Certain()
	}
	return f
}

// Requote says that the suggestion is the same text with its quotes added or removed, which is certain.
func (f Field) Requote() Field { return f.with(certain | verbatim) }

// Moving says that the suggestion is the path where the field belongs.
func (f Field) Moving() Field { return f.with(moving | onKey) }

func fixFor(e entry, editor Editor) *validatordv1.Fix {
	fix := editor.Edit(e.path, Change{Text: e.suggestion, OnKey: e.marks.has(onKey), Verbatim: e.marks.has(verbatim)})
	if fix == nil {
		return nil
	}
	fix.Certain = e.marks.has(certain)
	switch {
	case e.marks.has(moving):
		fix.Action, fix.Replacement = validatordv1.FixAction_FIX_ACTION_MOVE_FIELD, ""
	case e.quotes:
		fix.Action, fix.Replacement = validatordv1.FixAction_FIX_ACTION_QUOTE_VALUE, ""
	case e.marks.has(onKey):
		fix.Action = validatordv1.FixAction_FIX_ACTION_RENAME_KEY
	default:
		fix.Action = validatordv1.FixAction_FIX_ACTION_REPLACE_VALUE
	}
	return fix
}
