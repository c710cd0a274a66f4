package training

import (
	"math"
	"regexp/syntax"
	"strings"
	"unicode"

	jobsetv1 "github.com/validatord/validatord/gen/validatord/jobset/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

// This file holds the policies that say when a JobSet has succeeded, and what follows when a Job fails.

var (
	failureRuleRule = report.Declare(report.Rule{
		ID: "jobset.failure-rule", Stage: report.Admission,
		Summary: "A failure rule has a name of its own, made of letters, digits, '_', ',' and ':', and known reasons.",
		Remedy:  "Write a name such as hostLost, and reasons as Kubernetes gives them for a Job.",
		Example: "# JobSet\nspec: {failurePolicy: {rules: [{name: host-lost, action: RestartJobSet}]}}",
	})
	jobSetGateRule = report.Declare(report.Rule{
		ID: "jobset.feature-gate", Stage: report.Admission,
		Summary: "InPlaceRestart, the RestartJob actions and a change of size are refused unless their feature gates " +
			"are on, which is a warning. What is refused with the gate on too is an error.",
		Remedy:  "Turn the gate on in the controller's configuration, and meet the needs that the message names.",
		Example: "# JobSet\nspec: {failurePolicy: {restartStrategy: InPlaceRestart}}",
	})
	idlePolicyRule = report.Declare(report.Rule{
		ID: "jobset.policy-unused",
		Summary: "Each policy can take effect: a failure rule can be reached, its patterns parse, a restart is " +
			"allowed " +
			"by maxRestarts, and a job that decides success has replicas.",
		Remedy:  "Put the rule that matches every failure last, and set maxRestarts.",
		Example: "# JobSet\nspec: {failurePolicy: {maxRestarts: null, rules: [{action: RestartJobSet}]}}",
	})
)

const (
	maxRuleName = 128
	// maxRestartedJobs is how many Jobs the status can count the restarts of.
	maxRestartedJobs = 1024
	// maxParsedPattern keeps a huge pattern from costing more than its length.
	maxParsedPattern = 1024
)

func (s *jobSet) validateSuccessPolicy() {
	at := s.at.Child("successPolicy").Child("targetReplicatedJobs")
	targets, idle := s.spec.GetSuccessPolicy().GetTargetReplicatedJobs(), 0
	for i, name := range targets {
		if job := s.findJob(at.Index(i), name); job != nil && job.GetReplicas() == 0 {
			idle++
		}
	}
	if idle > 0 && idle == len(targets) && len(s.places) > 1 {
		at.Report(idlePolicyRule, "these jobs have no replicas, so they cannot decide success; name one that runs")
	}
}

func (s *jobSet) validateFailurePolicy() {
	policy, at := s.spec.GetFailurePolicy(), s.onCreate(s.at.Child("failurePolicy"))
	if policy == nil {
		return
	}
	at.Child("maxRestarts").AtLeast(idlePolicyRule, int64(policy.GetMaxRestarts()), 0)
	if policy.GetRestartStrategy() == "InPlaceRestart" {
		s.validateInPlaceRestart(at.Child("restartStrategy"))
	}
	names := map[string]bool{}
	restartsOneJob, hasCatchAll := false, false
	for i, rule := range policy.GetRules() {
		ruleAt := at.Child("rules").Index(i)
		validateRuleName(ruleAt.Child("name"), rule.GetName(), names)
		s.validateRuleMatch(ruleAt, rule)
		if hasCatchAll {
			ruleAt.Report(idlePolicyRule, "an earlier rule matches every failure, so this one is never reached")
		}
		hasCatchAll = hasCatchAll || matchesEveryFailure(rule)

		action, actionAt := rule.GetAction(), ruleAt.Child("action")
		switch {
		case strings.HasPrefix(action, "RestartJob") && !strings.HasPrefix(action, "RestartJobSet"):
			restartsOneJob = true
			warnOfGate(actionAt, action, "RestartJob")
		case action == "RestartJobSet" && policy.MaxRestarts == nil && at.Child("maxRestarts").Intact():
			actionAt.Report(idlePolicyRule, "left out, maxRestarts is 0, so this fails the JobSet instead; set it")
		}
	}
	if restartsOneJob {
		s.validateRestartedJobs()
	}
}

func validateRuleName(at report.Field, name string, earlier map[string]bool) {
	switch {
	case !isRuleName(name):
		at.Report(failureRuleRule,
			"%q is not a rule's name; start with a letter, use only letters, digits and \"_,:\", and end in neither "+
				"',' nor ':'", name)
	case len(name) > maxRuleName:
		at.Report(failureRuleRule, "%q has %d characters; the most is %d", name, len(name), maxRuleName)
	case earlier[name]:
		at.Report(failureRuleRule, "an earlier rule is named %q; choose another name", name)
	}
	earlier[name] = true
}

func isRuleName(name string) bool {
	for _, c := range []byte(name) {
		if !label.IsAlphanumeric(c) && c != '_' && c != ',' && c != ':' {
			return false
		}
	}
	startsWithLetter := name != "" && unicode.IsLetter(rune(name[0]))
	return startsWithLetter && !strings.HasSuffix(name, ",") && !strings.HasSuffix(name, ":")
}

func (s *jobSet) validateRuleMatch(at report.Field, rule *jobsetv1.FailurePolicyRule) {
	for i, name := range rule.GetTargetReplicatedJobs() {
		s.findJob(at.Child("targetReplicatedJobs").Index(i), name)
	}
	for i, reason := range rule.GetOnJobFailureReasons() {
		at.Child("onJobFailureReasons").Index(i).OneOf(failureRuleRule, reason,
			"BackoffLimitExceeded", "DeadlineExceeded", "FailedIndexes", "MaxFailedIndexesExceeded", "PodFailurePolicy")
	}
	for i, pattern := range rule.GetOnJobFailureMessagePatterns() {
		if len(pattern) <= maxParsedPattern && at.MayGuess() && !isRegularExpression(pattern) {
			at.Child("onJobFailureMessagePatterns").Index(i).Report(idlePolicyRule,
				"%q is not a regular expression in Go's syntax, so it matches no failure", pattern)
		}
	}
}

func isRegularExpression(pattern string) bool {
	_, err := syntax.Parse(pattern, syntax.Perl)
	return err == nil
}

func matchesEveryFailure(rule *jobsetv1.FailurePolicyRule) bool {
	return len(rule.GetTargetReplicatedJobs()) == 0 && len(rule.GetOnJobFailureReasons()) == 0 &&
		len(rule.GetOnJobFailureMessagePatterns()) == 0
}

func warnOfGate(at report.Field, what, gate string) {
	at.Lenient().Report(jobSetGateRule,
		"%s is refused unless the controller's feature gate %s is on, and it is off by default", what, gate)
}

func (s *jobSet) validateRestartedJobs() {
	for i, job := range s.spec.GetReplicatedJobs() {
		if job.GetReplicas() > maxRestartedJobs {
			s.onCreate(s.jobsAt).Index(i).Child("replicas").Report(jobSetGateRule,
				"a rule that restarts one Job allows at most %d replicas; restart the JobSet instead", maxRestartedJobs)
		}
	}
}

func (s *jobSet) validateInPlaceRestart(at report.Field) {
	warnOfGate(at, "InPlaceRestart", "InPlaceRestart")
	const needs = "InPlaceRestart needs %s in every job"
	for i, job := range s.spec.GetReplicatedJobs() {
		spec := pod.OrEmpty(job.GetTemplate().GetSpec())
		specAt := s.onCreate(s.jobsAt).Index(i).Child("template").Child("spec")
		if spec.GetBackoffLimit() != math.MaxInt32 {
			specAt.Child("backoffLimit").Suggest(jobSetGateRule, "2147483647", needs, "backoffLimit: 2147483647")
		}
		if spec.GetPodReplacementPolicy() != "Failed" {
			specAt.Child("podReplacementPolicy").Suggest(jobSetGateRule, "Failed",
				needs, "podReplacementPolicy: Failed")
		}
		if spec.Completions == nil || spec.Parallelism == nil || spec.GetCompletions() != spec.GetParallelism() {
			specAt.Child("completions").Report(jobSetGateRule, needs, "the same number for completions and parallelism")
		}
	}
}
