// Package glob matches paths against patterns, much as a .gitignore file does.
package glob

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Set holds patterns for the paths under a folder. The zero Set matches nothing.
type Set struct {
	root     string
	patterns []string
}

// New makes a set. A pattern with a slash before its end starts at the root, and any other matches at any depth.
// A pattern that matches a folder matches all that is in it.
func New(root string, patterns []string) (Set, error) {
	set := Set{root: root}
	for _, written := range patterns {
		if written == "" || !doublestar.ValidatePattern(written) {
			return Set{}, fmt.Errorf("%q is not a glob; it is empty, or a bracket or brace is not closed", written)
		}
		if strings.HasPrefix(written, "!") {
			return Set{}, fmt.Errorf("%q: a glob cannot be negated with !; list the paths that should match", written)
		}
		pattern := path.Clean(written)
		if !strings.Contains(strings.TrimSuffix(written, "/"), "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(pattern, "/")
		set.patterns = append(set.patterns, pattern, pattern+"/**")
	}
	return set, nil
}

// Match reports whether an absolute path is under the root, and matches.
func (s Set) Match(absolute string) bool {
	if s.IsEmpty() {
		return false
	}
	relative, err := filepath.Rel(s.root, absolute)
	if err != nil || relative == "." || !filepath.IsLocal(relative) {
		return false
	}
	relative = filepath.ToSlash(relative)
	return slices.ContainsFunc(s.patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, relative)
	})
}

// IsEmpty reports whether the set has no pattern.
func (s Set) IsEmpty() bool { return len(s.patterns) == 0 }

// FromCommandLine makes sets for patterns that were typed, and may start wherever a user would expect:
// at the working directory, at a folder that was named with them, or at the root of the file system.
func FromCommandLine(patterns []string, workingDir, folder string) ([]Set, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	here, err := New(workingDir, patterns)
	if err != nil {
		return nil, err
	}
	var absolute []string
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "../") {
			pattern = filepath.Join(workingDir, pattern)
		}
		if filepath.IsAbs(pattern) {
			absolute = append(absolute, filepath.ToSlash(pattern[len(filepath.VolumeName(pattern)):]))
		}
	}
	anywhere, err := New(filepath.VolumeName(workingDir)+string(filepath.Separator), absolute)
	return []Set{here, {root: folder, patterns: here.patterns}, anywhere}, err
}
