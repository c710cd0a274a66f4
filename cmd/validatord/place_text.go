package main

import (
	"fmt"
	"slices"
	"strings"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
)

// placedJob holds the roles of one job.
type placedJob []*validatordv1.Placement

// byJob groups placements, which come in the order of their jobs.
func byJob(placements []*validatordv1.Placement) []placedJob {
	var jobs []placedJob
	for i, role := range placements {
		if i == 0 || !isOfSameJob(role, placements[i-1]) {
			jobs = append(jobs, nil)
		}
		jobs[len(jobs)-1] = append(jobs[len(jobs)-1], role)
	}
	return jobs
}

func isOfSameJob(a, b *validatordv1.Placement) bool {
	return a.GetFile() == b.GetFile() && a.GetLine() == b.GetLine() && nameOf(a) == nameOf(b)
}

// located is a placement or a document.
type located interface {
	GetKind() string
	GetNamespace() string
	GetName() string
	GetFile() string
	GetLine() int32
}

func nameOf(object located) string {
	name := strings.TrimPrefix(object.GetNamespace()+"/"+object.GetName(), "/")
	return strings.TrimSpace(object.GetKind() + " " + name)
}

func (p placePage) heading(object located) string {
	position := fmt.Sprintf("%s:%d:", display.Escape(object.GetFile()), object.GetLine())
	return p.paint(bold, position) + " " + nameOf(object)
}

func candidateName(c *validatordv1.Candidate) string {
	return strings.ToLower(c.GetKind()) + "/" + c.GetName()
}

// printTrouble leads with the jobs that fit nowhere, and goes on to those that may wait all the same.
func (p placePage) printTrouble(jobs []placedJob) {
	p.printSection(jobs, p.paint(red, "fits nowhere"), func(role *validatordv1.Placement) []string {
		if role.GetFeasible() || role.GetPerNode() {
			return nil
		}
		return causeLines(role)
	})
	p.printSection(jobs, p.paint(yellow, "may have to wait"), func(role *validatordv1.Placement) []string {
		if role.Shortfall != nil {
			return append([]string{role.GetShortfall()}, role.GetNotes()...)
		}
		return role.GetNotes()
	})
	p.printSection(jobs, p.paint(yellow, "runs on no node"), func(role *validatordv1.Placement) []string {
		if role.GetFeasible() || !role.GetPerNode() {
			return nil
		}
		return causeLines(role)
	})
}

// printSection prints the jobs whose roles have something to say. Those that say the same stand together.
func (p placePage) printSection(jobs []placedJob, verdict string, linesOf func(*validatordv1.Placement) []string) {
	var texts []string
	jobsWith := map[string][]placedJob{}
	for _, job := range jobs {
		var lines []string
		for _, role := range job {
			lines = append(lines, linesOf(role)...)
		}
		text := strings.Join(lines, "\n")
		if text != "" && jobsWith[text] == nil {
			texts = append(texts, text)
		}
		jobsWith[text] = append(jobsWith[text], job)
	}
	for _, text := range texts {
		for _, job := range jobsWith[text] {
			p.wrap("", 4, p.heading(job[0])+" "+verdict)
		}
		for line := range strings.SplitSeq(text, "\n") {
			p.wrap("  ", 4, line)
		}
		_ = p.out.WriteByte('\n')
	}
}

// causeLines returns the cause and, if that holds the first reasons of the nearest candidate, the next of those.
func causeLines(role *validatordv1.Placement) []string {
	const mostReasons = 3
	lines := []string{role.GetCause()}
	if len(role.GetCandidates()) == 0 {
		return lines
	}
	reasons := role.GetCandidates()[0].GetReasons()
	reasons = reasons[:min(len(reasons), mostReasons)]
	firstUntold := slices.IndexFunc(reasons, func(reason string) bool {
		return !strings.Contains(role.GetCause(), reason)
	})
	if firstUntold > 0 {
		lines = append(lines, reasons[firstUntold:]...)
	}
	return lines
}

