package main

import (
	"bufio"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/validatord/validatord/internal/display"
)

// githubFormat prints the workflow commands that GitHub Actions turns into annotations.
type githubFormat struct{ out *bufio.Writer }

// Messages hold no line break, and report.Escape takes any out of a file's name.
var (
	githubData     = strings.NewReplacer("%", "%25")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

func (f githubFormat) add(c checked) {
	for _, document := range c.documents {
		for _, v := range document.GetViolations() {
			_, _ = fmt.Fprintf(f.out, "::%s file=%s,line=%d,col=%d,title=%s::%s\n", severityWord(v.GetSeverity()),
				githubProperty.Replace(display.Escape(filepath.ToSlash(filepath.Clean(c.file)))), v.GetLine(), v.GetColumn(),
				v.GetRule(), githubData.Replace(sentence(document, v)))
		}
	}
}

func (githubFormat) finish(tally) error { return nil }
