package main

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/validatord/validatord/internal/display"
)

// junitFormat prints a suite for each file and a case for each document. Counts come first, so it prints at the end.
type junitFormat struct {
	out    *bufio.Writer
	strict bool
	report junitReport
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
			lines = append(lines, fmt.Sprintf("%s:%d:%d: %s[%s]: %s",
				file, v.GetLine(), v.GetColumn(), severityWord(v.GetSeverity()), v.GetRule(), sentence(document, v)))
		}
		test := &junitCase{Name: titleOf(document), Class: file, Line: document.GetLine(), Output: strings.Join(lines, "\n")}
		if !document.GetValid() || f.strict && len(lines) > 0 {
			test.Failure, test.Output = &junitDetail{document.GetViolations()[0].GetMessage(), test.Output}, ""
		} else if document.GetSkipped() {
			test.Skipped = &junitDetail{Message: "not a kind that validatord checks"}
		}
		f.addCase(test)
	}
}

func (f *junitFormat) addCase(test *junitCase) {
	if suites := f.report.Suites; len(suites) == 0 || suites[len(suites)-1].Name != test.Class {
		f.report.Suites = append(f.report.Suites, &junitSuite{Name: test.Class})
	}
	suite := f.report.Suites[len(f.report.Suites)-1]
	suite.Cases = append(suite.Cases, test)
	for _, counts := range [...]*junitCounts{&suite.junitCounts, &f.report.junitCounts} {
		switch counts.Tests++; {
		case test.Failure != nil:
			counts.Failures++
		case test.Error != nil:
			counts.Errors++
		case test.Skipped != nil:
			counts.Skipped++
		}
	}
}

func (f *junitFormat) finish(t tally) error {
	if f.report.Name = "validatord"; t.incomplete {
		f.addCase(&junitCase{Name: "input", Class: "validatord", Error: &junitDetail{Message: "some input could not be checked"}})
	}
	_, _ = f.out.WriteString(xml.Header)
	encoder := xml.NewEncoder(f.out)
	encoder.Indent("", "  ")
	if err := encoder.Encode(f.report); err != nil {
		return err
	}
	return f.out.WriteByte('\n')
}
