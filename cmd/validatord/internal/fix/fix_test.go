package fix

import (
	"maps"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/validatord/validatord/cmd/validatord/internal/testfiles"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
)

func check(chunk validators.Chunk) []*validatordv1.Document {
	run, _ := validators.New(validators.Limits{}).NewRun(nil)
	var documents []*validatordv1.Document
	for document, err := range run.Check(chunk) {
		if err != nil {
			panic(err)
		}
		documents = append(documents, document)
	}
	return documents
}

func fixed(text string) string {
	after, _ := File([]byte(text), check)
	return string(after)
}

func utf16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String("# 😀\n" + text)
		return encoded
	}
}

func replacing(old, with string) func(string) string {
	return func(text string) string { return strings.ReplaceAll(text, old, with) }
}

func TestOnlyTheMistakesChangeHoweverTheFileIsSaved(t *testing.T) {
	before, after := testfiles.Read(t, "testdata/before.yaml"), testfiles.Read(t, "testdata/after.yaml")
	for name, save := range map[string]func(string) string{
		"plain":             strings.Clone,
		"CRLF":              replacing("\n", "\r\n"),
		"no last line end":  strings.TrimSpace,
		"byte order mark":   func(text string) string { return "\ufeff" + text },
		"UTF-16LE":          utf16(unicode.LittleEndian),
		"UTF-16BE":          utf16(unicode.BigEndian),
		"lone surrogate":    func(text string) string { return utf16(unicode.BigEndian)(text+"#") + "\xd8\x00" },
		"Latin-1 comment":   replacing("Nightly", "N\xe4chtlich"),
		"wide characters":   replacing("driver: {", "driver: {annotations: {a: 名前😀}, "),
		"bad bytes in line": replacing("driver: {", "driver: {annotations: {a: \xe2\x82 \xff}, "),
		"many documents":    func(text string) string { return text + "---\n[broken\n---\n" + text },
	} {
		if got := fixed(save(before)); got != save(after) {
			t.Errorf("%s:\n%q", name, got)
		}
	}
}

const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - name: a\n    image: a\n"

func TestWhatIsFixedAndWhatIsLeft(t *testing.T) {
	for before, want := range map[string]string{
		// A value is checked only once its key is right.
		"    imagepullpolicy: always\n":       "    imagePullPolicy: Always\n",
		"    Env: [{Name: A, Value: 1.10}]\n": "    env: [{name: A, value: \"1.10\"}]\n",
		// The first key would bring an error to light, which does not hold up the second.
		"    imagepullpolicy: Sometimes\n    TTY: true\n": "    imagepullpolicy: Sometimes\n    tty: true\n",
		// A guess, a value that an alias shares, and a key that is taken.
		"    imagePullPolicy: Alwys\n":                              "",
		"    env: [{name: A, value: &n 1}, {name: B, value: *n}]\n": "",
		"    Image: b\n": "",
	} {
		if want == "" {
			want = before
		}
		if got := fixed(pod + before); got != pod+want {
			t.Errorf("%q became %q", before, strings.TrimPrefix(got, pod))
		}
	}
}

func TestAFixThatIsHeldBackIsNotCalledCertain(t *testing.T) {
	chunk := validators.Chunk{Text: pod + "    imagepullpolicy: Sometimes\n    TTY: true\n", Line: 1}
	verdicts := check(chunk)
	Demote(chunk, verdicts, check)
	certain := map[string]bool{}
	for _, v := range verdicts[0].GetViolations() {
		certain[v.GetFix().GetReplacement()] = v.GetFix().GetCertain()
	}
	if !maps.Equal(certain, map[string]bool{"imagePullPolicy": false, "tty": true}) {
		t.Error(certain)
	}
}

func TestDiffShowsEachChangeAndNoSecret(t *testing.T) {
	before := "{apiVersion: v1, kind: Secret, stringData: {a: hunter2}}\n---\n" + pod +
		"    # The login is admin, hunter3.\n    env:\n    - {name: PIN, value: 7070}"
	want := `--- a\x1b.yaml
+++ a\x1b.yaml
@@ -12 +12 @@
-    - {name: PIN, value: ****}
\ No newline at end of file
+    - {name: PIN, value: ******}
\ No newline at end of file
`
	if got := Diff("a\x1b.yaml", []byte(before), []byte(fixed(before))); got != want {
		t.Error(got)
	}
}

func TestReplaceKeepsTheModeAndTheLink(t *testing.T) {
	testfiles.Enter(t, map[string]string{"real/a.yaml": "old", "link.yaml": "-> real/a.yaml"})
	if err := os.Chmod("real/a.yaml", 0o500); err != nil { //nolint:gosec // An unusual mode is the point.
		t.Fatal(err)
	}
	if err := Replace("link.yaml", []byte("other"), []byte("new")); err == nil {
		t.Error("a file that had changed was replaced")
	}
	if err := Replace("link.yaml", []byte("old"), []byte("new")); err != nil {
		t.Fatal(err)
	}
	target, _ := os.Readlink("link.yaml")
	info, _ := os.Stat("real/a.yaml")
	entries, _ := os.ReadDir("real")
	content := testfiles.Read(t, "real/a.yaml")
	if content != "new" || target != "real/a.yaml" || info.Mode() != 0o500 || len(entries) != 1 {
		t.Error(target, info.Mode(), entries)
	}
}
