package validators_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	paths, _ := fs.Glob(cases.Files(), "*/*")
	if len(paths) < 20 {
		t.Fatal(paths)
	}
	for _, path := range paths {
		text, _ := fs.ReadFile(cases.Files(), path)
		if response := kindtest.Check(t, text); response.GetValid() != strings.HasPrefix(path, "accepted") {
			t.Errorf("%s: %v", path, response)
		}
	}
}

func TestWhatIsSkippedAndWhatIsANearMiss(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"{apiVersion: v1, kind: Secret, data: {a: 1, a: 2}}", "skipped"},
		{"{apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool}", "skipped"},
		{"{apiVersion: kubeflow.org/v1, kind: MXJob}", "skipped"},
		{"{apiVersion: kubeflow.org/v1, kind: MPIJob}", "skipped warning manifest.other-operator apiVersion"},
		{
			"{apiVersion: kubeflow.org/v1alpha2, kind: MPIJob}",
			"admission manifest.api-version apiVersion → kubeflow.org/v2beta1",
		},
		{
			"{apiVersion: karpenter.k8s.aws/v1, kind: NodePool}",
			"admission manifest.api-version apiVersion → karpenter.sh/v1",
		},
		{"{apiVersion: v1, kind: NodePool}", "admission manifest.api-version apiVersion → karpenter.sh/v1"},
		{"{apiVersion: kubeflow.org/v2beta1, kind: ＭＰＩＪｏｂ}", "admission manifest.kind kind"},
		{
			"{apiVersion: ｋｕｂｅｆｌｏｗ.org/v2beta1, kind: MPIJob}",
			"admission manifest.api-version apiVersion → kubeflow.org/v2beta1",
		},
		{"{apiVersion: v1, kind: Nodepool}", "admission manifest.kind kind → NodePool"},
		{"{apiVersion: v1, kind: Node}", "skipped"},
		{"{kind: NodeClaim}", "admission manifest.api-version apiVersion → karpenter.sh/v1"},
		{"{apiVersion: karpenter.sh/v1beta1, kind: Nodepool}", "admission manifest.kind kind → NodePool"},
		{"{apiVersion: karpenter.sh/v1}", "admission manifest.kind kind"},
		{"{apiVersion: karpenter.sh/v1, kind: '${KIND}'}", "admission manifest.template kind"},
		{"[a]", "admission manifest.kind"},
		{
			"{apiVersion: karpenter.sh/v1, kind: NodePoolList, items: [{metadata: {name: a}}]}",
			"admission schema.required spec",
		},
	} {
		text, want := test.text, test.want
		document := kindtest.Check(t, []byte(text)).GetDocuments()[0]
		got := kindtest.Brief(document.GetViolations())
		if document.GetSkipped() {
			got = append([]string{"skipped"}, got...)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestABrokenDocumentHidesNoOther(t *testing.T) {
	documents := kindtest.Check(
		t,
		[]byte("a: [b"),
		[]byte("# nothing"),
		cases.Patched("NodePool", "spec: {weight: 0}"),
		cases.Base("NodePool"),
	).GetDocuments()
	var got []string
	for _, document := range documents {
		got = append(got, fmt.Sprint(document.GetLine(), kindtest.Brief(document.GetViolations())))
	}
	if want := "1 [admission manifest.syntax], 5 [admission schema.range spec.weight], 7 []"; strings.Join(
		got,
		", ",
	) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnknownFieldsOption(t *testing.T) {
	for option, want := range map[validatordv1.UnknownFields]string{
		validatordv1.UnknownFields_UNKNOWN_FIELDS_ERROR:  "admission schema.unknown-field spec.wieght → weight",
		validatordv1.UnknownFields_UNKNOWN_FIELDS_WARN:   "warning schema.unknown-field spec.wieght → weight",
		validatordv1.UnknownFields_UNKNOWN_FIELDS_IGNORE: "",
	} {
		response, err := kindtest.Validator.ValidateManifests(
			t.Context(),
			&validatordv1.ValidateManifestsRequest{
				Manifests:     cases.Patched("NodePool", "spec: {wieght: 1}"),
				UnknownFields: option,
			},
		)
		if err != nil {
			t.Fatal(err)
		}
		kindtest.Expect(t, option.String(), response.GetDocuments()[0].GetViolations(), want)
	}
}

func TestViolationsPastTheLimitAreCountedAndErrorsKept(t *testing.T) {
	labels := map[string]string{"z z": ""}
	for i := range 500 {
		labels[fmt.Sprintf("A/k%03d", i)] = ""
	}
	request := &validatordv1.ValidateLabelsRequest{Labels: labels}
	first, _ := kindtest.Validator.ValidateLabels(t.Context(), request)
	if first.GetValid() || len(first.GetViolations()) != 200 || first.GetOmitted() != 301 ||
		first.GetViolations()[0].GetRule() != "ray.label.key" {
		t.Fatalf(
			"got %d violations, %d omitted, first %v",
			len(first.GetViolations()),
			first.GetOmitted(),
			first.GetViolations()[0],
		)
	}
	if again, _ := kindtest.Validator.ValidateLabels(t.Context(), request); !proto.Equal(first, again) {
		t.Error("the same request got another reply")
	}
}

func TestRequestsWithNothingOrTooMuchToCheck(t *testing.T) {
	small := validators.New(validators.Limits{Documents: 2, BatchItems: 2})
	_, err := small.ValidateManifests(
		t.Context(),
		&validatordv1.ValidateManifestsRequest{Manifests: []byte("---\n# nothing\n")},
	)
	kindtest.ExpectRefusal(t, err, "manifests", false)
	_, err = small.ValidateManifests(
		t.Context(),
		&validatordv1.ValidateManifestsRequest{
			Manifests: cases.Stream(cases.Base("NodePool"), cases.Base("NodePool"), cases.Base("NodePool")),
		},
	)
	kindtest.ExpectRefusal(t, err, "manifests", true)
	_, err = small.ValidateJob(t.Context(), nil)
	kindtest.ExpectRefusal(t, err, "job", false)
	_, err = small.ValidateBatch(t.Context(), &validatordv1.ValidateBatchRequest{Items: make([]*validatordv1.Item, 3)})
	kindtest.ExpectRefusal(t, err, "items", true)
	_, err = small.ValidateLabels(t.Context(), &validatordv1.ValidateLabelsRequest{Text: "a=b"})
	kindtest.ExpectRefusal(t, err, "format", false)

	for _, text := range [][]byte{
		cases.Base("NodePool"),
		cases.Stream(cases.Base("MPIJob"), cases.Base("MPIJob")),
		[]byte("{apiVersion: v1, kind: ConfigMap}"),
		nil,
	} {
		request := new(validatordv1.ValidateJobRequest)
		cases.Set(request, "job", &validatordv1.Manifest{Text: string(text)})
		_, err = small.ValidateJob(t.Context(), request)
		kindtest.ExpectRefusal(t, err, "job", false)
	}
}

func TestCancellationStopsWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := kindtest.Validator.ValidateManifests(
		ctx,
		&validatordv1.ValidateManifestsRequest{Manifests: cases.Base("NodePool")},
	); !errors.Is(
		err,
		context.Canceled,
	) {
		t.Error(err)
	}
}

func TestATypedRequestIsNotChanged(t *testing.T) {
	for _, kind := range []string{"MPIJob", "SparkApplication", "ScheduledSparkApplication"} {
		job, _ := cases.Typed(kind, cases.Base(kind))
		before, request := proto.Clone(job), new(validatordv1.ValidateJobRequest)
		cases.Set(request, "job", job)
		if response, err := kindtest.Validator.ValidateJob(
			t.Context(),
			request,
		); err != nil || !response.GetValid() ||
			!proto.Equal(job, before) {
			t.Errorf("%s: %v, %v, and now %v", kind, response, err, job)
		}
	}
}
