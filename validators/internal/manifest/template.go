package manifest

import (
	"strings"
	"unicode"

	"github.com/validatord/validatord/validators/internal/report"
)

// PassOverPlaceholders reads a document again that a placeholder such as {{ x }} kept from being read.
// Each one is written as $__X___ then, which is a placeholder too, and one that YAML takes as a string.
// The document stays as it is unless that gives one object.
func (d *Document) PassOverPlaceholders(limits Limits) {
	if d.Problem == nil || d.Problem.template == nil {
		return
	}
	plain := *d.Problem.template
	plain.Text = report.ReplacePlaceholders(plain.Text, func(placeholder string) string {
		return "$_" + strings.Map(plainCharacter, placeholder)[2:]
	})
	var only *Document
	for document := range plain.Documents(limits) {
		if only != nil || document.Problem != nil || document.Root.Kind != Object {
			return
		}
		only = &document
	}
	if only != nil {
		*d = *only
	}
}

func plainCharacter(r rune) rune {
	switch {
	case 'a' <= r && r <= 'z':
		return unicode.ToUpper(r)
	case 'A' <= r && r <= 'Z', '0' <= r && r <= '9':
		return r
	}
	return '_'
}
