package quota_test

import (
	"slices"
	"testing"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func quotaOf(fields string) []byte {
	return []byte("{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, " + fields + "}")
}

func TestQuotaOfAnMPIJob(t *testing.T) {
	const exceeded = "launch quota.exceeded spec.mpiReplicaSpecs[Worker]"
	const gold = "scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [gold]}]}"
	for _, test := range []struct{ pod, quota, want string }{
		{"{}", "spec: {hard: {requests.nvidia.com/gpu: 8, count/pods: 5, services: 0}}", ""},
		{"{}", "spec: {hard: {requests.nvidia.com/gpu: 7}}", exceeded},
		{"{}", "spec: {hard: {limits.nvidia.com/gpu: 0, nvidia.com/gpu: 0}}", ""},
		{"{}", "spec: {hard: {pods: 9}}, status: {used: {pods: 5}}", exceeded},
		{"{}", "status: {hard: {pods: 4}}", exceeded},
		{"{}", "spec: {hard: {limits.cpu: 32}}", "warning quota.unstated spec.mpiReplicaSpecs[Launcher]"},
		{"{}", "spec: {hard: {limits.cpu: 31.5}, scopes: [NotBestEffort]}", exceeded},
		{"{}", "spec: {hard: {pods: 1}, scopes: [BestEffort]}", ""},
		{"{}", "spec: {hard: {pods: 0}, scopes: [Terminating]}", ""},
		{"activeDeadlineSeconds: 9", "spec: {hard: {pods: 3}, scopes: [Terminating]}", exceeded},
		{"priorityClassName: silver", "spec: {hard: {pods: 0}, " + gold + "}", ""},
		{"priorityClassName: gold", "spec: {hard: {pods: 3}, " + gold + "}", exceeded},
		{
			"affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, namespaces: [b]}]}}",
			"spec: {hard: {pods: 0}, scopes: [CrossNamespacePodAffinity]}", exceeded,
		},
		{"initContainers: [{name: a, image: a, resources: {requests: {cpu: 5}}}]", "spec: {hard: {cpu: 19}, scopes: [NotBestEffort]}", exceeded},
	} {
		documents := kindtest.Check(t, cases.Patched("PodSpec", test.pod), quotaOf(test.quota)).GetDocuments()
		kindtest.Expect(t, test.pod+" under "+test.quota, documents[0].GetViolations(), test.want)
		if !documents[1].GetSkipped() {
			t.Errorf("%s: the quota itself got %v", test.quota, documents[1])
		}
	}
}

func TestQuotaMessageGivesNeedUseAndLimit(t *testing.T) {
	response := kindtest.Check(t, quotaOf("spec: {hard: {memory: 32Gi}}, status: {used: {memory: 8Gi}}"), cases.Base("SparkApplication"))
	const want = `quota "team" has no room for memory: the job needs 25803Mi, 8Gi is used, and the limit is 32Gi`
	if got := response.GetDocuments()[1].GetViolations()[0].GetMessage(); got != want {
		t.Error(got)
	}
}

func TestAnUpdateIsChargedOnlyForWhatItAdds(t *testing.T) {
	full := kindtest.Parse(t, "{spec: {hard: {pods: '6'}}, status: {used: {pods: '5'}}}", new(kubev1.ResourceQuota))
	for instances, valid := range map[string]bool{"3": true, "5": true, "6": false} {
		request := &validatordv1.ValidateJobRequest{Quotas: []*kubev1.ResourceQuota{full}}
		cases.Set(request, "job", &validatordv1.Manifest{Text: string(cases.Patched("SparkApplication", "spec: {executor: {instances: "+instances+"}}"))})
		cases.Set(request, "previous", &validatordv1.Manifest{Text: string(cases.Base("SparkApplication"))})
		if response, err := kindtest.Validator.ValidateJob(t.Context(), request); err != nil || response.GetValid() != valid {
			t.Errorf("%s executors: got %v, %v", instances, response, err)
		}
	}
}

func TestABadQuotaIsNoSilentPass(t *testing.T) {
	bad := quotaOf("spec: {hard: {memory: 8GB}}")
	kindtest.Expect(t, "in a file", kindtest.Check(t, bad).GetDocuments()[0].GetViolations(), "admission schema.quantity spec.hard[memory] → 8Gi")

	request := &validatordv1.ValidateJobRequest{QuotaManifests: []*validatordv1.Manifest{{Text: string(bad)}}}
	cases.Set(request, "job", &validatordv1.Manifest{Text: string(cases.Base("MPIJob"))})
	_, err := kindtest.Validator.ValidateJob(t.Context(), request)
	kindtest.ExpectRefusal(t, err, "quota_manifests[0]", false)

	many := cases.Stream(slices.Repeat([][]byte{quotaOf("spec: {}")}, 101)...)
	_, err = kindtest.Validator.ValidateManifests(t.Context(), &validatordv1.ValidateManifestsRequest{Manifests: many})
	kindtest.ExpectRefusal(t, err, "manifests", true)
}
