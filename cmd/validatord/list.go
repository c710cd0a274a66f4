package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/validatord/validatord/cmd/validatord/internal/config"
	"github.com/validatord/validatord/cmd/validatord/internal/glob"
	"github.com/validatord/validatord/cmd/validatord/internal/walk"
)

const stdinName = "<stdin>"

// scope holds the settings for the files of one argument.
type scope struct {
	workingDir string
	config     *config.Config
	// excludes are those of the flag.
	excludes []glob.Set
}

func (s *scope) absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(s.workingDir, name)
}

func (s *scope) isExcludedByFlag(name string) bool {
	return slices.ContainsFunc(s.excludes, func(globs glob.Set) bool { return globs.Match(s.absolute(name)) })
}

func (s *scope) isExcluded(name string) bool {
	return s.isExcludedByFlag(name) || !s.config.Exclude.IsEmpty() && s.config.Exclude.Match(s.absolute(name))
}

// lister turns arguments into files.
type lister struct {
	*inputs
	workingDir string
	configs    config.Finder
	byFolder   map[string]*scope
	walker     walk.Walker
}

// list finds the files that the arguments stand for, and what each is for.
func (in *inputs) list(paths []string) error {
	workingDir, err := os.Getwd()
	if err != nil {
		return err
	}
	l := lister{inputs: in, workingDir: workingDir, configs: config.Finder{}, byFolder: map[string]*scope{}}
	isFolder := make([]bool, len(paths))
	for i, path := range paths {
		info, err := os.Stat(path)
		isFolder[i] = path != "-" && err == nil && info.IsDir()
	}
	if slices.Contains(isFolder, true) && !in.flags.asFolder {
		// A file that is named is not checked a second time as a part of its folder.
		for i, path := range paths {
			if !isFolder[i] {
				l.walker.Skip(path)
			}
		}
	}
	for i, path := range paths {
		if err := l.add(path, isFolder[i]); err != nil {
			return err
		}
	}
	for _, link := range l.walker.Loops {
		in.note(fmt.Errorf("%s is a link to a folder above the one that is checked, so it was not followed", link))
	}
	return l.assignRoles()
}

func (l *lister) add(path string, isFolder bool) error {
	folder := filepath.Dir(path)
	if isFolder {
		folder = path
	} else if l.flags.asFolder {
		folder = "."
	}
	s, err := l.scopeOf(folder)
	if err != nil {
		return err
	}
	switch {
	case path == "-":
		l.files = append(l.files, &input{File: walk.File{Name: stdinName}, scope: s})
	case isFolder:
		found := l.walker.Folder(path, s.isExcluded)
		l.layout.Survey(path, found)
		l.addFound(found, s)
	case l.flags.asFolder && !s.isExcluded(path):
		l.addFound(l.walker.One(path), s)
	case !l.flags.asFolder && !s.isExcludedByFlag(path):
		l.files = append(l.files, &input{File: walk.File{Name: path}, scope: s})
	}
	return nil
}

func (l *lister) addFound(found []walk.File, s *scope) {
	for _, file := range found {
		l.files = append(l.files, &input{File: file, scope: s, found: true})
	}
}

func (l *lister) assignRoles() error {
	if l.flags.asFolder {
		// A kustomization anywhere in the folder may patch the files that are named.
		s, err := l.scopeOf(".")
		if err != nil {
			return err
		}
		l.layout.Survey(".", new(walk.Walker).Folder(".", s.isExcluded))
	}
	for _, file := range l.files {
		if file.found && file.Err == nil {
			file.role = l.layout.RoleOf(file.Real)
		}
	}
	return nil
}

func (l *lister) scopeOf(folder string) (*scope, error) {
	if known := l.byFolder[folder]; known != nil {
		return known, nil
	}
	s := &scope{workingDir: l.workingDir}
	var err error
	s.config, err = l.configs.Find(s.absolute(folder))
	if err != nil {
		return nil, err
	}
	s.excludes, err = glob.FromCommandLine(l.flags.exclude, l.workingDir, s.absolute(folder))
	if err != nil {
		return nil, fmt.Errorf("--exclude: %w", err)
	}
	l.byFolder[folder] = s
	l.scopes = append(l.scopes, s)
	return s, nil
}
