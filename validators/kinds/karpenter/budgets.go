package karpenter

import (
	"cmp"
	"math/bits"
	"slices"
	"time"

	"github.com/robfig/cron/v3"

	karpenterv1 "github.com/validatord/validatord/gen/validatord/karpenter/v1"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/schedule"
)

var (
	windowRule = report.Declare(report.Rule{
		ID: "karpenter.budget.window", Stage: report.Admission,
		Summary: "A budget has both a schedule and a duration, or neither.",
		Remedy:  "Add the one that is missing.",
		Example: "# NodePool\nspec: {disruption: {budgets: [{nodes: '0', schedule: '@daily'}]}}",
	})
	uncappedRule = report.Declare(report.Rule{
		ID:      "karpenter.budget.uncapped",
		Summary: "Some budget is active at every hour. Listing budgets replaces the default one of 10%.",
		Remedy:  "Add a budget with no schedule, such as nodes: 10%.",
		Example: "# NodePool\nspec: {disruption: {budgets: [{nodes: '0', schedule: '0 9 * * 1-5', duration: 8h}]}}",
	})
)

const week = 7 * 24 * time.Hour

// window is a time when a budget is active, counted from the start of a week.
type window struct{ start, end time.Duration }

func validateBudgets(at report.Field, budgets []*karpenterv1.Budget) {
	always := slices.ContainsFunc(budgets, func(b *karpenterv1.Budget) bool { return b.GetSchedule() == "" })
	var windows []window
	for i, budget := range budgets {
		switch at := at.Index(i); {
		case budget == nil:
		case budget.Schedule == nil && budget.Duration != nil:
			at.Child("schedule").Report(windowRule, "a duration needs a schedule that says when it starts; add one")
		case budget.Schedule != nil && budget.Duration == nil:
			at.Child("duration").Report(windowRule, "a schedule needs a duration that says how long it holds; add one")
		case budget.Schedule != nil:
			starts := schedule.Parse(at.Child("schedule").In(report.Controller), budget.GetSchedule())
			if length, _ := time.ParseDuration(budget.GetDuration()); starts != nil && !always && at.Valid() {
				windows = appendWindows(windows, starts, length)
			}
		}
	}
	if len(budgets) > 0 && !always && at.Valid() && !coverWeek(windows) {
		at.Report(uncappedRule, "outside these schedules no budget is active, so every node can be disrupted at once; add one with no schedule")
	}
}

// appendWindows adds a week's windows. Those that start within one hour count as one.
func appendWindows(windows []window, starts *cron.SpecSchedule, length time.Duration) []window {
	const longestMonth = 31 * 24 * time.Hour
	if length >= longestMonth {
		return append(windows, window{0, week})
	}
	minutes := starts.Minute & (1<<60 - 1)
	first, last := time.Duration(bits.TrailingZeros64(minutes))*time.Minute, time.Duration(bits.Len64(minutes)-1)*time.Minute
	for hour := range int(week / time.Hour) {
		if schedule.EveryWeek(starts) && starts.Dow&(1<<(hour/24)) != 0 && starts.Hour&(1<<(hour%24)) != 0 {
			start := time.Duration(hour) * time.Hour
			windows = append(windows, window{start + first, start + last + length})
		}
	}
	return windows
}

func coverWeek(windows []window) bool {
	slices.SortFunc(windows, func(a, b window) int { return cmp.Compare(a.start, b.start) })
	// The week starts with what is left of the last one's windows.
	var covered time.Duration
	for _, w := range windows {
		covered = max(covered, w.end-week)
	}
	for _, w := range windows {
		if w.start <= covered {
			covered = max(covered, w.end)
		}
	}
	return covered >= week
}
