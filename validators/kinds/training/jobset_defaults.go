package training

import (
	"cmp"
	"slices"
	"strconv"

	jobsetv1 "github.com/validatord/validatord/gen/validatord/jobset/v1"
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
)

// mutateJobSet stands for JobSet's mutating webhook, which sees only new objects.
func mutateJobSet(object meta.Object, isUpdate bool) meta.Object {
	set, _ := object.(*jobsetv1.JobSet)
	if isUpdate || !lacksJobSetDefault(pod.OrEmpty(set.GetSpec())) {
		return nil
	}
	set = pod.ShallowCopy(set)
	set.Spec = withJobSetDefaults(set.GetSpec())
	return set
}

func lacksJobSetDefault(spec *jobsetv1.JobSetSpec) bool {
	lacksJobDefault := func(job *jobsetv1.ReplicatedJob) bool {
		spec := pod.OrEmpty(job.GetTemplate().GetSpec())
		return spec.CompletionMode == nil || spec.GetTemplate().GetSpec().GetRestartPolicy() == ""
	}
	lacksName := func(rule *jobsetv1.FailurePolicyRule) bool { return rule.GetName() == "" }
	lacksRetention := func(policy *jobsetv1.VolumeClaimPolicy) bool { return policy.GetRetentionPolicy() == nil }
	network := spec.GetNetwork()
	return spec.SuccessPolicy == nil || spec.StartupPolicy == nil ||
		network == nil || network.EnableDnsHostnames == nil || network.PublishNotReadyAddresses == nil ||
		slices.ContainsFunc(spec.GetReplicatedJobs(), lacksJobDefault) ||
		slices.ContainsFunc(spec.GetFailurePolicy().GetRules(), lacksName) ||
		slices.ContainsFunc(spec.GetVolumeClaimPolicies(), lacksRetention)
}

// withJobSetDefaults returns a copy with those of the webhook's defaults that a rule reads.
func withJobSetDefaults(original *jobsetv1.JobSetSpec) *jobsetv1.JobSetSpec {
	spec := pod.ShallowCopy(original)
	spec.Network = pod.ShallowCopy(spec.GetNetwork())
	spec.Network.EnableDnsHostnames = cmp.Or(spec.GetNetwork().EnableDnsHostnames, new(true))

	spec.ReplicatedJobs = slices.Clone(spec.GetReplicatedJobs())
	for i, job := range spec.GetReplicatedJobs() {
		spec.ReplicatedJobs[i] = withJobDefaults(job)
	}
	if rules := spec.GetFailurePolicy().GetRules(); len(rules) > 0 {
		spec.FailurePolicy = pod.ShallowCopy(spec.GetFailurePolicy())
		spec.FailurePolicy.Rules = withRuleNames(rules)
	}
	return spec
}

func withJobDefaults(original *jobsetv1.ReplicatedJob) *jobsetv1.ReplicatedJob {
	spec := pod.ShallowCopy(original.GetTemplate().GetSpec())
	spec.CompletionMode = cmp.Or(spec.CompletionMode, new("Indexed"))
	spec.Template = withSpec(spec.GetTemplate())
	if spec.GetTemplate().GetSpec().GetRestartPolicy() == "" {
		spec.Template.Spec = pod.ShallowCopy(spec.GetTemplate().GetSpec())
		spec.Template.Spec.RestartPolicy = new("OnFailure")
	}
	job := pod.ShallowCopy(original)
	job.Template = &kubev1.JobTemplateSpec{Metadata: original.GetTemplate().GetMetadata(), Spec: spec}
	return job
}

func withRuleNames(original []*jobsetv1.FailurePolicyRule) []*jobsetv1.FailurePolicyRule {
	rules := slices.Clone(original)
	for i, rule := range rules {
		if rule.GetName() == "" {
			rules[i] = pod.ShallowCopy(rule)
			rules[i].Name = new("failurePolicyRule" + strconv.Itoa(i))
		}
	}
	return rules
}
