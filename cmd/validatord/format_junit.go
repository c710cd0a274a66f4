package main

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"strings"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
)

// junitFormat prints a suite for each file and a case for each document. Counts come first, so it prints last.
type junitFormat struct {
	out    *bufio.Writer
	strict bool
	report junitReport
	// seen counts the cases of each file and name.
	seen map[[2]string]int
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []*junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	File    string       `xml:"file,attr,omitempty"`
	Line    int32        `xml:"line,attr,omitempty"`
	Failure *junitDetail `xml:"failure"`
	Error   *junitDetail `xml:"error"`
	Skipped *junitDetail `xml:"skipped"`
	Output  string       `xml:"system-out,omitempty"`
}

type junitDetail struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (f *junitFormat) add(c checked) {
	file := display.Escape(c.file)
	for _, document := range c.documents {
		var lines []string
		for _, v := range document.GetViolations() {
			a := c.annotate(document, v)
			lines = append(lines, fmt.Sprintf("%s:%d:%d: %s[%s]: %s",
				file, a.line, a.column, severityWord(v.GetSeverity()), v.GetRule(), a.text))
		}
		findings := strings.Join(lines, "\n")
		test := &junitCase{Name: f.uniqueName(file, document), Class: file, File: file, Line: document.GetLine()}
		switch {
		case !document.GetValid() || f.strict && findings != "":
			test.Failure = &junitDetail{document.GetViolations()[0].GetMessage(), findings}
		case document.GetSkipped():
			test.Skipped, test.Output = &junitDetail{Message: "validatord did not check this document"}, findings
		default:
			test.Output = findings
		}
		f.addCase(test)
	}
}

// uniqueName names a document's case. Of a file's cases that share a name, GitLab shows only the first.
func (f *junitFormat) uniqueName(file string, document *validatordv1.Document) string {
	name := titleOf(document)
	if document.Namespace != nil {
		name += " in " + document.GetNamespace()
	}
	if f.seen == nil {
		f.seen = map[[2]string]int{}
	}
	key := [2]string{file, name}
	f.seen[key]++
	if f.seen[key] > 1 {
		return fmt.Sprintf("%s (%d)", name, f.seen[key])
	}
	return name
}

func (f *junitFormat) addCase(test *junitCase) {
	if suites := f.report.Suites; len(suites) == 0 || suites[len(suites)-1].Name != test.Class {
		f.report.Suites = append(f.report.Suites, &junitSuite{Name: test.Class})
	}
	suite := f.report.Suites[len(f.report.Suites)-1]
	suite.Cases = append(suite.Cases, test)
	suite.count(test)
	f.report.count(test)
}

func (c *junitCounts) count(test *junitCase) {
	c.Tests++
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	case test.Skipped != nil:
		c.Skipped++
	}
}

func (f *junitFormat) finish(t tally) error {
	f.report.Name = "validatord"
	if t.incomplete {
		problem := &junitDetail{Message: "some input could not be checked"}
		f.addCase(&junitCase{Name: "input", Class: "validatord", Error: problem})
	}
	_, _ = f.out.WriteString(xml.Header)
	encoder := xml.NewEncoder(f.out)
	encoder.Indent("", "  ")
	if err := encoder.Encode(f.report); err != nil {
		return err
	}
	return f.out.WriteByte('\n')
}
