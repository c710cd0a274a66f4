package karpenter

import (
	"cmp"
	"math/bits"
	"slices"
	"time"

	"github.com/robfig/cron/v3"

	karpenterv1 "github.com/validatord/validatord/gen/validatord/karpenter/v1"
	"github.com/validatord/validatord/internal/display"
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
		ID: "karpenter.budget.uncapped",
		Summary: "Some budget is active at every hour, for every reason. " +
			"Listing budgets replaces the default one of 10%.",
		Remedy:  "Add a budget with no schedule and no reasons, such as nodes: 10%.",
		Example: "# NodePool\nspec: {disruption: {budgets: [{nodes: '0', schedule: '0 9 * * 1-5', duration: 8h}]}}",
	})
)

const week = 7 * 24 * time.Hour

// window is a time when a budget is active, counted from the start of a week.
type window struct{ start, end time.Duration }

// cover holds when some budget caps one reason for disruption.
type cover struct {
	reason  string
	always  bool
	windows []window
}

func validateDisruption(at report.Field, disruption *karpenterv1.Disruption) {
	at = at.Child("budgets")
	covers := []cover{{reason: "Drifted"}, {reason: "Empty"}, {reason: "Underutilized"}}
	if disruption.GetConsolidationPolicy() == "WhenEmpty" {
		covers = covers[:2]
	}
	if disruption.GetConsolidateAfter() == "Never" {
		covers = covers[:1]
	}
	budgets := disruption.GetBudgets()
	for i := range covers {
		covers[i].always = slices.ContainsFunc(budgets, func(budget *karpenterv1.Budget) bool {
			return budget.GetSchedule() == "" && caps(budget, covers[i].reason)
		})
	}
	for i, budget := range budgets {
		starts := validateWindow(at.Index(i), budget)
		length, _ := time.ParseDuration(cmp.Or(budget.GetDuration(), "0"))
		for j := range covers {
			if c := &covers[j]; starts != nil && !c.always && caps(budget, c.reason) && at.Valid() {
				c.windows = appendWindows(c.windows, starts, length)
			}
		}
	}
	if len(budgets) > 0 && at.Valid() {
		warnOfUncapped(at, covers)
	}
}

func caps(budget *karpenterv1.Budget, reason string) bool {
	return len(budget.GetReasons()) == 0 || slices.Contains(budget.GetReasons(), reason)
}

// validateWindow returns when a budget starts, or nil if it has no valid schedule.
func validateWindow(at report.Field, budget *karpenterv1.Budget) *cron.SpecSchedule {
	switch {
	case budget == nil:
	case budget.Schedule == nil && budget.Duration != nil:
		at.Child("schedule").Report(windowRule, "a duration needs a schedule that says when it starts; add one")
	case budget.Schedule != nil && budget.Duration == nil:
		at.Child("duration").Report(windowRule, "a schedule needs a duration that says how long it holds; add one")
	case budget.Schedule != nil:
		return schedule.Parse(at.Child("schedule").In(report.Controller), budget.GetSchedule())
	}
	return nil
}

func warnOfUncapped(at report.Field, covers []cover) {
	var uncapped []string
	when := "no budget is"
	for _, c := range covers {
		if c.always || coverWeek(c.windows) {
			continue
		}
		uncapped = append(uncapped, c.reason)
		if len(c.windows) > 0 {
			when = "outside these schedules no budget is"
		}
	}
	if len(uncapped) > 0 {
		at.Report(uncappedRule, "%s active for nodes that are %s, so all of those can be disrupted at once; "+
			"add one with no schedule and no reasons", when, display.Or(uncapped))
	}
}

// appendWindows adds a week's windows. Those that start within one hour count as one.
func appendWindows(windows []window, starts *cron.SpecSchedule, length time.Duration) []window {
	const longestMonth = 31 * 24 * time.Hour
	if length >= longestMonth {
		return append(windows, window{0, week})
	}
	minutes := starts.Minute & (1<<60 - 1)
	first := time.Duration(bits.TrailingZeros64(minutes)) * time.Minute
	last := time.Duration(bits.Len64(minutes)-1) * time.Minute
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
