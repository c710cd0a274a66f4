package quota_test

import (
	"fmt"
	"slices"
	"testing"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
	"github.com/validatord/validatord/validators/internal/kindtest"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quota"
	"github.com/validatord/validatord/validators/internal/report"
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
			"affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
				"[{topologyKey: a, namespaces: [b]}]}}",
			"spec: {hard: {pods: 0}, scopes: [CrossNamespacePodAffinity]}", exceeded,
		},
		{
			"initContainers: [{name: a, image: a, resources: {requests: {cpu: 5}}}]",
			"spec: {hard: {cpu: 19}, scopes: [NotBestEffort]}", exceeded,
		},
	} {
		documents := kindtest.Check(t, cases.Patched("PodSpec", test.pod), quotaOf(test.quota)).GetDocuments()
		kindtest.Expect(t, test.pod+" under "+test.quota, documents[0].GetViolations(), test.want)
		if !documents[1].GetSkipped() {
			t.Errorf("%s: the quota itself got %v", test.quota, documents[1])
		}
	}
}

func TestQuotaMessageGivesNeedUseAndLimit(t *testing.T) {
	quota := quotaOf("spec: {hard: {memory: 32Gi}}, status: {used: {memory: 8Gi}}")
	response := kindtest.Check(t, quota, cases.Base("SparkApplication"))
	const want = `quota "team" has no room for memory: the job needs 25803Mi, 8Gi is used, and the limit is 32Gi`
	if got := response.GetDocuments()[1].GetViolations()[0].GetMessage(); got != want {
		t.Error(got)
	}
}

func validate(tb testing.TB, quotas []*kubev1.ResourceQuota, job, stored []byte) *validatordv1.ValidateJobResponse {
	tb.Helper()
	request := &validatordv1.ValidateJobRequest{Quotas: quotas}
	cases.Set(request, "job", &validatordv1.Manifest{Text: string(job)})
	if stored != nil {
		cases.Set(request, "previous", &validatordv1.Manifest{Text: string(stored)})
	}
	response, err := kindtest.Validator.ValidateJob(tb.Context(), request)
	if err != nil {
		tb.Fatal(err)
	}
	return response
}

func TestOnlyPodsThatStartNowAreCharged(t *testing.T) {
	spark := func(pods int, suspended bool) []byte {
		patch := fmt.Sprintf("spec: {suspend: %t, executor: {instances: %d}}", suspended, pods-1)
		return cases.Patched("SparkApplication", patch)
	}
	running := func(pods int) []byte { return spark(pods, false) }
	suspended := func(pods int) []byte { return spark(pods, true) }
	scheduled := func(pods int) []byte {
		patch := fmt.Sprintf("spec: {template: {executor: {instances: %d}}}", pods-1)
		return cases.Patched("ScheduledSparkApplication", patch)
	}
	deployment := func(spec string) []byte { return cases.Patched("Deployment", "spec: {"+spec+"}") }
	podOf := func(apiVersion string) []byte {
		const owner = "metadata: {ownerReferences: [{apiVersion: %s, kind: Owner, name: a, uid: b, controller: true}]}"
		return cases.Patched("Pod", fmt.Sprintf(owner, apiVersion))
	}
	const restarted = "template: {metadata: {annotations: {restarted: now}}}"
	for _, test := range []struct {
		name        string
		used        string
		job, stored []byte
		fits        bool
	}{
		{"grows into the room", "9", running(6), running(5), true},
		{"grows past the room", "9", running(7), running(5), false},
		{"shrinks in a namespace over its quota", "12", running(4), running(5), true},
		{"grows, and its pods have ended", "0", running(11), running(8), false},
		{"created suspended", "10", suspended(10), nil, true},
		{"created suspended, and can never start", "0", suspended(11), nil, false},
		{"grows past the limit while suspended", "0", suspended(11), suspended(8), false},
		{"suspended, though over the limit", "12", suspended(12), running(12), true},
		{"resumed with room", "5", running(5), suspended(5), true},
		{"resumed with no room", "6", running(5), suspended(5), false},
		{"scheduled", "10", scheduled(10), nil, true},
		{"scheduled, and can never start", "0", scheduled(11), nil, false},
		{"rolling update", "10", deployment("replicas: 10, " + restarted), deployment("replicas: 10"), true},
		{"unpaused", "10", deployment("replicas: 10"), deployment("replicas: 10, paused: true"), true},
		{"no pods", "12", deployment("replicas: 0"), nil, true},
		{"one pod on each node", "9", cases.Base("DaemonSet"), nil, true},
		{"no room on any node", "10", cases.Base("DaemonSet"), nil, false},
		{"pod that has ended", "10", cases.Patched("Pod", "status: {phase: Succeeded}"), nil, true},
		{"pod of a job", "10", podOf("apps/v1"), nil, true},
		{"pod of an owner that is not charged", "10", podOf("example.test/v1"), nil, false},
	} {
		quota := &kubev1.ResourceQuota{
			Spec:   &kubev1.ResourceQuotaSpec{Hard: map[string]string{"pods": "10"}},
			Status: &kubev1.ResourceQuotaStatus{Used: map[string]string{"pods": test.used}},
		}
		response := validate(t, []*kubev1.ResourceQuota{quota}, test.job, test.stored)
		exceeded := kindtest.HasRule(response.GetViolations(), "quota.exceeded")
		if response.GetValid() != test.fits || exceeded == test.fits {
			t.Errorf("%s: got %v", test.name, response.GetViolations())
		}
	}
}

