package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
)

type placeOptions struct {
	*runFlags
	output *choice
	matrix bool
}

func placeCommand() *cobra.Command {
	var o placeOptions
	cmd := &cobra.Command{
		Use:   "place FILE|DIR|-...",
		Short: "Say which NodePools and Nodes each job can run on, or why it would stay Pending",
		Long: "Say which NodePools, Provisioners and Nodes each job can run on, or why it would stay Pending.\n\n" +
			"Give it the jobs, and the pools or nodes too: it asks no cluster. EC2NodeClasses, DaemonSets and\n" +
			"Kueue's flavors and queues in the input are taken into account.\n" +
			"A role is a group of a job's pods that are alike, such as its workers.\n" +
			"Exit 0 if each role fits somewhere, 1 if one does not or a document is invalid,\n" +
			"and 2 if something could not be read.",
		Example: "  validatord place jobs/ pools/\n" +
			"  kubectl get nodepools,ec2nodeclasses,nodes,daemonsets,pods -A -o yaml | validatord place -",
		Args: needInputs,
		RunE: o.place,
	}
	o.runFlags = addRunFlags(cmd)
	o.output = addChoice(cmd, "output", "o", "format", "text", "json")
	cmd.Flags().BoolVar(&o.matrix, "matrix", false, "give the answer of every pool and node for every role")
	return cmd
}

// sortedPart holds a part's entries. Its documents are the invalid ones among them.
type sortedPart struct {
	checked
	entries []validators.Entry
}

func sortPart(p part) sortedPart {
	s := sortedPart{checked: checked{part: p}}
	file := strings.ToValidUTF8(p.file, "\ufffd")
	for entry, err := range p.run.Entries(p.chunk) {
		if err != nil {
			s.err = err
			break
		}
		entry.Document.File = &file
		s.entries = append(s.entries, entry)
	}
	if p.layout != nil && len(s.entries) == 1 {
		p.layout.ExcusePartial(p.realPath, p.chunk, s.entries[0].Document)
	}
	for _, entry := range s.entries {
		if !entry.Document.GetValid() {
			s.documents = append(s.documents, entry.Document)
		}
	}
	return s
}

func (o *placeOptions) place(cmd *cobra.Command, paths []string) error {
	in, err := o.open(cmd, paths, true)
	if err != nil {
		return err
	}
	defer in.close()
	// The errors are printed after the answer, which is what was asked for.
	var violations strings.Builder
	printer := textFormat{bufio.NewWriter(&violations), o.paletteFor(cmd.OutOrStdout())}
	var entries []validators.Entry
	for s := range inOrder(in.parts, sortPart) {
		if _, isFatal := errors.AsType[*validators.RequestError](s.err); isFatal {
			return withoutField(s.err)
		}
		if s.err != nil {
			in.fail(fmt.Errorf("%s: %w", s.file, s.err))
		}
		if o.output.value == "text" {
			s.masked = func() string { return validators.Mask(s.chunk) }
			s.readSource()
			printer.add(s.checked)
		}
		entries = append(entries, s.entries...)
	}
	in.progress.clear()
	if in.failed {
		// With a part of the cluster missing, any answer could be wrong.
		return exit(exitFailed)
	}
	o.noteUnrendered(in)
	response, err := in.run.Explain(cmd.Context(), entries, o.replyBytes())
	if err := errors.Join(withoutField(err), printer.out.Flush()); err != nil {
		return err
	}
	if err := o.print(cmd.OutOrStdout(), response, violations.String()); err != nil {
		return err
	}
	if !response.GetValid() || !response.GetFeasible() {
		return exit(exitInvalid)
	}
	return nil
}

// noteUnrendered tells of the jobs and pools that the answer may lack.
func (o *placeOptions) noteUnrendered(in *inputs) {
	t := tally{triedRender: o.render}
	t.addFiles(in.files)
	if t.unrenderedFiles > 0 {
		in.note(fmt.Errorf("not rendered: %s", t.unrendered()))
	}
}

// replyBytes bounds how many candidates are worked out in words.
func (o *placeOptions) replyBytes() int {
	if o.matrix {
		return math.MaxInt32
	}
	return validators.DefaultLimits().ReplyBytes
}

func (o *placeOptions) print(to io.Writer, response *validatordv1.ExplainPlacementResponse, violations string) error {
	out := bufio.NewWriter(to)
	if o.output.value == "json" {
		return errors.Join(printJSON(out, response), out.Flush())
	}
	page := placePage{out: out, palette: o.paletteFor(to), width: widthOf(to)}
	if hasNoCandidate(response) {
		page.printViolations(violations)
		page.wrap("", 0, "There is no valid NodePool, Provisioner or Node to place jobs on.")
		return out.Flush()
	}
	jobs := byJob(response.GetPlacements())
	page.printTrouble(jobs)
	if o.matrix {
		page.printMatrix(jobs)
	} else {
		page.printFits(jobs)
	}
	page.printUnplaced(response.GetUnplaced())
	page.printViolations(violations)
	page.printSummary(response)
	return out.Flush()
}

// hasNoCandidate says that there are jobs, and nowhere to try them. A role lists a candidate if there is any.
func hasNoCandidate(response *validatordv1.ExplainPlacementResponse) bool {
	hasCandidate := func(role *validatordv1.Placement) bool { return len(role.GetCandidates()) > 0 }
	return len(response.GetPlacements()) > 0 && !slices.ContainsFunc(response.GetPlacements(), hasCandidate)
}
