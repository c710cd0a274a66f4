package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/validatord/validatord/cmd/validatord/internal/walk"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
)

// annotation is a violation as a CI system shows it: one sentence, beside a line of a file in the repository.
type annotation struct {
	line, column int32
	text         string
}

// annotate puts a violation of rendered output at the top of its file, whose lines are not those of the output.
func (c checked) annotate(document *validatordv1.Document, v *validatordv1.Violation) annotation {
	text := sentence(document, v)
	if c.renderedBy == "" {
		return annotation{max(v.GetLine(), 1), max(v.GetColumn(), 1), text}
	}
	const form = "%s. See line %d of the object as `%s` prints it"
	return annotation{1, 1, fmt.Sprintf(form, text, v.GetLine(), display.Escape(c.renderedBy))}
}

func (c checked) hasViolations() bool { return slices.ContainsFunc(c.documents, hasViolations) }

// repositoryPath spells a file's path from the current folder with no symbolic link in it, since GitHub cannot show
// a result in a link. A file outside that folder keeps its name.
func repositoryPath(name string) string {
	root, rootErr := walk.Resolve(".")
	resolved, fileErr := walk.Resolve(name)
	relative, err := filepath.Rel(root, resolved)
	if errors.Join(rootErr, fileErr, err) != nil || !filepath.IsLocal(relative) {
		return filepath.Clean(name)
	}
	return relative
}
