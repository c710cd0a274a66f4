package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
)

// checked is a part with the verdicts on its documents.
type checked struct {
	part
	documents []*validatordv1.Document
	// isPartial says that its one document was skipped, because a tool completes it before it is applied.
	isPartial bool
	// masked returns the chunk with its secrets hidden.
	masked func() string
	// source is set for the text format, if there is a violation to show.
	source sourceLines
}

// format prints verdicts as they come. Its writer remembers any error.
type format interface {
	add(checked)
	finish(tally) error
}

type checkOptions struct {
	*runFlags
	output            *choice
	strict, placement bool
	fix, diff         bool
}

func checkCommand() *cobra.Command {
	var o checkOptions
	cmd := &cobra.Command{
		Use:   "check FILE|DIR|-...",
		Short: "Check manifests, with no server and no cluster",
		Long: "Check manifests, with no server and no cluster.\n\n" +
			"A folder stands for the Kubernetes objects in the .yaml, .yml and .json files under it,\n" +
			"and - for standard input. A .validatord.yaml in the folder, or above it, holds settings.\n" +
			"Exit 0 if all are valid, 1 if one is not, and 2 if something could not be checked.",
		Example: "  validatord check .\n  validatord check --fix jobs/\n  helm template . | validatord check -",
		Args:    needInputs,
		RunE:    o.check,
	}
	o.runFlags = addRunFlags(cmd)
	o.output = addChoice(cmd, "output", "o", "format", "text", "json", "sarif", "github", "junit")
	flags := cmd.Flags()
	flags.BoolVar(&o.strict, "strict", false, "exit 1 on warnings too")
	flags.BoolVar(&o.placement, "placement", false, "warn of pods that fit none of the pools and nodes in the input")
	flags.BoolVar(&o.fix, "fix", false, "apply the fixes that are certain, and report what remains")
	flags.BoolVar(&o.diff, "diff", false, "print what --fix would change, and write nothing")
	return cmd
}

func needInputs(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("name a file or a folder, or - for standard input")
	}
	return nil
}

func (o *checkOptions) check(cmd *cobra.Command, paths []string) error {
	if o.diff && o.output.value != "text" {
		return errors.New("--diff prints a diff in the place of findings; leave out --output")
	}
	in, err := o.read(cmd, paths)
	if err != nil {
		return err
	}
	defer in.close()
	out := bufio.NewWriter(cmd.OutOrStdout())
	t := tally{triedFix: o.fix && !o.diff, triedRender: o.render}
	if o.fix || o.diff {
		if err := o.fixAll(in, out, &t); err != nil {
			return err
		}
	}
	if err := in.prepare(cmd.Context(), o.placement); err != nil {
		return err
	}
	printer := o.newFormat(out, o.paletteFor(cmd.OutOrStdout()))
	checkAll(in, printer, out, &t)
	if t.isEmpty() && !in.failed && !o.asFolder {
		in.fail(errors.New("there is nothing to check: the input holds no document, or all of it is excluded"))
	}
	t.incomplete = in.failed
	if err := errors.Join(printer.finish(t), out.Flush()); err != nil {
		return err
	}
	if o.output.value != "text" || o.diff {
		_, _ = fmt.Fprintln(cmd.ErrOrStderr(), t)
	}
	return t.exit(o.strict)
}

func checkAll(in *inputs, printer format, out *bufio.Writer, t *tally) {
	defer in.progress.clear()
	t.addFiles(in.files)
	_, showsSource := printer.(textFormat)
	work := func(p part) checked {
		c := checkWithFixes(p)
		if showsSource {
			c.readSource()
		}
		// That function keeps the chunk's trees alive.
		c.masked = nil
		return c
	}
	for c := range inOrder(in.parts, work) {
		t.add(c)
		if c.err != nil {
			in.fail(fmt.Errorf("%s: %w", c.file, c.err))
		}
		if _, isFatal := errors.AsType[*validators.RequestError](c.err); isFatal {
			return
		}
		if slices.ContainsFunc(c.documents, hasViolations) {
			in.progress.clear()
		}
		printer.add(c)
		if in.progress.isDue() {
			// The last Flush reports any error.
			_ = out.Flush()
			in.progress.show("%s so far, %d invalid", count(t.checked+t.skipped, "document"), t.invalid)
		}
	}
}

func checkPart(p part) checked {
	c := checked{part: p}
	c.documents, c.masked, c.err = p.run.CheckAndMask(p.chunk)
	for _, document := range c.documents {
		document.File = &p.file
		if p.renderedBy != "" {
			dropFixes(document)
		}
	}
	if p.layout != nil && len(c.documents) == 1 {
		c.isPartial = p.layout.ExcusePartial(p.realPath, p.chunk, c.documents[0])
	}
	return c
}

// dropFixes is for rendered output, whose positions are not those of any file.
func dropFixes(document *validatordv1.Document) {
	for _, v := range document.GetViolations() {
		v.Fix = nil
	}
}

func (o *checkOptions) newFormat(out *bufio.Writer, colors palette) format {
	if o.diff {
		return textFormat{bufio.NewWriter(io.Discard), colors}
	}
	switch o.output.value {
	case "json":
		return &jsonFormat{out: out}
	case "sarif":
		return &sarifFormat{out: out}
	case "github":
		return githubFormat{out}
	case "junit":
		return &junitFormat{out: out, strict: o.strict}
	default:
		return textFormat{out, colors}
	}
}
