package training_test

import (
	"fmt"
	"strings"
	"testing"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

// The errors in these tests follow what the real operators, their webhooks and the API server refuse.

// expect is kindtest.ExpectAll, with short names for the long paths in what an edit draws.
func expect(t *testing.T, kind string, edits []kindtest.Edit) {
	t.Helper()
	paths := strings.NewReplacer(
		"WORKER", "spec.pytorchReplicaSpecs[Worker]",
		"ELASTIC", "spec.elasticPolicy",
		"JOB", "spec.replicatedJobs[0].template.spec",
		"CLAIM", "spec.volumeClaimPolicies[0].templates[0]",
		"GROUP", "spec.leaderWorkerTemplate",
		"ROLLING", "spec.rolloutStrategy.rollingUpdateConfiguration",
	)
	for i := range edits {
		edits[i][1] = paths.Replace(edits[i][1])
	}
	kindtest.ExpectAll(t, kind, edits)
}

// update is two patches on a kind's valid manifest, and all that the change from the first to both must draw.
type update struct{ stored, change, want string }

func expectUpdates(t *testing.T, kind string, updates []update) {
	t.Helper()
	for _, u := range updates {
		violations := kindtest.Update(t, kind, cases.Patched(kind, u.stored), cases.Patched(kind, u.stored, u.change))
		kindtest.Expect(t, u.change, violations, u.want)
	}
}

func named(length int) string { return "metadata: {name: " + strings.Repeat("a", length) + "}" }

func TestRoles(t *testing.T) {
	for _, c := range []struct{ kind, patch, want string }{
		{"PyTorchJob", "{}", "Master 1, Worker 3"},
		{"PyTorchJob", "spec: {pytorchReplicaSpecs: {Master: null, Worker: {replicas: null}}}", "Worker 1"},
		{"JobSet", "{}", "workers 8"},
		{"JobSet", jobs(job("workers", "replicas: 3", "parallelism: 8, completions: 2", "")), "workers 6"},
		{"JobSet", jobs(job("workers", "", "", ""), job("spare", "replicas: 0", "", "")), "workers 1"},
		{"LeaderWorkerSet", group("size: 4"), "leader 2, worker 6"},
		{"LeaderWorkerSet", group("size: 1"), "leader 2"},
		{"LeaderWorkerSet", group("leaderTemplate: null"), "leader 2, worker 2"},
		{"LeaderWorkerSet", "spec: {replicas: 0}", "leader 0, worker 0"},
	} {
		request := new(validatordv1.ValidateJobRequest)
		cases.Set(request, "job", &validatordv1.Manifest{Text: string(cases.Patched(c.kind, c.patch))})
		response, err := kindtest.Validator.ValidateJob(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		var roles []string
		for _, role := range response.GetRoles() {
			roles = append(roles, fmt.Sprint(role.GetName(), " ", role.GetPods()))
		}
		if got := strings.Join(roles, ", "); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.kind, c.patch, got, c.want)
		}
	}
}
