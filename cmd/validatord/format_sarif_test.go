package main

import (
	"bufio"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/validatord/validatord/internal/cases"
)

func sarifOf(t *testing.T, text string) sarifRun {
	t.Helper()
	output := invoke(t, []byte(text), "check", "-o", "sarif", "-").stdout
	var log sarifLog
	if err := json.Unmarshal([]byte(output), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

const fixablePod = `apiVersion: v1
kind: Pod
metadata: {name: a, annotations: {note: größe, size: 8080}}
spec:
  restartPolicy: never
  dnsPolicy: ClusterFirs
  containers: [{name: a, Image: a}]
`

func TestSARIFCarriesOnlyCertainFixes(t *testing.T) {
	checkSARIF(t, invoke(t, []byte(fixablePod), "check", "-o", "sarif", "-").stdout)
	lines := strings.Split(fixablePod, "\n")
	for _, result := range sarifOf(t, fixablePod).Results {
		for _, fix := range result.Fixes {
			for _, replacement := range slices.Backward(fix.Changes[0].Replacements) {
				span := replacement.Deleted
				line := []rune(lines[span.StartLine-1])
				before, after := line[:span.StartColumn-1], line[span.EndColumn-1:]
				lines[span.StartLine-1] = string(before) + replacement.Inserted.Text + string(after)
			}
		}
	}
	want := strings.NewReplacer("8080", `"8080"`, "never", "Never", "Image", "image").Replace(fixablePod)
	if got := strings.Join(lines, "\n"); got != want {
		t.Error(got)
	}
}

func TestSARIFFingerprintsAreDistinctAndOutlastAMove(t *testing.T) {
	fingerprints := func(text string) []string {
		var all []string
		for _, result := range sarifOf(t, text).Results {
			all = append(all, result.Fingerprints.Primary)
		}
		return slices.Compact(slices.Sorted(slices.Values(all)))
	}
	bad := cases.Patched("NodePool", "spec: {weight: 0}")
	twice := string(cases.Stream(bad, bad))
	if before := fingerprints(twice); len(before) != 2 || !slices.Equal(before, fingerprints("# A comment\n"+twice)) {
		t.Error(before)
	}
}

func TestSARIFKeepsErrorsWithinWhatCodeScanningTakes(t *testing.T) {
	var output strings.Builder
	f := sarifFormat{out: bufio.NewWriter(&output), results: make([]sarifResult, maxSARIFResults+1)}
	for i := range f.results {
		f.results[i].Level = "warning"
	}
	f.results[maxSARIFResults].Level = "error"
	if err := errors.Join(f.finish(tally{}), f.out.Flush()); err != nil {
		t.Fatal(err)
	}
	if len(f.results) != maxSARIFResults || f.results[0].Level != "error" ||
		!strings.Contains(output.String(), "1 result left out") {
		t.Error(len(f.results), f.results[0])
	}
}
