//go:build unix

package walk

import (
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/validatord/validatord/cmd/validatord/internal/testfiles"
)

func describe(files []File) []string {
	var names []string
	for _, file := range files {
		switch {
		case file.Err != nil:
			names = append(names, file.Name+" fails")
		case file.Outside:
			names = append(names, file.Name+" outside")
		default:
			names = append(names, file.Name)
		}
	}
	return names
}

func none(string) bool { return false }

func TestFolderListsManifestsInOrder(t *testing.T) {
	testfiles.Enter(t, map[string]string{
		"b.YML": "", "a/c.json": "", "a/Kustomization": "", "d.yaml/e.yaml": "",
		"README.md": "", ".git/x.yaml": "", ".hidden.yaml": "", "old/f.yaml": "",
	})
	got := describe(new(Walker).Folder(".", func(name string) bool { return name == "old" }))
	if want := []string{"a/Kustomization", "a/c.json", "b.YML", "d.yaml/e.yaml"}; !slices.Equal(got, want) {
		t.Error(got)
	}
}

func TestLinksAreFollowedAndEachFileComesOnce(t *testing.T) {
	testfiles.Enter(t, map[string]string{
		"repo/real/a.yaml": "", "repo/alias": "-> real", "repo/copy.yaml": "-> real/a.yaml",
		"repo/real/cycle": "-> ..", "repo/up": "-> ..", "repo/self": "-> self", "repo/gone.yaml": "-> nowhere",
		"repo/shared": "-> ../common", "common/b.yaml": "", "common/back": "-> ../repo", "repo2/c.yaml": "",
	})
	var w Walker
	got := describe(w.Folder("repo", none))
	want := []string{"repo/real/a.yaml", "repo/gone.yaml fails", "repo/shared/b.yaml outside"}
	if !slices.Equal(got, want) {
		t.Error(got)
	}
	if !slices.Equal(w.Loops, []string{"repo/up"}) {
		t.Error(w.Loops)
	}
	if again := w.Folder("common", none); len(again) > 0 {
		t.Error(again)
	}
}

func TestWhatIsNoFileIsRefusedUnopened(t *testing.T) {
	testfiles.Enter(t, map[string]string{"zero.yaml": "-> /dev/zero"})
	if err := syscall.Mkfifo("pipe.yaml", 0o600); err != nil {
		t.Fatal(err)
	}
	files := new(Walker).Folder(".", none)
	for _, file := range files {
		if file.Err == nil || !strings.Contains(file.Err.Error(), "not a file") {
			t.Error(file)
		}
	}
	if len(files) != 2 {
		t.Error(files)
	}
}

func TestOneListsWhatAWalkWould(t *testing.T) {
	testfiles.Enter(t, map[string]string{"a/b.yaml": "", ".github/c.yml": "", "Pipfile.lock": "", "d.yaml": ""})
	var w Walker
	w.Skip("d.yaml")
	var files []File
	for _, name := range []string{"./a/b.yaml", "a/b.yaml", ".github/c.yml", "Pipfile.lock", "d.yaml", "missing.yaml"} {
		files = append(files, w.One(name)...)
	}
	if got := describe(files); !slices.Equal(got, []string{"./a/b.yaml", "missing.yaml fails"}) {
		t.Error(got)
	}
}
