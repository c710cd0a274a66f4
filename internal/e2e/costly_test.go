//go:build e2e

package e2e

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/gen/validatord/v1/rpc"
	"github.com/validatord/validatord/internal/cases"
)

// costly is a REST request that takes much to answer, and a part of the answer that it gets at the default limits.
type costly struct {
	name, path, body, want string
}

// fill repeats a text until it nearly has a size.
func fill(text string, size int) string { return strings.Repeat(text, (size-1024)/len(text)) }

// numbered repeats a text, with a number in the place of each #.
func numbered(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "#", strconv.Itoa(i)))
	}
	return all.String()
}

// costlyRequests returns requests of at most the given size.
func costlyRequests(size int) []costly {
	const (
		pod       = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n"
		selectors = "/v1/selectors:validate"
		placement = "/v1/placement:explain"
		overLimit = "over the limit"
	)
	document := size * 2 / 3
	pool := string(cases.Base("NodePool")) + "\n---\n"
	mounts := "{volumeMounts: [&m {}" + strings.Repeat(",*m", 250) + "]}"
	brokenAliases := pod + "  containers: [&c " + mounts + strings.Repeat(",*c", 250) + "]\n---\n"
	validAliases := pod + "  containers: [{name: a, image: a, env: &v [" + numbered(200, "{name: E#},") + "]}" +
		numbered(200, ",{name: c#, image: a, env: *v}") + "]\n---\n"
	manyGroups := cases.Patched("RayCluster", "spec: {authOptions: {mode: token}, workerGroupSpecs: ["+
		numbered(size/1400, "{groupName: g#, template: {spec: {containers: [{name: a, image: a}]}}},")+"]}")
	return []costly{
		{"usual jobs", validateFile, fill(string(cases.YAML(cases.Base("MPIJob")))+"---\n", size), `"valid":true`},
		{"aliases with errors", validateFile, brokenAliases, "omitted"},
		{"many documents of aliases", validateFile, fill(brokenAliases, 64<<10), overLimit},
		{"valid aliases, to place", placement, pool + fill(validAliases, size/8), overLimit},
		{
			"nested aliases",
			validateFile,
			"a: &a [x]\n" + strings.Repeat("b: &b [*a, *a]\na: &a [*b, *b]\n", 40),
			overLimit,
		},
		{"dense keys", validateFile, "items: {" + fill("a,", size) + "}", overLimit},
		{"a dense list", validateFile, "[" + fill("a,", document) + "]", "too dense"},
		{"dense JSON", validateFile, "{" + fill(`"a":1,`, size) + `"a":1}`, overLimit},
		{"deep YAML", validateFile, fill("[", document), "manifest.limit"},
		{"deep JSON", validateFile, `{"a":` + fill("[", document), "manifest.limit"},
		{"blanks and braces", validateFile, fill(" ", size/8) + fill("{\n", size/8), "manifest.limit"},
		{"blank lines", validateFile, "apiVersion: v1\nkind: pod\n" + fill("\n", document), "manifest.kind"},
		{
			"a long kind",
			validateFile,
			`{"kind":"` + fill("A", size/8) + `List","items":[` + fill("{},", 32<<10) + "{}]}",
			"kind",
		},
		{
			"many bad documents",
			validateFile,
			fill("{apiVersion: karpenter.sh/v1, kind: NodePool, a: 1}\n---\n", size/4),
			"omitted",
		},
		{"unknown fields", validateFile, pod + numbered(size/50, "  container#: 1\n"), "schema.unknown-field"},
		{"many roles", "/v1/jobs:validate", `{"rayCluster":` + string(manyGroups) + "}", "roles"},
		{"bad labels", "/v1/labels:validate", `{"labels":{` + numbered(size/16, `"!#":"!",`) + `"a":""}}`, "omitted"},
		{"empty terms", selectors, `{"dialect":2,"node_selector_terms":[` + fill("{},", size) + "{}]}", overLimit},
		{"a long expression", selectors, `{"dialect":2,"expression":"` + fill("a,", size) + `a"}`, overLimit},
		{
			"a long name for each bundle", "/v1/selectors:match",
			`{"bundle_label_selector":[` + fill("{},", 16<<10) + `{}],"nodes":[{"name":"` + fill("n", 32<<10) + `"}]}`,
			"truncated",
		},
	}
}

// caller makes one call, and returns its failure as a gRPC status.
type caller func(context.Context) error