// printFits prints a line for each role that fits, with the candidate that Karpenter would try first.
func (p placePage) printFits(jobs []placedJob) {
	printed := false
	for _, job := range jobs {
		fitting := slices.DeleteFunc(slices.Clone(job), fitsNowhere)
		if len(fitting) > 0 {
			p.wrap("", 4, nameOf(job[0]))
			printed = true
		}
		for _, role := range fitting {
			p.wrap("  ", 4, roleName(role)+" fits "+whereItFits(role))
		}
	}
	if printed {
		_ = p.out.WriteByte('\n')
	}
}

func fitsNowhere(role *validatordv1.Placement) bool { return !role.GetFeasible() }

func roleName(role *validatordv1.Placement) string {
	if role.GetPods() == 1 {
		return role.GetRole()
	}
	return role.GetRole() + " (" + count(int(role.GetPods()), "pod") + ")"
}

func whereItFits(role *validatordv1.Placement) string {
	first := role.GetCandidates()[0]
	text := candidateName(first)
	if details := detailsOf(first); details != "" {
		text += " (" + details + ")"
	}
	if role.GetFitting() > 1 {
		text += fmt.Sprintf(" and %d more", role.GetFitting()-1)
	}
	return text
}

// detailsOf says how a candidate that fits would hold the pod.
func detailsOf(c *validatordv1.Candidate) string {
	var details []string
	switch smallest := c.GetSmallestInstanceTypes(); {
	case len(smallest) == 0:
	case c.GetInstanceTypeCount() == 1:
		details = append(details, "only "+smallest[0])
	default:
		details = append(details, fmt.Sprintf("%d types, from %s", c.GetInstanceTypeCount(), smallest[0]))
	}
	if c.Note != nil {
		details = append(details, c.GetNote())
	}
	return strings.Join(details, "; ")
}

// printMatrix prints the answer of every candidate, under each role.
func (p placePage) printMatrix(jobs []placedJob) {
	for _, job := range jobs {
		p.wrap("", 4, p.heading(job[0]))
		for _, role := range job {
			p.wrap("  ", 4, roleName(role))
			for _, c := range role.GetCandidates() {
				p.printCandidate(c)
			}
		}
		_ = p.out.WriteByte('\n')
	}
}

func (p placePage) printCandidate(c *validatordv1.Candidate) {
	head, text := "    no    ", strings.Join(c.GetReasons(), ". ")
	if c.GetFits() {
		head, text = "    fits  ", detailsOf(c)
	}
	p.wrap(head, len(head)+2, strings.TrimSuffix(candidateName(c)+": "+text, ": "))
}

func (p placePage) printUnplaced(documents []*validatordv1.Document) {
	if len(documents) == 0 {
		return
	}
	p.wrap("", 0, "Not placed, since validatord cannot tell what pods these run:")
	for _, d := range documents {
		p.wrap("  ", 4, p.heading(d))
	}
	_ = p.out.WriteByte('\n')
}

func (p placePage) printSummary(response *validatordv1.ExplainPlacementResponse) {
	fitting := 0
	for _, role := range response.GetPlacements() {
		if role.GetFeasible() {
			fitting++
		}
	}
	text := fmt.Sprintf("%d of %s can run.", fitting, count(len(response.GetPlacements()), "role"))
	if len(response.GetPlacements()) == 0 {
		text = "There is nothing to place."
	}
	var left []string
	note := func(n int, noun, rest string) {
		if n > 0 {
			left = append(left, count(n, noun)+rest)
		}
	}
	note(len(response.GetInvalid()), "invalid document", "")
	note(len(response.GetUnplaced()), "document", " not placed")
	note(int(response.GetSettledPods()), "pod", " already on a node or finished")
	if len(left) > 0 {
		text += " Left out: " + strings.Join(left, ", ") + "."
	}
	p.wrap("", 0, text)
}
