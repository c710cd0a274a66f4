package main

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
)

// sarifFormat prints SARIF 2.1.0, with all that GitHub's code scanning requires.
type sarifFormat struct {
	out     *bufio.Writer
	results []sarifResult
	// seen counts the results that share a fingerprint.
	seen map[[sha256.Size]byte]int
}

// maxSARIFResults is the most that code scanning takes. It refuses the whole of a longer log.
const maxSARIFResults = 25_000

func (f *sarifFormat) add(c checked) {
	if !c.hasViolations() {
		return
	}
	file := sarifArtifact{fileURI(repositoryPath(c.file))}
	for _, document := range c.documents {
		for _, v := range document.GetViolations() {
			a := c.annotate(document, v)
			f.results = append(f.results, sarifResult{
				RuleID: v.GetRule(), Level: severityWord(v.GetSeverity()), Message: plainText(a.text),
				Locations:    []sarifLocation{{sarifPlace{file, regionOf(a, v.GetFix())}}},
				Fingerprints: sarifFingerprints{f.fingerprint(file, document, v)},
				Fixes:        fixesOf(file, v.GetFix()),
			})
		}
	}
}

// fingerprint lets an alert outlast edits elsewhere in its file. No value goes into it, since one may be a secret.
func (f *sarifFormat) fingerprint(
	file sarifArtifact, document *validatordv1.Document, v *validatordv1.Violation,
) string {
	parts := []string{file.URI, document.GetNamespace(), titleOf(document), v.GetRule(), v.GetField()}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	if f.seen == nil {
		f.seen = map[[sha256.Size]byte]int{}
	}
	f.seen[sum]++
	return fmt.Sprintf("%x:%d", sum[:8], f.seen[sum])
}

// regionOf covers what a fix would change, or else the one character that a violation points at.
func regionOf(a annotation, fix *validatordv1.Fix) sarifRegion {
	if fix.GetLine() == a.line && fix.GetColumn() == a.column {
		return regionInLine(a.line, a.column, fix.GetEndColumn())
	}
	return regionInLine(a.line, a.column, a.column+1)
}

func regionInLine(line, column, endColumn int32) sarifRegion {
	return sarifRegion{StartLine: line, StartColumn: column, EndLine: line, EndColumn: endColumn}
}

// fixesOf returns the change that --fix would make, if it would make one.
func fixesOf(file sarifArtifact, fix *validatordv1.Fix) []sarifFix {
	if !fix.GetCertain() {
		return nil
	}
	replace := func(column, endColumn int32, text string) sarifReplacement {
		return sarifReplacement{regionInLine(fix.GetLine(), column, endColumn), sarifText{text}}
	}
	start, end := fix.GetColumn(), fix.GetEndColumn()
	description := "Write " + fix.GetReplacement()
	replacements := []sarifReplacement{replace(start, end, fix.GetReplacement())}
	if fix.GetAction() == validatordv1.FixAction_FIX_ACTION_QUOTE_VALUE {
		description = "Put the value in quotes"
		replacements = []sarifReplacement{replace(start, start, `"`), replace(end, end, `"`)}
	}
	return []sarifFix{{plainText(description), []sarifChange{{file, replacements}}}}
}

// plainText keeps a user's text from being read as a placeholder, {0}, or a link, [text](target).
func plainText(text string) sarifText {
	text = strings.ReplaceAll(text, "{", "{{")
	text = strings.ReplaceAll(text, "}", "}}")
	return sarifText{strings.ReplaceAll(text, "](", `\](`)}
}

func fileURI(path string) string {
	uri := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}

func (f *sarifFormat) finish(t tally) error {
	invocation := sarifInvocation{Successful: !t.incomplete}
	if excess := len(f.results) - maxSARIFResults; excess > 0 {
		// "error" sorts before "warning".
		slices.SortStableFunc(f.results, func(a, b sarifResult) int { return strings.Compare(a.Level, b.Level) })
		f.results = f.results[:maxSARIFResults]
		message := fmt.Sprintf("%s left out, since code scanning takes no more.", count(excess, "result"))
		invocation.Notifications = []sarifNotification{{"warning", sarifText{message}}}
	}
	run := sarifRun{
		Tool:        sarifTool{sarifDriver{Name: "validatord", Version: currentVersion(), Rules: f.brokenRules()}},
		Invocations: []sarifInvocation{invocation}, ColumnKind: "unicodeCodePoints", Results: f.results,
	}
	log := sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
	if err := json.MarshalWrite(f.out, log, jsontext.WithIndent("  ")); err != nil {
		return err
	}
	return f.out.WriteByte('\n')
}

func (f *sarifFormat) brokenRules() []sarifRule {
	broken := map[string]bool{}
	for _, result := range f.results {
		broken[result.RuleID] = true
	}
	var rules []sarifRule
	for _, rule := range allRules() {
		if !broken[rule.GetId()] {
			continue
		}
		firstSentence, _, _ := strings.Cut(rule.GetSummary(), ". ")
		rules = append(rules, sarifRule{
			ID: rule.GetId(), Short: plainText(firstSentence), Full: plainText(rule.GetSummary()),
			Help: plainText(rule.GetRemedy()), Default: sarifConfiguration{severityWord(rule.GetSeverity())},
		})
	}
	return rules
}
