package glob

import (
	"slices"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, test := range []struct {
		pattern, path string
		want          bool
	}{
		{"*.tpl.yaml", "/repo/a/b/job.tpl.yaml", true},
		{"testdata", "/repo/a/testdata/b/job.yaml", true},
		{"testdata/", "/repo/a/testdata/job.yaml", true},
		{"testdata", "/repo/a/testdata2/job.yaml", false},
		{"a/*.yaml", "/repo/a/job.yaml", true},
		{"a/*.yaml", "/repo/b/a/job.yaml", false},
		{"a/*.yaml", "/repo/a/b/job.yaml", false},
		{"a/**/*.{yaml,yml}", "/repo/a/b/c/job.yml", true},
		{"/a", "/repo/a/job.yaml", true},
		{"./a", "/repo/b/a/job.yaml", false},
		{"repo", "/repo/job.yaml", false},
		{"*.yaml", "/elsewhere/job.yaml", false},
	} {
		set, err := New("/repo", []string{test.pattern})
		if err != nil || set.Match(test.path) != test.want {
			t.Errorf("%+v: %v", test, err)
		}
	}
}

func TestABadPatternIsRefused(t *testing.T) {
	for _, pattern := range []string{"", "[a", "{a,b", "!keep.yaml"} {
		if _, err := New("/repo", []string{pattern}); err == nil {
			t.Errorf("%q was taken", pattern)
		}
	}
}

func TestATypedPatternStartsWhereAUserWouldExpect(t *testing.T) {
	for pattern, want := range map[string]bool{
		"old/*.yaml": true, "../repo/old": true, "/home/repo/old/**": true, "old": true, "new/**": false, "home": false,
	} {
		sets, err := FromCommandLine([]string{pattern}, "/home/here", "/home/repo")
		got := slices.ContainsFunc(sets, func(s Set) bool { return s.Match("/home/repo/old/job.yaml") })
		if err != nil || got != want {
			t.Errorf("%s: got %t, %v", pattern, got, err)
		}
	}
}
