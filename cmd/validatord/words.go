package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
)

var stageWords = map[validatordv1.Stage]string{
	validatordv1.Stage_STAGE_ADMISSION:  "fails when it is submitted",
	validatordv1.Stage_STAGE_CONTROLLER: "fails after kubectl apply succeeds: its operator rejects it",
	validatordv1.Stage_STAGE_LAUNCH:     "fails after kubectl apply succeeds: what is launched from it is refused",
}

func isError(v *validatordv1.Violation) bool {
	return v.GetSeverity() == validatordv1.Severity_SEVERITY_ERROR
}

func severityWord(severity validatordv1.Severity) string {
	if severity == validatordv1.Severity_SEVERITY_ERROR {
		return "error"
	}
	return "warning"
}

// titleOf names a document: "NodePool batch".
func titleOf(document *validatordv1.Document) string {
	return strings.TrimSpace(cmp.Or(document.GetKind(), "document") + " " + document.GetName())
}

// sentence says all of a violation in one line, but for its position and its rule.
func sentence(document *validatordv1.Document, v *validatordv1.Violation) string {
	text := strings.TrimSuffix(titleOf(document)+", "+v.GetField(), ", ") + ": " + v.GetMessage()
	if v.Suggestion != nil {
		text += " (try " + v.GetSuggestion() + ")"
	}
	if v.Stage != nil {
		text += ". It " + stageWords[v.GetStage()]
	}
	return text
}

// withoutField leaves out the name of the API's field, which a command's user never wrote.
func withoutField(err error) error {
	if bad, ok := errors.AsType[*validators.RequestError](err); ok {
		return errors.New(bad.Reason)
	}
	return err
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// palette says whether to use colour.
type palette bool

const (
	bold   = "1"
	red    = "1;31"
	yellow = "1;33"
	blue   = "34"
)

func (f *runFlags) paletteFor(out io.Writer) palette {
	if f.color.value == "auto" {
		return palette(isTerminal(out) && os.Getenv("NO_COLOR") == "")
	}
	return f.color.value == "always"
}

func (p palette) paint(color, text string) string {
	if !p {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}
