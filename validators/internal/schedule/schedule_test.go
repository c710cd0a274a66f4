package schedule_test

import (
	"testing"

	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestSchedules(t *testing.T) {
	kindtest.ExpectAll(t, "CronJob", []kindtest.Edit{
		{"spec: {schedule: '@every 90m'}", ""},
		{"spec: {schedule: '0 3 * JAN-MAR mon'}", ""},
		{"spec: {schedule: '0 3 29 2 *'}", ""},
		{"spec: {schedule: '0 3 31 4 1'}", ""},
		{"spec: {schedule: '0 3 31 4 *'}", "warning schedule.never spec.schedule"},
		{"spec: {schedule: '0 0 3 * * *'}", "admission schedule.syntax spec.schedule → 0 3 * * *"},
		{"spec: {schedule: '@reboot'}", "admission schedule.syntax spec.schedule"},
		{"spec: {schedule: ' @daily'}", "admission schedule.syntax spec.schedule → @daily"},
		{"spec: {schedule: '@daily '}", "admission schedule.syntax spec.schedule → @daily"},
		{"spec: {schedule: ' 0 3 * * * '}", ""},
		{"spec: {schedule: ''}", "admission schedule.syntax spec.schedule"},
		{"spec: {timeZone: Europe/Atlantis}", "admission schedule.syntax spec.timeZone"},
	})
}
