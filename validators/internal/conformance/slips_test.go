package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
)

func TestManifestsAreValidAndUseEveryFieldOfEachSpec(t *testing.T) {
	manifests, err := validManifests()
	if err != nil {
		t.Fatal(err)
	}
	used := map[protoreflect.FullName]bool{}
	for _, m := range manifests {
		reply, err := validators.New(validators.Limits{}).ValidateManifests(t.Context(), &validatordv1.ValidateManifestsRequest{Manifests: m.text})
		if !reply.GetValid() {
			t.Fatal(m.what, reply, err)
		}
		for _, s := range spotsOf("", decode(m.text), nil) {
			fields, _ := s.value.(object)
			if message := messageAt(reply.GetDocuments()[0].GetKind(), s.path); message != nil {
				for name := range maps.Keys(fields) {
					if field := message.Fields().ByJSONName(name); field != nil {
						used[field.FullName()] = true
					}
				}
			}
		}
	}
	var visit func(protoreflect.FieldDescriptor)
	visit = func(holder protoreflect.FieldDescriptor) {
		if holder.IsMap() {
			holder = holder.MapValue()
		}
		message := holder.Message()
		if message == nil || strings.HasPrefix(string(message.FullName()), "validatord.kube.") || message.Name() == "Struct" {
			return
		}
		for i := range message.Fields().Len() {
			if field := message.Fields().Get(i); used[field.FullName()] {
				visit(field)
			} else {
				t.Errorf("no manifest uses %s", field.FullName())
			}
		}
	}
	for _, kind := range validators.Kinds() {
		visit(kind.New().ProtoReflect().Descriptor().Fields().ByName("spec"))
	}
}

func TestSlipsRepeatWithTheirSeed(t *testing.T) {
	first, _ := makeSlips(100, 7)
	again, _ := makeSlips(100, 7)
	if len(first) < 100 || !slices.EqualFunc(first, again, func(a, b slip) bool { return string(a.text) == string(b.text) }) {
		t.Error("the same seed made other slips")
	}
}

func TestAChangedCRDIsReported(t *testing.T) {
	schema := new(openAPI)
	const changed = `{"properties": {"kind": {"type": "string"}, "apiVersion": {"type": "string", "maxLength": 9}, "extra": {"type": "string"}}}`
	if err := json.Unmarshal([]byte(changed), schema); err != nil {
		t.Fatal(err)
	}
	var c comparison
	c.message("K", schema, validators.Kinds()[0].New().ProtoReflect().Descriptor())
	const want = "K.metadata: only in the proto|K.spec: only in the proto|" +
		"K.apiVersion: greatest length is 9 in the CRD, and not set in the proto|K.extra: only in the CRD"
	if got := strings.Join(c.differences, "|"); got != want {
		t.Error(got)
	}
}
