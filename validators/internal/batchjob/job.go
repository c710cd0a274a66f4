// Package batchjob holds what Kubernetes refuses in a Job and in its pods.
package batchjob

import (
	"cmp"
	"strconv"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/apps"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	nameRule = report.Declare(report.Rule{
		ID: "job.name", Stage: report.Admission,
		Summary: "A Job's name has at most 63 characters. In an Indexed Job, NAME-INDEX is a host name, with no dots.",
		Remedy:  "Shorten the name, or take out its dots.",
		Example: "# Job\nmetadata: {name: shard.v2}",
	})
	selectorRule = report.Declare(report.Rule{
		ID: "job.selector", Stage: report.Admission,
		Summary: "Kubernetes writes a Job's selector and its job-name and controller-uid labels, " +
			"unless manualSelector is true. Then a selector is needed.",
		Remedy:  "Remove the selector and those labels.",
		Example: "# Job\nspec: {selector: {matchLabels: {app: shard}}}",
	})
)

// The labels that the API server gives a Job's template.
const (
	nameLabel       = "batch.kubernetes.io/job-name"
	uidLabel        = "batch.kubernetes.io/controller-uid"
	legacyNameLabel = "job-name"
	legacyUIDLabel  = "controller-uid"
)

// futureUID stands for the id of a Job that has none yet.
const futureUID = "id-of-the-job"

// Job is a Job as it is sent to the API server.
type Job struct {
	Name string
	// NameAt is the field that the name is made from.
	NameAt report.Field
	// UID is empty unless the API server has already given the Job one.
	UID      string
	IsUpdate bool
	// IsCopy says that the Job was read from a cluster, and is not known to be sent as an update.
	IsCopy bool
	Spec   *kubev1.JobSpec
}

// Validate checks a Job that the API server sees at the given stage, with its pods. at is the field of its spec.
// The caller gives the role its name and its field.
func Validate(at report.Field, stage report.Stage, job Job) pod.Role {
	job.Spec = withDefaults(job.Spec)
	job.validateIdentity(at, stage)
	return job.validateSpec(at, stage)
}

func withDefaults(spec *kubev1.JobSpec) *kubev1.JobSpec {
	if spec != nil && (spec.Completions != nil || spec.Parallelism != nil) {
		return spec
	}
	spec = pod.ShallowCopy(spec)
	spec.Completions = new(int32(1))
	return spec
}

// ValidateTemplate checks the Job of a CronJob. The API server checks the spec when it admits the CronJob, with none
// of a Job's defaults. The name and the labels are checked only when a run starts.
func ValidateTemplate(at report.Field, job Job) pod.Role {
	job.Spec = pod.OrEmpty(job.Spec)
	const advice = "each run gets a selector of its own; remove %s"
	if job.Spec.Selector != nil {
		at.Child("selector").Refuse(selectorRule, "", advice, "selector")
	}
	if job.Spec.GetManualSelector() {
		at.Child("manualSelector").Refuse(selectorRule, "", advice, "manualSelector")
	} else {
		job.validateIdentity(at, report.Launch)
	}
	return job.validateSpec(at, report.Admission)
}

func (j Job) validateIdentity(at report.Field, stage report.Stage) {
	j.validateName(j.NameAt.In(stage))
	at = at.In(stage)
	switch {
	case !at.Child("manualSelector").Intact():
	case !j.Spec.GetManualSelector():
		j.validateGeneratedSelector(at)
	case j.Spec.Selector == nil:
		at.Child("selector").Report(selectorRule, "manualSelector needs a selector; add one, or remove manualSelector")
	default:
		apps.ValidateMatch(at, j.Spec.GetSelector(), j.Spec.GetTemplate().GetMetadata().GetLabels())
	}
}

func (j Job) validateName(at report.Field) {
	if completions := j.Spec.GetCompletions(); isIndexed(j.Spec) && completions > 0 {
		host := j.Name + "-" + strconv.Itoa(int(completions-1))
		if fault := label.DNSLabel.Fault(host); fault != "" {
			at.Report(nameRule, "the host name of the Job's last pod, %q, %s", host, fault)
		}
		return
	}
	if fault := label.Name.Fault(j.Name); fault != "" && !j.Spec.GetManualSelector() {
		at.Report(nameRule, "the Job's name is a label of its pods, and %q %s", j.Name, fault)
	}
}

func (j Job) generatedLabels() map[string]string {
	name, uid := j.Name, cmp.Or(j.UID, futureUID)
	if label.Name.Fault(name) != "" {
		// That is reported at the name.
		name = ""
	}
	if label.Name.Fault(uid) != "" {
		uid = futureUID
	}
	return map[string]string{nameLabel: name, legacyNameLabel: name, uidLabel: uid, legacyUIDLabel: uid}
}

// ValidateGeneratedLabels reports, under the given rule, the labels of a template that contradict the API server's.
func ValidateGeneratedLabels(at report.Field, rule *report.Rule, job Job, labels map[string]string) {
	for key, value := range labels {
		isWrongName := (key == nameLabel || key == legacyNameLabel) && value != job.Name
		isWrongUID := (key == uidLabel || key == legacyUIDLabel) && (value != job.UID || value == "")
		if isWrongName || isWrongUID {
			at.Key(key).Report(rule,
				"Kubernetes gives %q another value for the Job %q; remove the label", key, job.Name)
		}
	}
}

func (j Job) validateGeneratedSelector(specAt report.Field) {
	at, selector := specAt, j.Spec.GetSelector()
	if j.IsUpdate {
		at = at.OnlyIn(kubeversion.JobLabelsFreeOnUpdate.Not())
	}
	template := pod.FromTemplate(j.Spec.GetTemplate())
	ValidateGeneratedLabels(at.Child("template").Child("metadata").Child("labels"), selectorRule, j, template.Labels)
	if selector == nil {
		return
	}
	if j.IsCopy {
		at.Child("selector").Lenient().Report(selectorRule,
			"this selector and its labels belong to the stored Job; to create a new one, remove them")
	}
	if unmet := apps.FirstUnmet(selector, j.generatedLabels()); unmet != nil {
		at.Child("selector").Report(selectorRule,
			"Kubernetes writes a Job's selector, and it has no %s; remove it, or add manualSelector: true", unmet)
		return
	}
	if selector.GetMatchLabels()[uidLabel] == "" {
		// The API server has yet to add its part.
		template = template.WithDefaultLabels(j.generatedLabels())
	}
	apps.ValidateMatch(specAt, selector, template.Labels)
}

// isGenerated reports whether a spec has what the API server adds to a new Job.
func isGenerated(spec *kubev1.JobSpec) bool {
	labels := spec.GetTemplate().GetMetadata().GetLabels()
	return !spec.GetManualSelector() && (spec.GetSelector() != nil || labels[uidLabel] != "")
}

// derivePod returns a pod with the labels that the API server and the Job's controller add.
func (j Job) derivePod() pod.Pod {
	labels := map[string]string{}
	if !j.Spec.GetManualSelector() {
		labels = j.generatedLabels()
	}
	if isIndexed(j.Spec) {
		labels["batch.kubernetes.io/job-completion-index"] = "0"
	}
	return pod.FromTemplate(j.Spec.GetTemplate()).WithDefaultLabels(labels)
}

// PodsAtOnce returns how many pods a Job runs at the same time.
func PodsAtOnce(spec *kubev1.JobSpec) int32 {
	spec = pod.OrEmpty(spec)
	count := apps.Replicas(spec.Parallelism)
	if spec.Completions != nil {
		return min(count, apps.Replicas(spec.Completions))
	}
	return count
}