func (p process) overREST(path, body string) caller {
	data := []byte(body)
	return func(ctx context.Context) error {
		code, reply, err := p.send(ctx, http.MethodPost, path, data)
		switch code {
		case http.StatusOK:
			return err
		case http.StatusRequestEntityTooLarge:
			return status.Error(codes.ResourceExhausted, reply)
		case http.StatusTooManyRequests:
			return status.Error(codes.Unavailable, reply)
		}
		return status.Errorf(codes.Unknown, "%d %.200s %v", code, reply, err)
	}
}

func overGRPC(service rpc.ValidatorServiceClient, file string, options ...grpc.CallOption) caller {
	request := &validatordv1.ValidateManifestsRequest{Manifests: []byte(file)}
	return func(ctx context.Context) error {
		_, err := service.ValidateManifests(ctx, request, options...)
		return err
	}
}

// emptyContainers sends a typed pod with the given number of them.
func emptyContainers(service rpc.ValidatorServiceClient, count int) caller {
	pod := &kubev1.Pod{Spec: &kubev1.PodSpec{Containers: slices.Repeat([]*kubev1.Container{{}}, count)}}
	request := new(validatordv1.ValidateJobRequest)
	cases.Set(request, "job", pod)
	return func(ctx context.Context) error {
		_, err := service.ValidateJob(ctx, request)
		return err
	}
}

func (p process) expectCheap(t *testing.T) {
	t.Helper()
	p.expectPeakUnder(t, 256<<20)
	cpu := p.cpu(t)
	t.Log("it took", cpu)
	if cpu > 2*time.Second {
		t.Errorf("it took %s of processor time", cpu)
	}
}

func TestNoRequestCostsMuch(t *testing.T) {
	for _, request := range costlyRequests(4 << 20) {
		t.Run(request.name, func(t *testing.T) {
			p := serve(t)
			_, reply, err := p.send(t.Context(), http.MethodPost, request.path, []byte(request.body))
			if !strings.Contains(reply, request.want) || len(reply) > 4<<20 {
				t.Errorf("%d bytes: %.300s %v", len(reply), reply, err)
			}
			p.expectCheap(t)
		})
	}
	for _, count := range []int{65_000, 2_000_000} {
		t.Run(strconv.Itoa(count)+" typed containers", func(t *testing.T) {
			p := serve(t)
			err := emptyContainers(p.dial(t), count)(t.Context())
			if err != nil && status.Code(err) != codes.ResourceExhausted {
				t.Error(err)
			}
			p.expectCheap(t)
		})
	}
}

func TestLargeRealRequestsAreAnswered(t *testing.T) {
	p := serve(t)
	service := p.dial(t)
	var kinds string
	for _, text := range cases.OfKinds("full/*.yaml") {
		kinds += string(text) + "\n---\n"
	}
	item := "- " + strings.ReplaceAll(string(cases.YAML(cases.Base("RayCluster"))), "\n", "\n  ") + "\n"
	for name, file := range map[string]string{
		"every kind": fill(kinds, 4<<20),
		"a List":     "apiVersion: v1\nkind: List\nitems:\n" + fill(item, 4<<20),
		"CSV": "apiVersion: v1\nkind: ConfigMap\ndata:\n  a.csv: |\n" +
			fill("    "+strings.Repeat("1,", 99)+"\n", 1<<20),
	} {
		reply, err := service.ValidateManifests(
			t.Context(),
			&validatordv1.ValidateManifestsRequest{Manifests: []byte(file)},
		)
		if !reply.GetValid() {
			t.Errorf("%s: %.300v %v", name, reply.String(), err)
		}
	}

	pool := cases.Patched(
		"NodePool",
		"{metadata: {name: 'pool-#'}, spec: {template: {metadata: {labels: {team: 't#'}}}}}",
	)
	job := cases.Patched(
		"SparkApplication",
		"{metadata: {name: 'job-#'}, spec: {executor: {nodeSelector: {team: 't#'}}}}",
	)
	cluster := numbered(200, string(pool)+"\n") + numbered(1000, string(job)+"\n")
	reply, err := service.ExplainPlacement(
		t.Context(),
		&validatordv1.ExplainPlacementRequest{Manifests: []byte(cluster)},
	)
	if len(reply.GetPlacements()) != 2000 {
		t.Error(len(reply.GetPlacements()), err)
	}
	if err := p.overREST("/v1/placement:explain", cluster)(t.Context()); err != nil {
		t.Error(err)
	}
}
