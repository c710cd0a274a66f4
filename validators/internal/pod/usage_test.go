package pod_test

import (
	"fmt"
	"testing"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestAPodTakesTheMostThatRunsAtOnce(t *testing.T) {
	const (
		app     = "containers: [{name: app, image: a, resources: {requests: {cpu: 2}, limits: {memory: 1Gi}}}]\n"
		sidecar = "{name: side, image: a, restartPolicy: Always, resources: {limits: {cpu: 1}}}"
		fetch   = "{name: fetch, image: a, resources: {requests: {cpu: 4, ephemeral-storage: 1G}}}"
	)
	for _, test := range []struct{ patch, want string }{
		{"", "map[cpu:2 memory:1Gi] map[memory:1Gi]"},
		{"initContainers: [" + sidecar + "]", "map[cpu:3 memory:1Gi] map[cpu:1 memory:1Gi]"},
		{
			"initContainers: [" + fetch + ", " + sidecar + "]",
			"map[cpu:4 ephemeral-storage:1G memory:1Gi] map[cpu:1 memory:1Gi]",
		},
		{
			"initContainers: [" + sidecar + ", " + fetch + "]",
			"map[cpu:5 ephemeral-storage:1G memory:1Gi] map[cpu:1 memory:1Gi]",
		},
		{"overhead: {cpu: 250m, memory: 1Gi}", "map[cpu:2250m memory:2Gi] map[memory:2Gi]"},
		{"resources: {requests: {cpu: 3}, limits: {cpu: 8}}", "map[cpu:3 memory:1Gi] map[cpu:8 memory:1Gi]"},
	} {
		request := new(validatordv1.ValidateJobRequest)
		cases.Set(request, "job", &validatordv1.Manifest{Text: string(cases.Patched("PodSpec", app+test.patch))})
		response, err := kindtest.Validator.ValidateJob(t.Context(), request)
		if err != nil || !response.GetValid() {
			t.Fatalf("%s: %v, %v", test.patch, response, err)
		}
		if worker := response.GetRoles()[1]; fmt.Sprint(worker.GetRequests(), worker.GetLimits()) != test.want {
			t.Errorf("%s: got %v, want %s", test.patch, worker, test.want)
		}
	}
}
