package source

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/validatord/validatord/cmd/validatord/internal/testfiles"
)

const pod = "---\napiVersion: v1\nkind: Pod\n"

func joined(t *testing.T, text *Text) string {
	t.Helper()
	var all strings.Builder
	for chunk, err := range text.Chunks {
		if err != nil {
			t.Fatal(err)
		}
		all.WriteString(chunk.Text)
	}
	return all.String()
}

func TestLongInputIsGoneThroughTwiceWithoutBeingKept(t *testing.T) {
	long := strings.Repeat(pod+"# "+strings.Repeat("-", KeptBytes/20)+"\n", 21)
	testfiles.Enter(t, map[string]string{"long.yaml": long})
	var r Reader
	for name, open := range map[string]func() (*Text, error){
		"stream": func() (*Text, error) { return r.Read("stream", strings.NewReader(long)) },
		"named":  func() (*Text, error) { return r.Open("long.yaml") },
		"found":  func() (*Text, error) { return r.OpenManifest("long.yaml") },
	} {
		text, err := open()
		if err != nil {
			t.Fatal(err)
		}
		for pass := range 2 {
			if joined(t, text) != long || r.kept.Load() != 0 || text.IsFile == (name == "stream") {
				t.Errorf("%s, pass %d: %d bytes are kept", name, pass, r.kept.Load())
			}
		}
		text.Close()
	}
}

func TestAShortFileIsReadOnce(t *testing.T) {
	testfiles.Enter(t, map[string]string{"a.yaml": "note: first\n" + pod})
	text, err := new(Reader).OpenManifest("a.yaml")
	if err := errors.Join(err, os.Remove("a.yaml")); err != nil {
		t.Fatal(err)
	}
	if got := joined(t, text); got != "note: first\n"+pod {
		t.Error(got)
	}
}

func TestAnotherFileTakesNoRoom(t *testing.T) {
	testfiles.Enter(t, map[string]string{"package.json": `{"name": "a"}`})
	var r Reader
	if _, err := r.OpenManifest("package.json"); !errors.Is(err, ErrNoManifest) || r.kept.Load() != 0 {
		t.Error(err, r.kept.Load())
	}
}

func TestADeviceIsRefused(t *testing.T) {
	if _, err := os.Stat("/dev/zero"); err != nil {
		t.Skip(err)
	}
	if _, err := new(Reader).Open("/dev/zero"); err == nil || !strings.Contains(err.Error(), "is a device") {
		t.Error(err)
	}
	if _, err := ReadSmall("/dev/zero"); err == nil {
		t.Error("a device was read as settings")
	}
	if _, err := new(Reader).Open(os.DevNull); err != nil {
		t.Error(err)
	}
}
