package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	schemav1 "github.com/validatord/validatord/gen/validatord/schema/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/kindtest"
	"github.com/validatord/validatord/validators/internal/report"
)

func allManifests(t *testing.T) []sample {
	t.Helper()
	manifests, err := validManifests(checkedKinds())
	if err != nil {
		t.Fatal(err)
	}
	return manifests
}

func TestManifestsAreValid(t *testing.T) {
	for _, m := range allManifests(t) {
		if reply := kindtest.Check(t, m.text); !reply.GetValid() {
			t.Error(m.what, kindtest.Brief(reply.GetDocuments()[0].GetViolations()))
		}
	}
}

func usedFields(manifests []sample) map[protoreflect.FullName]bool {
	used := map[protoreflect.FullName]bool{}
	for _, m := range manifests {
		for _, s := range spotsOf("", decode(m.text), nil) {
			fields, _ := s.value.(object)
			message := messageAt(m.kind, s.path)
			for name := range fields {
				if message != nil && message.Fields().ByJSONName(name) != nil {
					used[message.Fields().ByJSONName(name).FullName()] = true
				}
			}
		}
	}
	return used
}

func TestManifestsUseEveryFieldOfEachSpec(t *testing.T) {
	used := usedFields(allManifests(t))
	var visit func(k *kind.Kind, holder protoreflect.FieldDescriptor)
	visit = func(k *kind.Kind, holder protoreflect.FieldDescriptor) {
		message := cmp.Or(holder.MapValue(), holder).Message()
		if message == nil || !mustBeCovered(k, message) {
			return
		}
		for i := range message.Fields().Len() {
			switch field := message.Fields().Get(i); {
			case used[field.FullName()]:
				visit(k, field)
			case canBeInValidManifest(k, field):
				t.Errorf("no manifest uses %s", field.FullName())
			}
		}
	}
	for _, k := range checkedKinds() {
		visit(k, k.New().ProtoReflect().Descriptor().Fields().ByName("spec"))
	}
}

// mustBeCovered leaves Kubernetes' own types to the built-in kinds, and metadata and status to random additions.
func mustBeCovered(k *kind.Kind, message protoreflect.MessageDescriptor) bool {
	switch message.Name() {
	case "Struct", "IntOrString", "TemplateMeta", "PersistentVolumeClaimStatus":
		return false
	}
	return k.BuiltIn || !strings.HasPrefix(string(message.FullName()), "validatord.kube.")
}

// canBeInValidManifest is false for what the oldest release lacks, and for what no new object may have.
func canBeInValidManifest(k *kind.Kind, field protoreflect.FieldDescriptor) bool {
	extra, _ := proto.GetExtension(field.Options(), schemav1.E_Field).(*schemav1.Field)
	isLacking := extra.GetSince() > 0 || listed(versionOf(k).GetLacks(), field)
	return !isLacking && field.JSONName() != "ephemeralContainers"
}

func TestChangesRepeatWithTheirSeed(t *testing.T) {
	first, again := withChanges(allManifests(t), 100, 7), withChanges(allManifests(t), 100, 7)
	isSame := func(a, b sample) bool { return bytes.Equal(a.text, b.text) }
	if len(first) < 100 || !slices.EqualFunc(first, again, isSame) {
		t.Error("the same seed made other changes")
	}
}

func TestOnlyTheSchemaIsCertainBesideAWebhook(t *testing.T) {
	admission := new(report.Admission)
	found := violations{
		{Rule: "schema.type", Field: "spec.driver.cores", Stage: admission},
		{Rule: "schema.type", Field: "spec.driver.template.spec", Stage: admission},
		{Rule: "spark.name", Field: "metadata.name", Stage: admission},
	}
	ours := admissionVerdict(kindNamed("SparkApplication", checkedKinds()), found)
	if len(ours.covering) != 3 || !slices.Equal(ours.certain, []*validatordv1.Violation{found[0]}) {
		t.Errorf("got %v", ours)
	}
}

func TestAChangedCRDIsReported(t *testing.T) {
	schema := new(openAPI)
	const changed = `{"properties": {
		"kind": {"type": "string"}, "apiVersion": {"type": "string", "maxLength": 9}, "extra": {"type": "string"}}}`
	if err := json.Unmarshal([]byte(changed), schema); err != nil {
		t.Fatal(err)
	}
	var c comparison
	c.message("K", schema, kindNamed("MPIJob", checkedKinds()).New().ProtoReflect().Descriptor())
	const want = "K.metadata: only in the proto|K.spec: only in the proto|" +
		"K.apiVersion: greatest length is 9 in the CRD, and not set in the proto|K.extra: only in the CRD"
	if got := strings.Join(c.differences, "|"); got != want {
		t.Error(got)
	}
}
