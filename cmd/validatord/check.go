package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
)

// checked is a part with the verdicts on its documents.
type checked struct {
	part
	documents []*validatordv1.Document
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
}

func checkCommand() *cobra.Command {
	var o checkOptions
	cmd := &cobra.Command{
		Use:   "check FILE|DIR|-...",
		Short: "Check manifests, with no server and no cluster",
		Long: "Check manifests, with no server and no cluster.\n\n" +
			"A folder stands for the .yaml, .yml and .json files under it, and - for standard input.\n" +
			"Exit 0 if all are valid, 1 if one is not, and 2 if something could not be checked.",
		Args: needInputs,
		RunE: o.check,
	}
	o.runFlags = addRunFlags(cmd)
	o.output = addChoice(cmd, "output", "o", "format", "text", "json", "sarif", "github", "junit")
	cmd.Flags().BoolVar(&o.strict, "strict", false, "exit 1 on warnings too")
	cmd.Flags().BoolVar(&o.placement, "placement", false, "warn of a role that fits none of the pools and nodes in the input")
	return cmd
}

func needInputs(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("name a file or a folder, or - for standard input")
	}
	return nil
}

func (o *checkOptions) check(cmd *cobra.Command, paths []string) error {
	in, err := o.open(cmd, paths, o.placement)
	if err != nil {
		return err
	}
	defer in.close()
	out := bufio.NewWriter(cmd.OutOrStdout())
	printer := o.newFormat(out, o.paletteFor(cmd.OutOrStdout()))
	progress := newProgress(cmd.ErrOrStderr())
	var t tally
	for c := range inOrder(in.parts, checkPart) {
		if t.add(c.documents) || c.err != nil {
			progress.clear()
		}
		if c.err != nil {
			in.fail(fmt.Errorf("%s: %w", c.file, c.err))
			if _, fatal := errors.AsType[*validators.RequestError](c.err); fatal {
				break
			}
		}
		printer.add(c)
		progress.update(out, &t)
	}
	progress.clear()
	if t.checked+t.skipped == 0 && !in.failed {
		in.fail(errors.New("there is nothing to check: the input holds no document"))
	}
	t.incomplete = in.failed
	if err := errors.Join(printer.finish(t), out.Flush()); err != nil {
		return err
	}
	if o.output.value != "text" {
		_, _ = fmt.Fprintln(cmd.ErrOrStderr(), t)
	}
	return t.exit(o.strict)
}

func checkPart(p part) checked {
	c := checked{part: p}
	for document, err := range p.run.Check(p.chunk) {
		if err != nil {
			c.err = err
			break
		}
		document.File = &c.file
		c.documents = append(c.documents, document)
	}
	return c
}

func (o *checkOptions) newFormat(out *bufio.Writer, colors palette) format {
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

// tally counts documents.
type tally struct {
	checked, invalid, skipped, warnings int
	// incomplete says that some input could not be checked.
	incomplete bool
}

// add returns whether there is anything to say of the documents.
func (t *tally) add(documents []*validatordv1.Document) (found bool) {
	for _, document := range documents {
		if document.GetSkipped() {
			t.skipped++
		} else if t.checked++; !document.GetValid() {
			t.invalid++
		}
		for _, violation := range document.GetViolations() {
			if found = true; !isError(violation) {
				t.warnings++
			}
		}
	}
	return found
}

func (t tally) String() string {
	text := fmt.Sprintf("%s checked: %d invalid, %s; %d skipped", count(t.checked, "document"), t.invalid, count(t.warnings, "warning"), t.skipped)
	if t.incomplete {
		text += "; some input could not be checked"
	}
	return text
}

func (t tally) exit(strict bool) error {
	switch {
	case t.incomplete:
		return exit(exitFailed)
	case t.invalid > 0 || strict && t.warnings > 0:
		return exit(exitInvalid)
	}
	return nil
}

// progress keeps a count on the last line of a terminal, once a run is long.
type progress struct {
	// terminal is nil if there is none.
	terminal io.Writer
	next     time.Time
	shown    bool
}

const progressInterval = 250 * time.Millisecond

func newProgress(stderr io.Writer) *progress {
	if !isTerminal(stderr) {
		return new(progress)
	}
	return &progress{terminal: stderr, next: time.Now().Add(2 * progressInterval)}
}

func (p *progress) update(out *bufio.Writer, t *tally) {
	if p.terminal == nil || time.Now().Before(p.next) {
		return
	}
	p.clear()
	// The last Flush reports any error.
	_ = out.Flush()
	_, _ = fmt.Fprintf(p.terminal, "%s so far, %d invalid", count(t.checked+t.skipped, "document"), t.invalid)
	p.shown, p.next = true, time.Now().Add(progressInterval)
}

func (p *progress) clear() {
	if p.shown {
		_, _ = io.WriteString(p.terminal, "\r\x1b[K")
		p.shown = false
	}
}
