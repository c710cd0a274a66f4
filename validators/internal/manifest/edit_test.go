package manifest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestAFixNamesItsSpanAndKeepsTheQuotes(t *testing.T) {
	const head = "apiVersion: karpenter.sh/v1\nkind: NodeClaim\nmetadata: {name: a}\nspec:\n  requirements: []\n" +
		"  nodeClassRef: {group: example.test, kind: Class, name: c}\n"
	for line, want := range map[string]string{
		"  taints: [{key: a, effect: noschedule}]":             "certain REPLACE_VALUE noschedule → NoSchedule",
		"  taints: [{key: a, effect: 'NoShedule'}]":            "guess REPLACE_VALUE 'NoShedule' → 'NoSchedule'",
		"  taints: [{key: a, value: 1.10, effect: NoExecute}]": "certain QUOTE_VALUE 1.10 → ",
		`  "ExpireAfter": 1h`:                                  `certain RENAME_KEY "ExpireAfter" → "expireAfter"`,
		"  labels: {é: a}":                                     "guess MOVE_FIELD labels → ",
		"  taints: [{key: a, effect: \"no\\x73chedule\"}]":     "none",

		"  taints: &t [{key: a, effect: noschedule}]\n  startupTaints: *t": "none",
		"  ExpireAfter: 1h\n  expireAfter: 2h":                             "none",
	} {
		fix := kindtest.Check(t, []byte(head+line)).GetDocuments()[0].GetViolations()[0].GetFix()
		got := "none"
		if fix != nil {
			got = fmt.Sprintf("%s %s %s → %s", map[bool]string{true: "certain", false: "guess"}[fix.GetCertain()],
				strings.TrimPrefix(fix.GetAction().String(), "FIX_ACTION_"),
				line[fix.GetColumn()-1:fix.GetEndColumn()-1], fix.GetReplacement())
		}
		if got != want {
			t.Errorf("%s\n got: %s\nwant: %s", line, got, want)
		}
	}
}

func FuzzMaskKeepsLinesAndColumns(f *testing.F) {
	f.Add(string(cases.YAML(cases.Base("SparkApplication"))))
	f.Add("apiVersion: v1\nkind: Secret\ndata: &a {é: \"x\\ty\", b: |\n  c\n}")
	f.Add("\r\rd")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?")
		written, masked := []rune(text), []rune(validators.Mask(validators.Chunk{Text: text, Line: 1}))
		if len(written) != len(masked) {
			t.Fatalf("%q became %q", text, string(masked))
		}
		for i := range written {
			if masked[i] != written[i] && (masked[i] != '*' || written[i] == '\n') {
				t.Fatalf("%q became %q", text, string(masked))
			}
		}
	})
}
