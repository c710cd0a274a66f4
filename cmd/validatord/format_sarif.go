package main

import (
	"bufio"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// sarifFormat prints SARIF 2.1.0, for code scanning.
type sarifFormat struct {
	out     *bufio.Writer
	results []sarifResult
}

type sarifLog struct {
	Schema  string      `json:"$schema"`
	Version string      `json:"version"`
	Runs    [1]sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations [1]struct {
		Successful bool `json:"executionSuccessful"`
	} `json:"invocations"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
}

type sarifRule struct {
	ID          string    `json:"id"`
	Description sarifText `json:"shortDescription"`
	Help        sarifText `json:"help"`
}

type sarifResult struct {
	RuleID    string    `json:"ruleId"`
	Level     string    `json:"level"`
	Message   sarifText `json:"message"`
	Locations [1]struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line   int32 `json:"startLine"`
				Column int32 `json:"startColumn"`
			} `json:"region"`
		} `json:"physicalLocation"`
	} `json:"locations"`
}

type sarifText struct {
	Text string `json:"text"`
}

// sarifPlain keeps a user's text from being read as a placeholder, {0}, or a link, [text](target).
var sarifPlain = strings.NewReplacer("{", "{{", "}", "}}", "](", `\](`)

func (f *sarifFormat) add(c checked) {
	for _, document := range c.documents {
		for _, v := range document.GetViolations() {
			result := sarifResult{RuleID: v.GetRule(), Level: severityWord(v.GetSeverity()), Message: sarifText{sarifPlain.Replace(sentence(document, v))}}
			place := &result.Locations[0].Physical
			place.Artifact.URI, place.Region.Line, place.Region.Column = fileURI(c.file), v.GetLine(), v.GetColumn()
			f.results = append(f.results, result)
		}
	}
}

func fileURI(path string) string {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}

func (f *sarifFormat) finish(t tally) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: f.results}
	run.Invocations[0].Successful = !t.incomplete
	driver := &run.Tool.Driver
	driver.Name, driver.Version = "validatord", currentVersion()
	broken := map[string]bool{}
	for _, result := range f.results {
		broken[result.RuleID] = true
	}
	for _, rule := range allRules() {
		if broken[rule.GetId()] {
			driver.Rules = append(driver.Rules, sarifRule{rule.GetId(), sarifText{sarifPlain.Replace(rule.GetSummary())}, sarifText{sarifPlain.Replace(rule.GetRemedy())}})
		}
	}
	log := sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", [1]sarifRun{run}}
	if err := json.MarshalWrite(f.out, log, jsontext.WithIndent("  ")); err != nil {
		return err
	}
	return f.out.WriteByte('\n')
}
