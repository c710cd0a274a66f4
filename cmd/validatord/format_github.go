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

// Messages hold no line break, and display.Escape takes any out of a file's name.
var (
	githubData     = strings.NewReplacer("%", "%25")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

func (f githubFormat) add(c checked) {
	if !c.hasViolations() {
		return
	}
	file := githubProperty.Replace(display.Escape(filepath.ToSlash(repositoryPath(c.file))))
	for _, document := range c.documents {
		for _, v := range document.GetViolations() {
			a := c.annotate(document, v)
			_, _ = fmt.Fprintf(f.out, "::%s file=%s,line=%d,col=%d,title=%s::%s\n",
				severityWord(v.GetSeverity()), file, a.line, a.column, v.GetRule(), githubData.Replace(a.text))
		}
	}
}

func (githubFormat) finish(tally) error { return nil }
