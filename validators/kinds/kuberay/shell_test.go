package kuberay

import (
	"slices"
	"strings"
	"testing"
)

func TestPaste(t *testing.T) {
	for text, want := range map[string][]string{
		"a  b":             {"a", "b"},
		`'a b'"c d"e\ f`:   {"a bc de f"},
		`"\"\\\n" '\n' \n`: {`"\\n`, `\n`, "n"},
		"a\\\nb":           {"ab"},
		"a#b ''":           {"a#b", ""},
	} {
		if got, outcome := paste(text); outcome != inLine || !slices.Equal(got, want) {
			t.Errorf("%s: got %q (%d), want %q", text, got, outcome, want)
		}
	}
	for text, want := range map[string]pasteOutcome{
		"$A": unknown, `"$(a; b)"`: unknown, strings.Repeat("(", 2*maxScript): unknown,
		"a;b": endsLine, "a || b": endsLine, "a &": endsLine, "a #b": endsLine, "a\nb": endsLine,
		"'a": unreadable, "a(b)": unreadable,
	} {
		if _, got := paste(text); got != want {
			t.Errorf("%.20s: got %d, want %d", text, got, want)
		}
	}
}

// In single quotes, any text is one word.
func FuzzPaste(f *testing.F) {
	for _, seed := range []string{`"{\"a\": 1}"`, "a && b", "a <<EOF\nb\nEOF", "a\\", "> log", "while :; do a; done"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		valueInShell(text)
		statements, _ := parseScript(text)
		for _, statement := range statements {
			neverEnds(statement)
		}
		// The parser drops or refuses some bytes that are not text.
		isUnquotable := func(r rune) bool { return r == '\'' || r < ' ' || r > '~' }
		if strings.ContainsFunc(text, isUnquotable) || len(text) > 1000 {
			return
		}
		if words, outcome := paste("'" + text + "'"); outcome != inLine || !slices.Equal(words, []string{text}) {
			t.Errorf("got %q (%d)", words, outcome)
		}
	})
}