func TestARoleThatFollowsOthersOnlyHasToFitTheLimit(t *testing.T) {
	quotas := []quota.Quota{quota.Read(&kubev1.ResourceQuota{
		Spec:   &kubev1.ResourceQuotaSpec{Hard: map[string]string{"pods": "10"}},
		Status: &kubev1.ResourceQuotaStatus{Used: map[string]string{"pods": "4"}},
	})}
	for count, want := range map[int32]string{10: "", 11: "launch quota.exceeded train"} {
		r := report.New(report.Options{MaxViolations: 10})
		each := pod.Pod{Spec: new(kubev1.PodSpec)}
		quota.Check(quotas, quota.Job{Roles: []pod.Role{
			{Name: "prepare", Count: 6, Pod: each, At: r.Root().Child("prepare")},
			{Name: "train", Count: count, Follows: true, Pod: each, At: r.Root().Child("train")},
		}}, quota.Job{})
		kindtest.Expect(t, fmt.Sprint(count, " pods"), r.Finish(nil).Violations, want)
	}
}

func jobWithResources(count int) []byte {
	limits := kindtest.Repeat(count, `"example.test/resource-with-a-name-%d": "1", `) + `"cpu": "1"`
	return []byte(`{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"},
		"spec": {"containers": [{"name": "a", "image": "a", "resources": {"limits": {` + limits + `}}}]}}`)
}

func TestRolesThatTheReplyHasNoRoomForAreCounted(t *testing.T) {
	request := new(validatordv1.ValidateJobRequest)
	cases.Set(request, "job", &validatordv1.Manifest{Text: string(jobWithResources(20_000))})
	response, err := validators.New(validators.Limits{ReplyBytes: 1 << 20}).ValidateJob(t.Context(), request)
	if !response.GetValid() || len(response.GetRoles()) != 0 || response.GetOmittedRoles() != 1 {
		t.Error(len(response.GetRoles()), response.GetOmittedRoles(), err)
	}
}

func BenchmarkManyResources(b *testing.B) {
	job := jobWithResources(60_000)
	quota := &kubev1.ResourceQuota{Spec: &kubev1.ResourceQuotaSpec{Hard: map[string]string{"pods": "10"}}}
	for _, count := range []int{1, 100} {
		b.Run(fmt.Sprint(count, " quotas"), func(b *testing.B) {
			for b.Loop() {
				validate(b, slices.Repeat([]*kubev1.ResourceQuota{quota}, count), job, nil)
			}
		})
	}
}

func TestABadQuotaIsNoSilentPass(t *testing.T) {
	bad := quotaOf("spec: {hard: {memory: 8GB}}")
	inFile := kindtest.Check(t, bad).GetDocuments()[0].GetViolations()
	kindtest.Expect(t, "in a file", inFile, "admission schema.quantity spec.hard[memory] → 8Gi")

	request := &validatordv1.ValidateJobRequest{QuotaManifests: []*validatordv1.Manifest{{Text: string(bad)}}}
	cases.Set(request, "job", &validatordv1.Manifest{Text: string(cases.Base("MPIJob"))})
	_, err := kindtest.Validator.ValidateJob(t.Context(), request)
	kindtest.ExpectRefusal(t, err, "quota_manifests[0]", false)

	many := cases.Stream(slices.Repeat([][]byte{quotaOf("spec: {}")}, 101)...)
	_, err = kindtest.Validator.ValidateManifests(t.Context(), &validatordv1.ValidateManifestsRequest{Manifests: many})
	kindtest.ExpectRefusal(t, err, "manifests", true)
}
