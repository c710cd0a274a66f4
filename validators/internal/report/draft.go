package report

import (
	"slices"
	"strings"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/secret"
)

// draft is the words of a violation before they are formatted. An argument that is printed with %q is the user's text.
type draft struct {
	format     string
	args       []any
	suggestion string
}

// quoted yields the index of each argument that is printed with %q.
func (d draft) quoted(yield func(int) bool) {
	rest := d.format
	for i := 0; i < len(d.args); {
		_, after, found := strings.Cut(rest, "%")
		after = strings.TrimLeft(after, "+-# .0123456789")
		if !found || after == "" {
			return
		}
		verb := after[0]
		rest = after[1:]
		if verb == 'q' && !yield(i) {
			return
		}
		if verb != '%' {
			i++
		}
	}
}

// hidden stands for a secret in a message.
const hidden = "***"

// write gives an entry its words, with no secret in them.
func (e *entry) write(at Field, words draft) {
	checked := at.report.pathOf(at.link)
	isSecret := !e.marks.has(onKey) && (e.path.scope().IsSecret() || checked.scope().IsSecret())
	args := slices.Clone(words.args)
	for i := range words.quoted {
		text, _ := args[i].(string)
		isSecret = isSecret || !e.marks.has(onKey) && e.path.scope().Hides(text)
		if isSecret {
			args[i] = hidden
		} else {
			args[i] = scrubbed(args[i])
		}
	}
	e.message = display.Sprintf(words.format, args...)

	suggestion := words.suggestion
	_, computed := at.report.resolve(checked)
	if computed || display.Escape(suggestion) != suggestion {
		e.marks &^= certain
	}
	e.quotes = e.marks.has(verbatim) && strings.HasPrefix(suggestion, `"`)
	// A suggestion is made from the value, so it may hold what the message must not.
	if !isSecret && len(suggestion) <= maxNameInPath && !words.holdsSecret() {
		e.suggestion = display.Escape(suggestion)
	}
}

// maxScrubbed is more than a message shows of one text.
const maxScrubbed = 1024

func scrubbed(arg any) any {
	switch arg := arg.(type) {
	case string:
		return secret.Scrub(display.Clip(arg, maxScrubbed))
	case []string:
		texts := slices.Clone(arg)
		for i := range texts[:min(len(texts), display.MaxListed)] {
			texts[i] = secret.Scrub(display.Clip(texts[i], maxScrubbed))
		}
		return texts
	}
	return arg
}

func (d draft) holdsSecret() bool {
	for i := range d.quoted {
		if text, ok := d.args[i].(string); ok && len(text) <= maxScrubbed && secret.Scrub(text) != text {
			return true
		}
	}
	return secret.Scrub(d.suggestion) != d.suggestion
}

func (p Path) scope() secret.Scope {
	var scope secret.Scope
	for _, step := range p {
		scope = scope.Enter(step.Name)
	}
	return scope
}

// IsVariable reports whether the field is one variable, with its name and value.
func (f Field) IsVariable() bool {
	return f.path().scope().IsVariable()
}
