package workload

import (
	"path"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/apps"
	"github.com/validatord/validatord/validators/internal/batchjob"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/schedule"
)

var (
	cronNameRule = report.Declare(report.Rule{
		ID: "cronjob.name", Stage: report.Admission,
		Summary: "A CronJob's name has at most 52 characters, since the name of each run adds the time.",
		Remedy:  "Shorten the name.",
		Example: "# CronJob\nmetadata: {name: nightly-report-of-all-the-regions-and-all-the-product-lines}",
	})
	cronZoneRule = report.Declare(report.Rule{
		ID: "cronjob.time-zone", Stage: report.Admission,
		Summary: "A CronJob names its time zone in timeZone, not in the schedule, and that zone is not Local.",
		Remedy:  "Write timeZone: Europe/Paris or the like, and keep only the five fields in schedule.",
		Example: "# CronJob\nspec: {schedule: CRON_TZ=UTC 0 3 * * *}",
	})
	concurrencyRule = report.Declare(report.Rule{
		ID: "cronjob.concurrency", Stage: report.Admission,
		Summary: "A CronJob's concurrencyPolicy is Allow, Forbid or Replace.",
		Remedy:  "Write one of them, in that case.",
		Example: "# CronJob\nspec: {concurrencyPolicy: Skip}",
	})
)

const (
	maxCronJobName = 52
	// runSuffix is like what a run's name adds: its time, in minutes since 1970.
	runSuffix = "-30000000"
)

func validateCronJob(in kind.Input[*kubev1.CronJob]) kind.Facts {
	at, spec := in.Root.Child("spec"), pod.OrEmpty(in.Object.GetSpec())
	name, nameAt := meta.Name(in.Root, in.Object.GetMetadata())
	if len(name) > maxCronJobName && in.Previous == nil {
		nameAt.Refuse(cronNameRule, "", "%q has %d characters; the most is %d", name, len(name), maxCronJobName)
	}
	validateSchedule(at, spec, in.Previous.GetSpec())
	validateTimeZone(at.Child("timeZone"), spec, in.Previous.GetSpec())
	if policy := spec.GetConcurrencyPolicy(); policy != "" {
		at.Child("concurrencyPolicy").OneOf(concurrencyRule, policy, "Allow", "Forbid", "Replace")
	}
	apps.NotNegative(at, "startingDeadlineSeconds", spec.GetStartingDeadlineSeconds())
	apps.NotNegative(at, "successfulJobsHistoryLimit", spec.GetSuccessfulJobsHistoryLimit())
	apps.NotNegative(at, "failedJobsHistoryLimit", spec.GetFailedJobsHistoryLimit())

	at, template := at.Child("jobTemplate"), spec.GetJobTemplate()
	if metadata := template.GetMetadata(); metadata != nil {
		at := at.In(report.Launch).Child("metadata")
		label.Validate(at.Child("labels"), metadata.GetLabels())
		meta.ValidateAnnotations(at.Child("annotations"), metadata.GetAnnotations())
	}
	run := batchjob.Job{Name: name + runSuffix, NameAt: nameAt, Spec: template.GetSpec()}
	facts := factsOf(at.Child("spec").Child("template"), batchjob.ValidateTemplate(at.Child("spec"), run))
	facts.Deferred = true
	return facts
}

func validateSchedule(specAt report.Field, spec, stored *kubev1.CronJobSpec) {
	at, line := specAt.Child("schedule"), spec.GetSchedule()
	if !schedule.HasZone(line) {
		schedule.ValidateUntrimmed(at, line)
		return
	}
	// A CronJob that was stored with a zone in its schedule may keep one there.
	if !schedule.HasZone(stored.GetSchedule()) || spec.TimeZone != nil {
		at.Report(cronZoneRule, "%q has a time zone; name that in timeZone alone", line)
		return
	}
	_, zoneAndFields, _ := strings.Cut(line, "=")
	zone, fields, _ := strings.Cut(zoneAndFields, " ")
	schedule.ValidateZone(at, zone)
	schedule.Parse(at, fields)
}

func validateTimeZone(at report.Field, spec, stored *kubev1.CronJobSpec) {
	switch zone := spec.GetTimeZone(); {
	case spec.TimeZone == nil, zone != "" && zone == stored.GetTimeZone():
	case zone == "" || strings.EqualFold(zone, "Local") || path.Clean(zone) != zone:
		at.Report(cronZoneRule, "%q names no time zone; write one such as UTC or Europe/Paris", zone)
	default:
		schedule.ValidateZone(at, zone)
	}
}
