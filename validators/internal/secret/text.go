package secret

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

var (
	// optionName matches a name with what leads to its value: "name=", "name: ", "\"name\": " or "--name ".
	optionName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([\w.-]+)\\?["']?(?:\s*=\s*|:\s*)|(--[\w.-]+)["',]*\s+`)
	})
	// userInfo matches the user and the password in a URL.
	userInfo = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://([^/\s]+)@`) })
	// variableName matches a name as a shell's variables have them.
	variableName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Z][A-Z0-9_]*$`) })
)

// Scrub hides the secrets that stand inside a text, such as a command line or a URL. The count of characters stays.
func Scrub(text string) string { return scrub(text, false) }

// ScrubCommand is Scrub that also hides the value in each NAME=value.
func ScrubCommand(text string) string { return scrub(text, true) }

func scrub(text string, variablesToo bool) string {
	if !strings.ContainsAny(text, "=:-") {
		return text
	}
	var scrubbed strings.Builder
	find := optionName().FindStringSubmatchIndex
	for match := find(text); match != nil; match = find(text) {
		name, end := text[max(match[2], match[4]):max(match[3], match[5])], match[1]
		isAssignment := variablesToo && text[end-1] == '=' && variableName().MatchString(name)
		length := 0
		if IsName(name) && !isReference(name) || isAssignment || strings.Contains(name, "Env.") {
			length = valueLength(text[end:], strings.HasSuffix(text[:end], ": "))
		}
		scrubbed.WriteString(text[:end])
		scrubbed.WriteString(Hide(text[end : end+length]))
		text = text[end+length:]
	}
	scrubbed.WriteString(text)
	return userInfo().ReplaceAllStringFunc(scrubbed.String(), func(found string) string {
		return "://" + Hide(found[len("://"):len(found)-1]) + "@"
	})
}

// valueLength returns how long the value at the start of text may be. After a colon it may have spaces with no quotes.
func valueLength(text string, afterColon bool) int {
	// Quotes can be escaped in many ways, so a quoted value is taken to fill its line.
	opening := strings.TrimLeft(text, `\`)
	line, _, _ := strings.Cut(text, "\n")
	if afterColon || strings.HasPrefix(opening, `"`) || strings.HasPrefix(opening, "'") {
		return len(line)
	}
	if end := strings.IndexFunc(line, unicode.IsSpace); end >= 0 {
		return end
	}
	return len(line)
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
