// Package sniff tells a manifest from any other YAML or JSON. It does not parse the text,
// since a manifest that is broken must be recognised too.
package sniff

import (
	"strings"
	"unicode"
)

// Manifest reports whether a document plainly means to be a Kubernetes object or a list of them: at its top level,
// it has apiVersion or kind, and beside that the other one, or metadata, spec or items.
func Manifest(text string) bool {
	// Each other byte is NUL in UTF-16 that lacks a byte order mark.
	text = strings.ReplaceAll(text, "\x00", "")
	if !strings.Contains(text, "kind") && !strings.Contains(text, "apiVersion") {
		return false
	}
	text = skipPreamble(text)
	if strings.HasPrefix(strings.TrimLeft(text, blanks), "{") {
		return inBraces(text)
	}
	return inLines(text)
}

// These include what comes with text from a web page, or from files that were joined.
const (
	blanks = " \t\u00a0\ufeff"
	quotes = `"'“”`
)

// keys records which of an object's usual keys were seen.
type keys struct{ apiVersion, kind, body bool }

// note looks at the key that starts text, and returns whether enough have been seen.
func (k *keys) note(text string) bool {
	text = strings.TrimLeft(text, quotes)
	k.apiVersion = k.apiVersion || startsType(text, "apiVersion")
	k.kind = k.kind || startsType(text, "kind")
	k.body = k.body || startsKey(text, "metadata") || startsKey(text, "spec") || startsKey(text, "items")
	return k.apiVersion && k.kind || k.body && (k.apiVersion || k.kind)
}

func startsKey(text, name string) bool {
	rest, found := strings.CutPrefix(text, name)
	return found && strings.HasPrefix(strings.TrimLeft(rest, quotes+" "), ":")
}

// startsType is startsKey, but not for a value that SOPS has encrypted, or for a kind of Google's APIs: "compute#disk".
func startsType(text, name string) bool {
	if !startsKey(text, name) {
		return false
	}
	_, value, _ := strings.Cut(text, ":")
	value = strings.TrimLeft(value, blanks+quotes)
	afterWord := strings.TrimLeftFunc(value, unicode.IsLetter)
	isGoogles := afterWord != value && strings.HasPrefix(afterWord, "#")
	return !isGoogles && !strings.HasPrefix(value, "ENC[")
}

func cutLine(text string) (line, rest string) {
	end := strings.IndexAny(text, "\r\n")
	if end < 0 {
		return text, ""
	}
	return text[:end], text[end+1:]
}

// isAside reports whether a line, less its indentation, is blank, a comment, a fence or a template's action.
func isAside(line string) bool {
	for _, start := range [...]string{"#", "//", "/*", "* ", "*/", "```", "{{", "{%", "{#", "%"} {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	return line == "" || line == "*"
}

func skipPreamble(text string) string {
	text = strings.TrimPrefix(text, "---")
	for text != "" {
		line, rest := cutLine(text)
		if !isAside(strings.TrimLeft(line, blanks)) {
			break
		}
		text = rest
	}
	return text
}

// inLines looks for the keys in YAML's block style.
func inLines(text string) bool {
	var seen keys
	top, mayNest := 0, false
	for text != "" {
		var line string
		line, text = cutLine(text)
		content := strings.TrimLeft(line, blanks)
		indent := len(line) - len(content)
		// Nothing can stand under "key: value", so a deeper line there is a top-level one that is badly indented.
		if isAside(content) || mayNest && indent > top {
			continue
		}
		if seen.note(content) {
			return true
		}
		top, mayNest = indent, opensBlock(content)
	}
	return false
}

// opensBlock reports whether deeper lines may belong to a line.
func opensBlock(line string) bool {
	_, value, _ := strings.Cut(line, ": ")
	value = strings.TrimLeft(value, blanks)
	return value == "" || line[0] == '-' || strings.ContainsAny(value[:1], `|>&!#[{"'`)
}

// inBraces looks for the keys in JSON, or in YAML's flow style.
func inBraces(text string) bool {
	var seen keys
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = endOfString(text, i)
			continue
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case ',', '\n', '\r':
		default:
			continue
		}
		if depth == 1 && seen.note(strings.TrimLeft(text[i+1:], blanks)) {
			return true
		}
	}
	return false
}

// endOfString returns the place of the quote that closes a string. One that is not closed ends with its line.
func endOfString(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i
		case '\n', '\r':
			return i - 1
		}
	}
	return len(text)
}
