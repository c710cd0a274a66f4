package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators"
)

type placeOptions struct {
	*runFlags
	output *choice
}

func placeCommand() *cobra.Command {
	var o placeOptions
	cmd := &cobra.Command{
		Use:   "place FILE|DIR|-...",
		Short: "Say which NodePools, Provisioners and Nodes each job can run on",
		Long: "Say which NodePools, Provisioners and Nodes each job can run on.\n\n" +
			"Exit 0 if each role fits somewhere, 1 if one does not or a document is invalid, and 2 if something could not be read.",
		Example: "  kubectl get nodes,nodepools -o yaml | validatord place job.yaml -",
		Args:    needInputs,
		RunE:    o.place,
	}
	o.runFlags = addRunFlags(cmd)
	o.output = addChoice(cmd, "output", "o", "format", "text", "json")
	return cmd
}

// sorted is a part's valid jobs, and its invalid documents.
type sorted struct {
	checked
	jobs []validators.Job
}

func sortPart(run *validators.Run, p part) sorted {
	s := sorted{checked: checked{part: p}}
	for job, invalid := range run.Jobs(p.chunk) {
		if invalid == nil {
			s.jobs = append(s.jobs, job)
		} else {
			invalid.File = new(strings.ToValidUTF8(p.file, "\ufffd"))
			s.documents = append(s.documents, invalid)
		}
	}
	return s
}

func (o *placeOptions) place(cmd *cobra.Command, paths []string) error {
	run, err := o.newRun(true)
	if err != nil {
		return err
	}
	in, err := readInputs(run, paths, cmd.InOrStdin(), cmd.ErrOrStderr())
	defer in.close()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	var jobs []validators.Job
	var invalid []*validatordv1.Document
	for s := range inOrder(in.parts, func(p part) sorted { return sortPart(run, p) }) {
		if s.err != nil {
			in.fail(fmt.Errorf("%s: %w", s.file, s.err))
		} else if o.output.value == "text" {
			textFormat{out, o.paletteFor(cmd.OutOrStdout())}.add(s.checked)
		}
		jobs, invalid = append(jobs, s.jobs...), append(invalid, s.documents...)
	}
	if in.failed {
		// With a part of the cluster missing, any answer could be wrong.
		return exit(exitFailed)
	}
	response, err := run.Explain(cmd.Context(), jobs, invalid)
	if bad, ok := errors.AsType[*validators.RequestError](err); ok {
		return errors.New(bad.Reason)
	} else if err != nil {
		return err
	}
	if o.output.value == "json" {
		err = printJSON(out, response)
	} else if len(response.GetPlacements()) > 0 {
		err = printTable(out, response.GetPlacements())
		printReasons(out, response.GetPlacements())
	}
	if err := errors.Join(err, out.Flush()); err != nil || response.GetValid() && response.GetFeasible() {
		return err
	}
	return exit(exitInvalid)
}

// maxColumns is how many candidates get a column of their own. With more, those that fit are listed.
const maxColumns = 8

func candidateName(c *validatordv1.Candidate) string {
	return strings.ToLower(c.GetKind()) + "/" + display.Escape(display.Clip(c.GetName(), 100))
}

func jobName(p *validatordv1.Placement) string {
	if p.Namespace != nil {
		return p.GetKind() + " " + p.GetNamespace() + "/" + p.GetName()
	}
	return p.GetKind() + " " + p.GetName()
}

func printTable(out io.Writer, placements []*validatordv1.Placement) error {
	var columns []string
	if first := placements[0]; len(first.GetCandidates()) <= maxColumns && first.Omitted == nil {
		for _, c := range first.GetCandidates() {
			columns = append(columns, candidateName(c))
		}
		columns = slices.Compact(slices.Sorted(slices.Values(columns)))
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "JOB\tROLE\tPODS\t%s\n", cmp.Or(strings.Join(columns, "\t"), "FITS ON"))
	for _, p := range placements {
		var fitting []string
		for _, c := range p.GetCandidates() {
			if c.GetFits() {
				fitting = append(fitting, candidateName(c))
			}
		}
		cells := make([]string, len(columns))
		for i, name := range columns {
			if cells[i] = "no"; slices.Contains(fitting, name) {
				cells[i] = "fits"
			}
		}
		row := cmp.Or(strings.Join(cells, "\t"), display.Sprintf("%s", fitting), "nothing")
		_, _ = fmt.Fprintf(table, "%s\t%s\t%d\t%s\n", jobName(p), p.GetRole(), p.GetPods(), row)
	}
	return table.Flush()
}

func printReasons(out io.Writer, placements []*validatordv1.Placement) {
	for _, p := range placements {
		var lines []string
		if p.Shortfall != nil {
			lines = append(lines, "not all pods fit: "+p.GetShortfall())
		}
		refusing := slices.DeleteFunc(slices.Clone(p.GetCandidates()), (*validatordv1.Candidate).GetFits)
		for _, c := range refusing[:min(len(refusing), maxColumns)] {
			lines = append(lines, c.GetReasons()...)
		}
		if more := max(len(refusing)-maxColumns, 0) + int(p.GetOmitted()); more > 0 && len(refusing) > 0 {
			lines = append(lines, fmt.Sprintf("and %s; -o json lists more", count(more, "other")))
		}
		heading := jobName(p) + ", " + p.GetRole()
		if !p.GetFeasible() {
			heading += " fits nowhere"
		}
		if len(lines) > 0 {
			_, _ = fmt.Fprintf(out, "\n%s:\n  %s\n", heading, strings.Join(lines, "\n  "))
		}
	}
}
