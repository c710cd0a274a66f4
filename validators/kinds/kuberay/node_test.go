package kuberay_test

import (
	"reflect"
	"testing"

	"google.golang.org/protobuf/proto"

	kuberayv1 "github.com/validatord/validatord/gen/validatord/kuberay/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/demand"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/kindtest"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/kinds/kuberay"
)

func workerNode(t *testing.T, patch string) demand.Group {
	t.Helper()
	message, _ := cases.Typed("RayCluster", cases.Patched("RayCluster", patch))
	cluster, _ := message.(*kuberayv1.RayCluster)
	root := report.New(report.Options{MaxViolations: 10}).Root()
	facts := kuberay.Kinds[0].Rules.Apply(kind.Input[meta.Object]{Root: root, Object: cluster})
	if !root.Valid() {
		t.Fatalf("%s is not valid", patch)
	}
	return facts.RayGroups()[1]
}

func TestNodeResources(t *testing.T) {
	type amounts = map[string]float64
	const memory = 8 << 30
	limits := func(limits string) string { return template(ray("resources: {limits: {" + limits + "}}")) }
	for fields, want := range map[string]amounts{
		limits("cpu: 1500m, amd.com/gpu: 2"):                   {"CPU": 2, "GPU": 2},
		limits("nvidia.com/mig-2g.10gb: 1, google.com/tpu: 4"): {"GPU": 1, "TPU": 4},
		template(ray("resources: {requests: {cpu: 3}}")):       {"CPU": 3},
		"resources: {cpu: '8', GPU: '1', NPU: 500m}":           {"CPU": 8, "GPU": 1, "NPU": 0.5, "memory": memory},
		param("num-cpus", "0"):                                 {"CPU": 0, "memory": memory},
		param("num-cpus", "$CPUS"):                             {"memory": memory},
		param("resources", `"{\"NPU\": 2}"`):                   {"CPU": 2, "NPU": 2, "memory": memory},
		template(ray("command: [ray, start]")):                 {"CPU": 2, "memory": memory},
		template(ray("command: [ray start]")):                  {},
	} {
		if got := workerNode(t, inSpec(worker(fields))).Resources; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", fields, got, want)
		}
	}
}

func TestNodeLabels(t *testing.T) {
	node := workerNode(t, inSpec(worker("labels: {pool: a}", template(ray("env: [{name: RAY_NODE_ZONE, value: b}]")))))
	want := map[string]string{"pool": "a", "ray.io/node-group": "cpu", "ray.io/availability-zone": "b"}
	if !reflect.DeepEqual(node.Labels, want) || node.MoreLabels {
		t.Errorf("got %+v, want only the labels %v", node, want)
	}
}

func TestNodeCount(t *testing.T) {
	for patch, want := range map[string]int64{
		inSpec(worker("replicas: 1, maxReplicas: 4, numOfHosts: 2")):               8,
		inSpec(noAutoscaler, worker("replicas: 1, maxReplicas: 4, numOfHosts: 2")): 2,
		inSpec(noAutoscaler, worker("replicas: 9, maxReplicas: 4")):                4,
		inSpec(noAutoscaler, worker("replicas: 1, suspend: true")):                 0,
	} {
		if got := workerNode(t, patch).Count; got != want {
			t.Errorf("%s: got %d nodes, want %d", patch, got, want)
		}
	}
}

func TestRoles(t *testing.T) {
	type role struct {
		name  string
		count int32
		cpu   string
	}
	for patch, want := range map[string][]role{
		inSpec():         {{"head", 1, "2"}, {"cpu", 2, "4"}, {"submitter", 1, "500m"}},
		inSpec(selector): {{"submitter", 1, "500m"}},
		// A worker with no requests still has those of its init container.
		inSpec(sidecar, inJob("enableInTreeAutoscaling: true", worker(template(ray("resources: {}"))))): {
			{"head", 1, "3"}, {"cpu", 0, "200m"},
		},
	} {
		job, _ := cases.Typed("RayJob", cases.Patched("RayJob", patch))
		before, request := proto.Clone(job), new(validatordv1.ValidateJobRequest)
		cases.Set(request, "job", job)
		response, err := kindtest.Validator.ValidateJob(t.Context(), request)
		var got []role
		for _, r := range response.GetRoles() {
			got = append(got, role{r.GetName(), r.GetPods(), r.GetRequests()["cpu"]})
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v (%v), want %v", patch, got, err, want)
		}
		if !proto.Equal(job, before) {
			t.Errorf("%s: the request was changed", patch)
		}
	}
}

func BenchmarkTypedRayJob(b *testing.B) {
	job, _ := cases.Typed("RayJob", cases.Base("RayJob"))
	request := new(validatordv1.ValidateJobRequest)
	cases.Set(request, "job", job)
	b.ReportAllocs()
	for b.Loop() {
		response, err := kindtest.Validator.ValidateJob(b.Context(), request)
		if !response.GetValid() {
			b.Fatal(response, err)
		}
	}
}
