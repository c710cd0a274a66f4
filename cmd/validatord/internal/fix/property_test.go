package fix

import (
	"bytes"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/validatord/validatord/cmd/validatord/internal/testfiles"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
)

var recorded = flag.String("cases", "testdata/mistakes.jsonl", "files of recorded cases, between spaces")

func errorsIn(file []byte) map[string]bool {
	found := map[string]bool{}
	for chunk := range validators.Split(file) {
		for _, document := range check(chunk) {
			for _, v := range document.GetViolations() {
				if v.GetSeverity() == validatordv1.Severity_SEVERITY_ERROR {
					found[v.GetRule()+" at "+v.GetField()] = true
				}
			}
		}
	}
	return found
}

// expectSafe checks what must hold of any file, and returns how many fixes it got.
func expectSafe(t *testing.T, name string, before []byte) int {
	t.Helper()
	after, count := File(before, check)
	keepsLines := bytes.Count(before, []byte("\n")) == bytes.Count(after, []byte("\n"))
	if (count == 0) != bytes.Equal(before, after) || !keepsLines {
		t.Errorf("%s: %d fixes gave\n%s", name, count, after)
	}
	if count == 0 {
		return 0
	}
	earlier := errorsIn(before)
	for err := range errorsIn(after) {
		if !earlier[err] {
			t.Errorf("%s: fixing added %s", name, err)
		}
	}
	if again, _ := File(after, check); !bytes.Equal(again, after) {
		t.Errorf("%s: a second run changed\n%s", name, Diff(name, after, again))
	}
	if Diff(name, before, after) == "" {
		t.Errorf("%s: the diff is empty", name)
	}
	return count
}

func TestNoFixAddsAnErrorAndASecondRunChangesNothing(t *testing.T) {
	all, changed := 0, 0
	for path := range strings.FieldsSeq(*recorded) {
		for line := range strings.Lines(testfiles.Read(t, path)) {
			var c cases.Manifest
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatal(err)
			}
			all++
			if expectSafe(t, c.ID, c.Object)+expectSafe(t, c.ID, cases.YAML(c.Object)) > 0 {
				changed++
			}
		}
	}
	t.Logf("%d of %d cases were changed", changed, all)
	if changed == 0 {
		t.Error("no case has a fix")
	}
}

func TestTheSameHoldsOfManyMistakesAtOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The test must be repeatable.
	word := regexp.MustCompile(`"?\w+"?`)
	mistakes := []func(string) string{
		strings.ToLower, strings.ToUpper,
		func(text string) string { return strings.Trim(text, `"`) },
		func(text string) string { return `"` + strings.Trim(text, `"`) + `"` },
	}
	fixes := 0
	for _, c := range cases.Manifests() {
		text := word.ReplaceAllStringFunc(string(cases.YAML(c.Object)), func(text string) string {
			if i := random.IntN(10 * len(mistakes)); i < len(mistakes) {
				return mistakes[i](text)
			}
			return text
		})
		fixes += expectSafe(t, c.ID, []byte(text))
	}
	if fixes == 0 {
		t.Error("no case has a fix")
	}
}

func FuzzFile(f *testing.F) {
	f.Add([]byte(pod + "    Env: [{name: é, value: 1}]\r\n    tty: 'true'"))
	f.Add([]byte(utf16(false)(pod + "    imagepullpolicy: always")))
	f.Add([]byte("\ufeff" + `{"apiVersion": "v1", "kind": "pod", "Metadata": {"name": 1}}`))
	f.Fuzz(func(t *testing.T, file []byte) { expectSafe(t, "file", file) })
}
