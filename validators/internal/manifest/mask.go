package manifest

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/validatord/validatord/validators/internal/secret"
)

// Mask returns a chunk's text with its secrets hidden, in the same lines and columns.
// Of a document that mayShow refuses, only the apiVersion and the kind stay.
func (c Chunk) Mask(documents iter.Seq[Document], mayShow func(*Document) bool) string {
	var m masker
	for document := range documents {
		if document.Problem != nil {
			return c.maskUnread()
		}
		if mayShow(&document) {
			m.walk(document.Root, 0)
		} else {
			m.hideAllButType(document.Root)
		}
	}
	text := &source{Chunk: c}
	text.index()
	m.apply(text)
	return scrubLines(string(text.characters))
}

// maskUnread has no tree to go by, so it shows only text that has no sign of a secret.
func (c Chunk) maskUnread() string {
	lower := strings.ToLower(c.Text)
	for _, sign := range [...]string{
		"env", "data:", `data"`, "value:", `value"`, "last-applied", "command", "args", "arguments", "entrypoint",
		"javaoptions",
	} {
		if strings.Contains(lower, sign) {
			return secret.Hide(c.Text)
		}
	}
	if secret.IsName(c.Text) {
		return secret.Hide(c.Text)
	}
	return secret.ScrubCommand(c.Text)
}

// masker gathers the scalars of a chunk, keys included.
type masker struct {
	scalars []scalar
	// aliased holds the secrets that an alias gives, whose anchors may stand anywhere.
	aliased map[string]bool
	// hasRepeats says that the text has members which the trees lost to a repeated key.
	hasRepeats bool
}

type scalar struct {
	*Node
	isSecret bool
}

func (m *masker) add(node *Node, isSecret bool) {
	m.scalars = append(m.scalars, scalar{node, isSecret})
	m.hasRepeats = m.hasRepeats || node.flags&repeated != 0
	if isSecret && node.flags&aliased != 0 {
		if m.aliased == nil {
			m.aliased = map[string]bool{}
		}
		m.aliased[node.Text] = true
	}
}

func (m *masker) walk(node *Node, scope secret.Scope) {
	switch node.Kind {
	case Object:
		for key, value := range node.Members {
			// Between braces, a comma cuts a value short, and the rest is read as a key.
			isRest := scope.IsSecret() && value.Kind == Null && key.Text != "value"
			m.add(key, isRest || scope.HidesKeys())
			m.walk(value, scope.Enter(key.Key()))
		}
	case List:
		for i := range node.Children {
			if i > 0 && isSecretOption(node.Children[i-1].Text) {
				m.hide(&node.Children[i])
			} else {
				m.walk(&node.Children[i], scope.Enter(""))
			}
		}
	case Null:
	default:
		m.add(node, scope.Hides(node.Text))
	}
}

// isSecretOption reports whether the argument after this one is a secret.
func isSecretOption(argument string) bool {
	return strings.HasPrefix(argument, "-") && !strings.ContainsAny(argument, "= ") && secret.IsName(argument)
}

func (m *masker) hide(node *Node) {
	if node.Kind < List {
		m.add(node, true)
	}
	for i := range node.Children {
		m.hide(&node.Children[i])
	}
}

func (m *masker) hideAllButType(root *Node) {
	if root.Kind != Object {
		m.hide(root)
	}
	for key, value := range root.Members {
		if key.Text == "apiVersion" || key.Text == "kind" {
			m.add(key, false)
			m.walk(value, 0)
		} else {
			m.hide(key)
			m.hide(value)
		}
	}
}

// apply hides each secret. Where a scalar's end is not known, it hides all up to the next one.
func (m *masker) apply(text *source) {
	slices.SortFunc(m.scalars, func(a, b scalar) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	end := position{text.Line + int32(len(text.lineStarts)), 1}
	if m.hasRepeats && len(m.scalars) > 0 {
		text.hide(position{text.Line, 1}, position{m.scalars[0].Line, m.scalars[0].Column}, isWordCharacter)
	}
	for i, s := range m.scalars {
		start, next := position{s.Line, s.Column}, end
		if i+1 < len(m.scalars) {
			next = position{m.scalars[i+1].Line, m.scalars[i+1].Column}
		}
		isSecret := s.isSecret || m.aliased[s.Text]
		if start == next {
			// Aliases lead to the same scalar, which is secret if it is in any of their places.
			m.scalars[i+1].isSecret = m.scalars[i+1].isSecret || isSecret
			continue
		}
		if !isSecret && !m.hasRepeats {
			continue
		}
		length, _ := text.token(s.Node)
		after := position{s.Line, s.Column + length}
		if isSecret && length == 0 {
			after = next
		}
		if isSecret {
			text.hide(start, after, unicode.IsGraphic)
		}
		// A comment beside a secret may be its earlier value.
		text.hide(after, next, isWordCharacter)
	}
}

func isWordCharacter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// hide puts a star for each character between two positions that passes a test, and is not white space.
func (s *source) hide(from, to position, passes func(rune) bool) {
	for ; from.line <= to.line; from = (position{from.line + 1, 1}) {
		characters := s.from(from.line, from.column)
		if from.line == to.line {
			characters = characters[:max(min(len(characters), int(to.column-from.column)), 0)]
		}
		for i, r := range characters {
			if passes(r) && !unicode.IsSpace(r) {
				characters[i] = '*'
			}
		}
	}
}

// scrubLines hides what stands inside strings: secret options, and the variables in a document that is embedded.
func scrubLines(text string) string {
	const variablesKey = "env_vars"
	var scrubbed strings.Builder
	scrubbed.Grow(len(text))
	// variablesIndent is that of the key whose variables are being passed, or else deeper than any line.
	variablesIndent := math.MaxInt
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " "))
		switch before, after, opens := strings.Cut(line, variablesKey); {
		case content == "":
		case indent > variablesIndent:
			line = hideValue(line)
		case opens:
			line, variablesIndent = before+variablesKey+hideValue(after), indent
		default:
			variablesIndent = math.MaxInt
		}
		scrubbed.WriteString(secret.ScrubCommand(line))
	}
	return scrubbed.String()
}

// hideValue hides what follows a line's key, or all of a line that has none.
func hideValue(line string) string {
	key, value, found := strings.Cut(line, ":")
	if !found || strings.Contains(strings.TrimSpace(key), " ") || strings.HasPrefix(value, "/") {
		return secret.Hide(line)
	}
	return key + ":" + secret.Hide(value)
}
