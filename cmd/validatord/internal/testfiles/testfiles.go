// Package testfiles makes folders of files for tests.
package testfiles

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Enter makes a temporary folder with the given files, and makes it the working directory.
// A text that starts with "-> " is the target of a symbolic link. It returns the folder's real path.
func Enter(t *testing.T, files map[string]string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Chdir(root)
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			must(t, os.Symlink(target, name))
		} else {
			must(t, os.WriteFile(name, []byte(text), 0o600))
		}
	}
	return root
}

// Read returns a file's text.
func Read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	must(t, err)
	return string(text)
}

// Program puts a shell script first on the PATH, under a name.
func Program(t *testing.T, name, script string) {
	t.Helper()
	folder := t.TempDir()
	//nolint:gosec // It is there to be run.
	must(t, os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\n"+script), 0o700))
	t.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
