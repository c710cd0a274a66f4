package display

import (
	"strings"
	"testing"
)

func TestSprintf(t *testing.T) {
	for want, got := range map[string]string{
		`"a\x1b[31m\n"`:                      Sprintf("%q", "a\x1b[31m\n"),
		`a\u202eb\xff`:                       Sprintf("%s", "a\u202eb\xff"),
		`"` + strings.Repeat("é", 40) + `…"`: Sprintf("%q", strings.Repeat("é", 41)),
		"1, 2, 3, 4, 5, 6, 7, 8 and 2 more":  Sprintf("%s", strings.Fields("1 2 3 4 5 6 7 8 9 10")),
		"a, b or c":                          Or([]string{"a", "b", "c"}),
		"a…":                                 Clip("aé", 2),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
