package report

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/validatord/validatord/internal/display"
)

// PlaceholderRule takes the place of any rule that a placeholder breaks.
var PlaceholderRule = Declare(Rule{
	ID: "manifest.template", Stage: Admission,
	Summary: "The text is a manifest, not a template for one: " +
		"no placeholder, such as ${VAR}, $VAR, <<AZ>> or {{ x }}, stands where it would be refused.",
	Remedy: "Render the file first, with envsubst, helm template or the like, and check the output. " +
		"With this rule off, the rest of the document is still checked.",
	Example: "# NodePool\nmetadata: {name: '${POOL}'}",
})

const placeholderMessage = "%q is an unexpanded placeholder, so render the file first"

// $(NAME) is left out, since Kubernetes itself expands that.
var placeholders = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$?\{\{.*?\}\}|\$\{[^{}\n]*\}|\B\$[A-Za-z_]\w*|\$[A-Z_][A-Z0-9_]+\b|` +
		`\{[A-Z][A-Z0-9_]+\}|<<[^<>\n]+>>|<[A-Za-z][\w ./-]{2,}>`)
})

// maxSearched keeps the search for a placeholder from growing with a value that aliases repeat.
const maxSearched = 4096

// Placeholder returns the first placeholder in text, or "".
func Placeholder(text string) string {
	text = text[:min(len(text), maxSearched)]
	if !strings.ContainsAny(text, "${<") {
		return ""
	}
	return placeholders().FindString(text)
}

// ReplacePlaceholders returns text with each placeholder changed.
func ReplacePlaceholders(text string, change func(string) string) string {
	return placeholders().ReplaceAllStringFunc(text, change)
}

// placeholder returns the first placeholder in the user's text that the words echo, or "".
func (d draft) placeholder() string {
	found := ""
	for i := range d.quoted {
		switch arg := d.args[i].(type) {
		case string:
			found = cmp.Or(found, Placeholder(arg))
		case []string:
			found = cmp.Or(found, Placeholder(strings.Join(arg[:min(len(arg), display.MaxListed)], "\n")))
		}
	}
	return found
}
