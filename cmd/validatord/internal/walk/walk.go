// Package walk lists the YAML and JSON files under folders.
package walk

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// File is a file that may hold manifests.
type File struct {
	// Name is the path by which it was reached.
	Name string
	// Real is its absolute path, with no symbolic link in it.
	Real string
	// Outside says that a link led to it from a folder that it is not in.
	Outside bool
	// Err is why it cannot be read. It may then be a folder.
	Err error
}

// Walker lists each file once, however many paths lead to it. The zero Walker is ready to use.
type Walker struct {
	// Loops are the links that were not followed, because they lead to a folder above the one that was walked.
	Loops []string
	seen  map[string]bool
}

// Skip keeps a file out of later lists.
func (w *Walker) Skip(name string) {
	if resolved, err := Resolve(name); err == nil {
		w.isNew(resolved)
	}
}

func (w *Walker) isNew(resolved string) bool {
	if w.seen == nil {
		w.seen = map[string]bool{}
	}
	seen := w.seen[resolved]
	w.seen[resolved] = true
	return !seen
}

// Folder lists the files under a folder, but for those that are hidden or whose names are excluded.
// Links come last, so that a file which is reached twice goes by its own name.
func (w *Walker) Folder(name string, excluded func(name string) bool) []File {
	root, err := Resolve(name)
	if err != nil {
		return []File{{Name: name, Err: err}}
	}
	t := tree{Walker: w, root: root, excluded: excluded}
	t.readFolder(name, root)
	// To follow one link may bring more.
	for len(t.links) > 0 {
		link := t.links[0]
		t.links = t.links[1:]
		t.follow(link)
	}
	return t.files
}

// One lists a file if a walk of the current folder would, without the walk.
func (w *Walker) One(name string) []File {
	root, err := Resolve(".")
	if err == nil {
		_, err = os.Lstat(name)
	}
	if err != nil {
		return []File{{Name: name, Err: err}}
	}
	if filepath.IsLocal(name) && strings.Contains("/"+filepath.ToSlash(filepath.Clean(name)), "/.") {
		return nil
	}
	t := tree{Walker: w, root: root}
	t.follow(name)
	return t.files
}

// tree is the walk of one folder.
type tree struct {
	*Walker
	root     string
	excluded func(name string) bool
	files    []File
	links    []string
}

func (t *tree) readFolder(name, resolved string) {
	if !t.isNew(resolved) {
		return
	}
	entries, err := os.ReadDir(name)
	if err != nil {
		t.files = append(t.files, File{Name: name, Real: resolved, Err: err})
	}
	for _, entry := range entries {
		isLink := entry.Type()&fs.ModeSymlink != 0
		mayMatter := isLink || entry.IsDir() || mayHoldManifests(entry.Name())
		if !mayMatter || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		switch path := filepath.Join(name, entry.Name()); {
		case t.excluded(path):
		case isLink:
			t.links = append(t.links, path)
		default:
			t.visit(path, filepath.Join(resolved, entry.Name()), entry.Type())
		}
	}
}

func (t *tree) follow(link string) {
	var target fs.FileInfo
	resolved, err := Resolve(link)
	if err == nil {
		target, err = os.Stat(resolved)
	}
	switch {
	case err != nil && mayHoldManifests(link):
		t.files = append(t.files, File{Name: link, Err: fmt.Errorf("%s is a broken link: %w", link, err)})
	case err != nil:
	case resolved != t.root && contains(resolved, t.root):
		t.Loops = append(t.Loops, link)
	case target.IsDir() || mayHoldManifests(link):
		t.visit(link, resolved, target.Mode())
	}
}

func (t *tree) visit(name, resolved string, mode fs.FileMode) {
	if mode.IsDir() {
		t.readFolder(name, resolved)
		return
	}
	if !t.isNew(resolved) {
		return
	}
	file := File{Name: name, Real: resolved, Outside: !contains(t.root, resolved)}
	if !mode.IsRegular() {
		// A pipe may never open, and a device may never end.
		file.Err = fmt.Errorf("%s is a pipe, a socket or a device, and not a file; remove it or exclude it", name)
	}
	t.files = append(t.files, file)
}

func mayHoldManifests(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".yaml", ".yml", ".json":
		return true
	}
	return filepath.Base(name) == "Kustomization"
}

func contains(folder, path string) bool {
	separator := string(filepath.Separator)
	return strings.HasPrefix(path+separator, strings.TrimSuffix(folder, separator)+separator)
}

// Resolve returns a file's absolute path, with no symbolic link in it.
func Resolve(name string) (string, error) {
	if filepath.IsAbs(name) {
		return filepath.EvalSymlinks(name)
	}
	current, err := os.Getwd()
	if err != nil {
		return "", err
	}
	// Join would take "link/.." to mean ".".
	return filepath.EvalSymlinks(current + string(filepath.Separator) + name)
}
