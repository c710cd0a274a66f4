package validators_test

import (
	"errors"
	"io/fs"
	"strconv"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	sparkv1 "github.com/validatord/validatord/gen/validatord/spark/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

// sound fails unless a call gave a refusal, or a reply that can be sent and printed.
func sound(t *testing.T, reply proto.Message, err error) {
	t.Helper()
	if _, refused := errors.AsType[*validators.RequestError](err); err != nil && !refused {
		t.Fatal(err)
	}
	if _, err := proto.Marshal(reply); err != nil {
		t.Fatal(err)
	}
}

func soundViolations(t *testing.T, valid bool, violations []*validatordv1.Violation) {
	t.Helper()
	if valid != (len(violations) == 0 || violations[0].Stage == nil) {
		t.Fatalf("valid is %t, with %v", valid, violations)
	}
	for _, v := range violations {
		if strings.ContainsFunc(
			v.GetMessage()+v.GetField()+v.GetSuggestion(),
			func(r rune) bool { return !strconv.IsPrint(r) },
		) {
			t.Fatalf("%q is not plain text", v)
		}
	}
}

func FuzzManifests(f *testing.F) {
	const cluster = "{apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: a}}}\n---\n" +
		"{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {cpu: 1}}}"
	for _, kind := range validators.Kinds() {
		f.Add(cases.Base(kind.Name))
		f.Add(cases.Stream(cases.YAML(cases.Base(kind.Name)), []byte(cluster)))
	}
	paths, _ := fs.Glob(cases.Files(), "*/*")
	for _, path := range paths {
		text, _ := fs.ReadFile(cases.Files(), path)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		response, err := kindtest.Validator.ValidateManifests(
			t.Context(),
			&validatordv1.ValidateManifestsRequest{Manifests: text, Placement: true},
		)
		sound(t, response, err)
		for _, document := range response.GetDocuments() {
			soundViolations(t, document.GetValid(), document.GetViolations())
			for _, v := range document.GetViolations() {
				if v.GetLine() < 1 || v.GetColumn() < 1 {
					t.Fatalf("%v has no position", v)
				}
			}
		}
	})
}

func FuzzSparkProperty(f *testing.F) {
	for key, value := range map[string]string{
		"spark.driver.extraJavaOptions": `-Da="b \" c" '-Xmx1g'`,
		"spark.local.dir":               "/a,/b",
		"spark.ui.port":                 "7078",
		"spark.executorEnv.A":           "b",
		"spark.kubernetes.driver.volumes.persistentVolumeClaim.a.options.sizeLimit": "1",
		"spark.kubernetes.executor.secretKeyRef.A":                                  "a:b",
		"spark.executor.resource.gpu.amount":                                        "1",
		"spark.kubernetes.executor.podNamePrefix":                                   "a.b",
		"spark.dynamicAllocation.enabled":                                           "true",
	} {
		f.Add(key, value)
	}
	f.Fuzz(func(t *testing.T, key, value string) {
		object, _ := cases.Typed("SparkApplication", cases.Base("SparkApplication"))
		application, _ := object.(*sparkv1.SparkApplication)
		application.GetSpec().GetSparkConf()[strings.ToValidUTF8(key, "")] = strings.ToValidUTF8(value, "")
		response, err := kindtest.Validator.ValidateJob(t.Context(), &validatordv1.ValidateJobRequest{
			Job: &validatordv1.ValidateJobRequest_SparkApplication{SparkApplication: application},
		})
		sound(t, response, err)
		soundViolations(t, response.GetValid(), response.GetViolations())
	})
}

func FuzzLabelsAndSelectors(f *testing.F) {
	for _, seed := range []string{`"a=b, c=d"`, `{"a": "b"}`, "a: yes\nb: [c]", "!in(a, b)", "a in (b,c),!d,e>1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		for format := range validatordv1.LabelFormat(3) {
			response, err := kindtest.Validator.ValidateLabels(
				t.Context(),
				&validatordv1.ValidateLabelsRequest{Text: text, Format: format + 1},
			)
			sound(t, response, err)
			soundViolations(t, response.GetValid(), response.GetViolations())
		}
		for _, request := range []*validatordv1.ValidateSelectorRequest{
			{LabelSelector: map[string]string{text: text}},
			{Dialect: validatordv1.Dialect_DIALECT_KUBERNETES, Expression: text},
		} {
			response, err := kindtest.Validator.ValidateSelector(t.Context(), request)
			sound(t, response, err)
			soundViolations(t, response.GetValid(), response.GetViolations())
		}
	})
}

func FuzzTypedItem(f *testing.F) {
	for _, kind := range validators.Kinds() {
		object, _ := cases.Typed(kind.Name, cases.Base(kind.Name))
		job, provisioning := new(validatordv1.ValidateJobRequest), new(validatordv1.ValidateProvisioningRequest)
		for _, oneof := range []protoreflect.Name{"job", "previous"} {
			cases.Set(job, oneof, object)
		}
		for _, oneof := range []protoreflect.Name{"provisioning", "previous"} {
			cases.Set(provisioning, oneof, object)
		}
		for _, request := range []proto.Message{job, provisioning} {
			item := new(validatordv1.Item)
			cases.Set(item, "request", request)
			wire, _ := proto.Marshal(item)
			f.Add(wire)
		}
	}
	f.Fuzz(func(t *testing.T, wire []byte) {
		if item := new(validatordv1.Item); proto.Unmarshal(wire, item) == nil {
			response, err := kindtest.Validator.ValidateBatch(
				t.Context(),
				&validatordv1.ValidateBatchRequest{Items: []*validatordv1.Item{item}},
			)
			sound(t, response, err)
		}
	})
}
