// Package schedule reads cron lines with the parser that Kubernetes and the operators use.
package schedule

import (
	"strings"
	"time"

	// Zones must not hang on the machine that validatord runs on.
	_ "time/tzdata"

	"github.com/robfig/cron/v3"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	syntaxRule = report.Declare(report.Rule{
		ID: "schedule.syntax", Stage: report.Launch,
		Summary: "A schedule is five cron fields or a word such as @daily, and its time zone exists. Days of the " +
			"week run from 0, Sunday, to 6.",
		Remedy:  "Write minute, hour, day of month, month and day of week. For a weekend write 0,6.",
		Example: "# ScheduledSparkApplication\nspec: {schedule: '0 0 3 * * *'}",
	})
	neverRule = report.Declare(report.Rule{
		ID:      "schedule.never",
		Summary: "A schedule names a date that exists.",
		Remedy:  "Mend the day or the month.",
		Example: "# ScheduledSparkApplication\nspec: {schedule: '0 3 30 2 *'}",
	})
)

// HasZone reports whether a line starts with its own time zone.
func HasZone(line string) bool {
	return strings.HasPrefix(line, "TZ=") || strings.HasPrefix(line, "CRON_TZ=")
}

// ValidateZone checks the name of a time zone.
func ValidateZone(at report.Field, name string) {
	if name == "" {
		return
	}
	if _, err := time.LoadLocation(name); err != nil {
		at.Report(syntaxRule, "%q is not a time zone; write one such as UTC or Europe/Paris", name)
	}
}

// Parse reads a line that has no zone. It returns nil unless the line is valid and names times of the calendar.
func Parse(at report.Field, line string) *cron.SpecSchedule {
	// With a zone and a space first, the parser cannot panic on a line that starts with "TZ=".
	parsed, err := cron.ParseStandard("TZ=UTC " + line)
	if err != nil {
		refuse(at, line, err)
		return nil
	}
	calendar, _ := parsed.(*cron.SpecSchedule)
	if calendar != nil && !fires(calendar) {
		at.Report(neverRule, "%q names a date that never comes", line)
		return nil
	}
	return calendar
}

// ValidateUntrimmed is for a line that goes to the parser as it is. Only after a zone does that trim spaces.
func ValidateUntrimmed(at report.Field, line string) {
	trimmed := strings.TrimSpace(line)
	if trimmed != line && strings.HasPrefix(trimmed, "@") {
		at.Certain().Suggest(syntaxRule, trimmed, "%q has space around it; remove that", line)
		return
	}
	Parse(at, line)
}

func refuse(at report.Field, line string, err error) {
	fields := strings.Fields(line)
	switch reason := err.Error(); {
	case len(fields) == 6 && fields[0] == "0":
		at.Suggest(syntaxRule, strings.Join(fields[1:], " "), "%q has six fields; write five, with no seconds", line)
	case strings.HasPrefix(strings.TrimSpace(line), "@"):
		at.Report(syntaxRule,
			"%q is not a schedule; write @hourly, @daily, @weekly, @monthly, @yearly or five fields", line)
	case len(fields) != 5:
		at.Report(syntaxRule,
			"%q has %d fields; write five: minute, hour, day of month, month and day of week", line, len(fields))
	case strings.Contains(reason, "failed to parse int"):
		at.Report(syntaxRule, "%q has a word that is neither a number nor the name of a month or a day", line)
	default:
		at.Report(syntaxRule, "%q is not a schedule: %s", line, display.Clip(reason, 100))
	}
}

// wildcard is the bit that the parser sets for * and ?.
const wildcard = 1 << 63

// fires reports whether some day of some year meets the schedule.
func fires(s *cron.SpecSchedule) bool {
	if s.Dom&wildcard == 0 && s.Dow&wildcard == 0 {
		// Either of the two days is then enough.
		return true
	}
	for month, days := range [...]int{31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31} {
		if s.Month&(2<<month) != 0 && s.Dom&(2<<days-1) != 0 {
			return true
		}
	}
	return false
}

// EveryWeek reports whether a schedule is the same in each week.
func EveryWeek(s *cron.SpecSchedule) bool { return s.Dom&wildcard != 0 && s.Month&wildcard != 0 }
