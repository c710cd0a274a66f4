package kuberay

import (
	"cmp"

	kuberayv1 "github.com/validatord/validatord/gen/validatord/kuberay/v1"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	deletionFormRule = report.Declare(report.Rule{
		ID: "kuberay.deletion.form", Stage: report.Admission,
		Summary: "A deletion strategy has deletionRules, or both onSuccess and onFailure. " +
			"A rule's condition has jobStatus or jobDeploymentStatus.",
		Remedy:  "Keep one form, and complete it.",
		Example: "# RayJob\nspec: {deletionStrategy: {onSuccess: {policy: DeleteCluster}}}",
	})
	deletionPolicyRule = report.Declare(report.Rule{
		ID: "kuberay.deletion.policy", Stage: report.Controller,
		Summary: "A deletion policy fits the job's cluster and shutdownAfterJobFinishes. " +
			"For one condition, each policy comes once, " +
			"and workers go before the cluster and the cluster before the job.",
		Remedy: "Change the policy, or its ttlSeconds.",
		Example: "# RayJob\nspec: {deletionStrategy: {\n" +
			"  onSuccess: {policy: DeleteSelf}, onFailure: {policy: DeleteNone}}}",
	})
)

// The deletion policies.
const (
	deleteWorkers = "DeleteWorkers"
	deleteCluster = "DeleteCluster"
	deleteSelf    = "DeleteSelf"
	deleteNone    = "DeleteNone"
)

func (j *job) validateDeletion() {
	strategy := j.spec.GetDeletionStrategy()
	if strategy == nil {
		return
	}
	at := j.at.Child("deletionStrategy")
	hasRules := len(strategy.GetDeletionRules()) > 0
	switch {
	case hasRules && (strategy.OnSuccess != nil || strategy.OnFailure != nil):
		at.Child("deletionRules").Report(deletionFormRule,
			"deletionRules replaces onSuccess and onFailure; keep one form")
	case hasRules:
		j.validateDeletionRules(at.Child("deletionRules"), strategy.GetDeletionRules())
	case strategy.OnSuccess == nil || strategy.OnFailure == nil:
		at.Report(deletionFormRule, "add deletionRules, or both onSuccess and onFailure")
	default:
		j.validateOutcome(at.Child("onSuccess"), strategy.GetOnSuccess().GetPolicy())
		j.validateOutcome(at.Child("onFailure"), strategy.GetOnFailure().GetPolicy())
	}
}

func (j *job) validateOutcome(at report.Field, policy string) {
	if !at.Needs(deletionPolicyRule, "policy", policy) {
		return
	}
	j.validateDeletionPolicy(at.Child("policy"), policy)
	if policy == deleteNone && j.spec.GetShutdownAfterJobFinishes() {
		at.Child("policy").Report(deletionPolicyRule, "DeleteNone contradicts shutdownAfterJobFinishes; change one")
	}
}

func (j *job) validateDeletionPolicy(at report.Field, policy string) {
	switch {
	case j.selectsCluster() && (policy == deleteCluster || policy == deleteWorkers):
		at.Report(deletionPolicyRule, "a job with clusterSelector cannot delete that cluster or its workers")
	case policy == deleteWorkers && j.spec.GetRayClusterSpec().GetEnableInTreeAutoscaling():
		at.Report(deletionPolicyRule,
			"the workers of a cluster with an autoscaler cannot be deleted; write DeleteCluster")
	}
}

// deletion is a policy under one condition. The two kinds of status have no value in common.
type deletion struct{ status, policy string }

func deletionOf(rule *kuberayv1.DeletionRule) deletion {
	condition := rule.GetCondition()
	return deletion{cmp.Or(condition.GetJobStatus(), condition.GetJobDeploymentStatus()), rule.GetPolicy()}
}

func (j *job) validateDeletionRules(at report.Field, rules []*kuberayv1.DeletionRule) {
	if j.spec.GetShutdownAfterJobFinishes() {
		j.at.Child("shutdownAfterJobFinishes").Report(deletionPolicyRule,
			"deletionRules replaces this; keep one of the two")
	}
	delays := map[deletion]int32{}
	for i, rule := range rules {
		ruleAt, condition := at.Index(i), rule.GetCondition()
		if (condition.GetJobStatus() == "") == (condition.GetJobDeploymentStatus() == "") {
			ruleAt.Child("condition").Refuse(deletionFormRule, "", "give either jobStatus or jobDeploymentStatus")
		}
		j.validateDeletionPolicy(ruleAt.Child("policy"), rule.GetPolicy())
		if _, repeated := delays[deletionOf(rule)]; repeated {
			ruleAt.Report(deletionPolicyRule, "an earlier rule has the same policy and condition; keep one")
		} else if ruleAt.Intact() {
			delays[deletionOf(rule)] = condition.GetTtlSeconds()
		}
	}
	for i, rule := range rules {
		validateDeletionOrder(at.Index(i).Child("condition").Child("ttlSeconds"), rule, delays)
	}
}

func validateDeletionOrder(at report.Field, rule *kuberayv1.DeletionRule, delays map[deletion]int32) {
	var earlier []string
	switch rule.GetPolicy() {
	case deleteSelf:
		earlier = []string{deleteCluster, deleteWorkers}
	case deleteCluster:
		earlier = []string{deleteWorkers}
	}
	for _, policy := range earlier {
		delay := delays[deletion{deletionOf(rule).status, policy}]
		if delay > rule.GetCondition().GetTtlSeconds() {
			at.Report(deletionPolicyRule, "%s cannot come before %s; write %d or more", rule.GetPolicy(), policy, delay)
			return
		}
	}
}
