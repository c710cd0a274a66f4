package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/validatord/validatord/cmd/validatord/internal/layout"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
)

// tally counts what a run met, for its summary and its exit code.
type tally struct {
	// A document is checked, skipped or unreadable. Some checked ones are invalid, and some skipped ones partial.
	checked, skipped, unreadable int
	invalid, partial             int
	skippedKinds                 map[string]int

	otherFiles, unrenderedFiles     int
	warnings, placeholders, fixable int
	fixes, fixedFiles               int
	// placeholderRules are those that reported a placeholder.
	placeholderRules []string

	triedFix, triedRender bool
	hasError              bool
	// incomplete says that some input could not be checked.
	incomplete bool
}

const (
	placeholderRule = "manifest.template"
	kindsNamed      = 3
	// kindsCounted bounds the memory for a stream in which each document has another kind.
	kindsCounted = 1000
)

func (t *tally) addFiles(files []*input) {
	for _, file := range files {
		switch file.role {
		case layout.Other:
			t.otherFiles++
		case layout.Unrendered:
			t.unrenderedFiles++
		case layout.Plain:
		}
	}
}

func (t *tally) add(c checked) {
	for _, document := range c.documents {
		t.addDocument(document, c.isPartial)
		for _, v := range document.GetViolations() {
			if !isError(v) {
				t.warnings++
			}
			if v.GetRule() == placeholderRule || v.GetRule() == layout.ImagePlaceholderRule {
				t.addPlaceholder(v.GetRule())
			}
			if v.GetFix().GetCertain() && c.file != stdinName {
				t.fixable++
			}
		}
	}
}

func (t *tally) addPlaceholder(rule string) {
	t.placeholders++
	if !slices.Contains(t.placeholderRules, rule) {
		t.placeholderRules = append(t.placeholderRules, rule)
		slices.Sort(t.placeholderRules)
	}
}

func (t *tally) addDocument(document *validatordv1.Document, isPartial bool) {
	t.hasError = t.hasError || !document.GetValid()
	switch {
	case isUnreadable(document):
		t.unreadable++
	case isPartial:
		t.skipped++
		t.partial++
	case document.GetSkipped():
		t.skipped++
		t.addKind(document.GetKind())
	case document.GetValid():
		t.checked++
	default:
		t.checked++
		t.invalid++
	}
}

// isUnreadable tells text that could not be parsed from a document that was, and has no kind.
func isUnreadable(document *validatordv1.Document) bool {
	lacksKind := func(v *validatordv1.Violation) bool { return v.GetRule() == "manifest.kind" }
	return document.GetKind() == "" && !slices.ContainsFunc(document.GetViolations(), lacksKind)
}

func (t *tally) addKind(kind string) {
	if t.skippedKinds == nil {
		t.skippedKinds = map[string]int{}
	}
	if len(t.skippedKinds) < kindsCounted || t.skippedKinds[kind] > 0 {
		t.skippedKinds[kind]++
	}
}

func (t tally) isEmpty() bool {
	return t.checked+t.skipped+t.unreadable+t.otherFiles+t.unrenderedFiles == 0
}

// String gives a line for each thing that was left out, and then the totals.
func (t tally) String() string {
	var text strings.Builder
	line := func(n int, format string, args ...any) {
		if n > 0 {
			fmt.Fprintf(&text, format+"\n", args...)
		}
	}
	line(len(t.skippedKinds), "Skipped kinds: %s", t.commonestKinds())
	line(t.partial, "Skipped as partial: %s that Kustomize or another tool completes", count(t.partial, "object"))
	line(t.otherFiles, "Other files: %d with no Kubernetes object to apply", t.otherFiles)
	line(t.unrenderedFiles, "Not rendered: %s", t.unrendered())
	line(t.placeholders, "Placeholders: %d; if a script fills them in, add --disable %s",
		t.placeholders, strings.Join(t.placeholderRules, ","))
	line(t.fixes, "Fixed: %s in %s", count(t.fixes, "mistake"), count(t.fixedFiles, "file"))
	if !t.triedFix {
		line(t.fixable, "Fixable: %s, with --fix", count(t.fixable, "mistake"))
	}
	fmt.Fprintf(&text, "%s checked: %d invalid, %s; %d skipped",
		count(t.checked, "document"), t.invalid, count(t.warnings, "warning"), t.skipped)
	if t.unreadable > 0 {
		fmt.Fprintf(&text, "; %d could not be read", t.unreadable)
	}
	if t.incomplete {
		text.WriteString("; some input could not be checked")
	}
	return text.String()
}

func (t tally) unrendered() string {
	advice := "add --render to check what they make"
	if t.triedRender {
		advice = "render them yourself, and give validatord the output"
	}
	return count(t.unrenderedFiles, "file") + " of Helm charts or Kustomize patches; " + advice
}

// commonestKinds gives "12 Service, 8 ConfigMap, 2 Role and 5 more".
func (t tally) commonestKinds() string {
	kinds := slices.SortedFunc(maps.Keys(t.skippedKinds), func(a, b string) int {
		return cmp.Or(cmp.Compare(t.skippedKinds[b], t.skippedKinds[a]), cmp.Compare(a, b))
	})
	var named []string
	rest := t.skipped - t.partial
	for _, kind := range kinds[:min(len(kinds), kindsNamed)] {
		named = append(named, fmt.Sprint(t.skippedKinds[kind], " ", kind))
		rest -= t.skippedKinds[kind]
	}
	if rest > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(named, ", "), rest)
	}
	return strings.Join(named, ", ")
}

func (t tally) exit(strict bool) error {
	switch {
	case t.incomplete:
		return exit(exitFailed)
	case t.hasError, strict && t.warnings > 0:
		return exit(exitInvalid)
	}
	return nil
}
