package server_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
)

type violations = []*validatordv1.Violation

type reply interface {
	proto.Message
	GetViolations() violations
}

// call is ValidateJob or ValidateProvisioning, whichever a case is for.
type call struct {
	method, path string
	oneof        protoreflect.Name
	request      proto.Message
	reply        reply
}

func callFor(kind string) call {
	if cases.KindNamed(kind).IsJob {
		return call{
			"ValidateJob", "/v1/jobs:validate", "job",
			new(validatordv1.ValidateJobRequest), new(validatordv1.ValidateJobResponse),
		}
	}
	return call{
		"ValidateProvisioning", "/v1/provisioning:validate", "provisioning",
		new(validatordv1.ValidateProvisioningRequest), new(validatordv1.ValidateProvisioningResponse),
	}
}

func (r running) overGRPC(t *testing.T, c cases.Manifest, convert func([]byte) proto.Message) violations {
	t.Helper()
	call := callFor(c.Kind())
	cases.Set(call.request, call.oneof, convert(c.Object))
	if c.OldObject != nil {
		cases.Set(call.request, "previous", convert(c.OldObject))
	}
	method := "/validatord.v1.ValidatorService/" + call.method
	if err := r.conn.Invoke(t.Context(), method, call.request, call.reply); err != nil {
		t.Fatal(err)
	}
	return call.reply.GetViolations()
}

// fieldOf returns the name of the typed field that takes a kind.
func (c call) fieldOf(kind string) protoreflect.Name {
	request := c.request.ProtoReflect().New()
	cases.Set(request.Interface(), c.oneof, cases.KindNamed(kind).New())
	return request.WhichOneof(request.Descriptor().Oneofs().ByName(c.oneof)).Name()
}

func (r running) overREST(t *testing.T, c cases.Manifest) violations {
	t.Helper()
	call := callFor(c.Kind())
	body := fmt.Sprintf("{%q: %s", call.fieldOf(c.Kind()), c.Object)
	if c.OldObject != nil {
		body += fmt.Sprintf(`, "previous_%s": %s`, call.fieldOf(c.Kind()), c.OldObject)
	}
	if err := protojson.Unmarshal(r.post(t, call.path, []byte(body+"}")), call.reply); err != nil {
		t.Fatal(err)
	}
	return call.reply.GetViolations()
}

func TestManifestsGetOneVerdictOverEveryTransport(t *testing.T) {
	r, typed := start(t), 0
	for _, c := range cases.Manifests() {
		t.Run(c.ID, func(t *testing.T) {
			want := r.overGRPC(t, c, func(text []byte) proto.Message {
				return &validatordv1.Manifest{Text: string(cases.YAML(text))}
			})
			checkRecord(t, c, want)
			same(t, "typed REST", r.overREST(t, c), want)
			if c.OldObject == nil {
				file := new(validatordv1.ValidateManifestsResponse)
				if err := protojson.Unmarshal(r.post(t, "/v1/manifests:validate", c.Object), file); err != nil {
					t.Fatal(err)
				}
				same(t, "a file over REST", file.GetDocuments()[0].GetViolations(), want)
			}
			// Protobuf has no unknown field, no wrong type, and no map that is present and empty.
			_, fits := cases.Typed(c.Kind(), c.Object)
			if fits && !bytes.Contains(c.Object, []byte(`"nodeSelector":{}`)) {
				typed++
				same(t, "typed gRPC", r.overGRPC(t, c, func(text []byte) proto.Message {
					message, _ := cases.Typed(c.Kind(), text)
					return message
				}), want)
			}
		})
	}
	if typed < len(cases.Manifests())*9/10 {
		t.Errorf("only %d cases went over typed gRPC", typed)
	}
}

func same(t *testing.T, transport string, got, want violations) {
	t.Helper()
	for _, v := range slices.Concat(got, want) {
		v.Line, v.Column, v.Fix = nil, nil, nil
	}
	if !slices.EqualFunc(got, want, func(a, b *validatordv1.Violation) bool { return proto.Equal(a, b) }) {
		t.Errorf("%s differs from text over gRPC\n got: %v\nwant: %v", transport, got, want)
	}
}

var brackets = strings.NewReplacer("[", ".", "]", "")

func checkRecord(t *testing.T, c cases.Manifest, found violations) {
	t.Helper()
	has := func(test func(*validatordv1.Violation) bool) bool { return slices.ContainsFunc(found, test) }
	under := func(v *validatordv1.Violation, field string) bool {
		return strings.HasPrefix(brackets.Replace(v.GetField()), field)
	}
	first := ""
	for _, stage := range slices.Backward(c.Observed) {
		if has(func(v *validatordv1.Violation) bool { return v.GetStage().String() == stage }) {
			first = stage
		}
	}
	hasError := has(func(v *validatordv1.Violation) bool { return v.Stage != nil })
	switch {
	case first != c.RefusedAt:
		t.Errorf("refused at %q, and upstream at %q: %v", first, c.RefusedAt, found)
	case c.Warn != "" && (hasError || !has(func(v *validatordv1.Violation) bool { return under(v, c.Warn) })):
		t.Errorf("want only a warning under %s: %v", c.Warn, found)
	case c.Later != "" && !has(func(v *validatordv1.Violation) bool { return v.Stage != nil && under(v, c.Later) }):
		t.Errorf("want an error under %s: %v", c.Later, found)
	case c.Base && hasError,
		c.Quiet && has(func(v *validatordv1.Violation) bool { return v.GetField() != "apiVersion" }):
		t.Errorf("want nothing: %v", found)
	}
}

func TestRecordedCalls(t *testing.T) {
	r := start(t)
	for _, c := range cases.Calls() {
		text := r.post(t, c.Path, c.Body())
		var got, want any
		if json.Unmarshal(text, &got) != nil || json.Unmarshal(c.Expect, &want) != nil || !holds(got, want) ||
			c.Warn != "" && !bytes.Contains(text, []byte("SEVERITY_WARNING")) {
			t.Errorf("%s: got %s, want %s", c.ID, text, c.Expect)
		}
	}
}

// holds reports whether decoded JSON has all that is wanted.
func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range want {
			if !holds(fields[name], value) || name == "labels" && !reflect.DeepEqual(fields[name], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := got.([]any)
		return !slices.ContainsFunc(want, func(wanted any) bool {
			return !slices.ContainsFunc(items, func(item any) bool { return holds(item, wanted) })
		})
	}
	return got == want
}
