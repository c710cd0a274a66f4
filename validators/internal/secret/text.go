package secret

import (
	"strings"
	"unicode"
)

// Scrub hides the secrets that stand inside a text, such as a command line or a URL. The count of characters stays.
func Scrub(text string) string { return scrub(text, false) }

// ScrubCommand is Scrub that also hides the value in each NAME=value.
func ScrubCommand(text string) string { return scrub(text, true) }

func scrub(text string, variablesToo bool) string {
	var scrubbed strings.Builder
	// copied is how much of the text has been written.
	copied := 0
	hide := func(from, to int) {
		scrubbed.WriteString(text[copied:from])
		scrubbed.WriteString(Hide(text[from:to]))
		copied = to
	}
	for at := 0; at < len(text); {
		name := text[at : at+nameLength(text[at:])]
		at += len(name)
		lead := leadAfter(name, text[at:])
		switch isVariable := variablesToo && lead == "=" && isVariableName(name); {
		case lead != "" && (isVariable || holdsSecret(name)):
			at += len(lead)
			hide(at, at+valueLength(text[at:], strings.HasSuffix(lead, ": ")))
			at = copied
		case strings.HasPrefix(text[at:], "://"):
			at += len("://")
			if length := userInfoLength(text[at:]); length > 0 {
				hide(at, at+length)
				at = copied
			}
		default:
			at++
		}
	}
	if copied == 0 {
		return text
	}
	return scrubbed.String() + text[copied:]
}

func nameLength(text string) int {
	for i, c := range []byte(text) {
		isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'
		if !isLetter && (c < '0' || c > '9') && c != '_' && c != '.' && c != '-' {
			return i
		}
	}
	return len(text)
}

// leadAfter returns what leads from a name to its value, as in `name=`, `name: `, `"name": ` or `--name `.
func leadAfter(name, text string) string {
	if name == "" {
		return ""
	}
	rest := strings.TrimLeft(text, `\"'`)
	spaced := strings.TrimLeft(rest, " ")
	switch {
	case strings.HasPrefix(spaced, "="):
		rest = spaced[1:]
	case strings.HasPrefix(rest, ":"):
		rest = rest[1:]
	case strings.HasPrefix(name, "--") && strings.HasPrefix(strings.TrimPrefix(rest, ","), " "):
		rest = rest[1:]
	default:
		return ""
	}
	return text[:len(text)-len(strings.TrimLeft(rest, " "))]
}

// isVariableName reports whether a name is written as a shell's variables are.
func isVariableName(name string) bool {
	return 'A' <= name[0] && name[0] <= 'Z' && name == strings.ToUpper(name)
}

// userInfoLength returns the length of the user and the password at the start of a URL's host, or 0.
func userInfoLength(text string) int {
	if end := strings.IndexAny(text, "/ \t\n"); end >= 0 {
		text = text[:end]
	}
	return max(strings.LastIndexByte(text, '@'), 0)
}

// valueLength returns how long the value at the start of text may be. After a colon it may have spaces with no quotes.
func valueLength(text string, afterColon bool) int {
	if rest := strings.TrimLeft(text, "*"); rest != text && (rest == "" || strings.ContainsAny(rest[:1], " ,}]\n")) {
		// It is hidden already.
		return 0
	}
	// Quotes can be escaped in many ways, so a quoted value is taken to fill its line.
	opening := strings.TrimLeft(text, `\`)
	ends := " \t\n"
	if afterColon || strings.HasPrefix(opening, `"`) || strings.HasPrefix(opening, "'") {
		ends = "\n"
	}
	if end := strings.IndexAny(text, ends); end >= 0 {
		return end
	}
	return len(text)
}

// Hide replaces each character but white space with a star.
func Hide(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return r
		}
		return '*'
	}, text)
}
