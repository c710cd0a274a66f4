package server_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/xeipuuv/gojsonschema"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/gen/validatord/v1/rpc"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
)

// apiDocument is /openapi.json, as a generator of clients reads it.
type apiDocument struct {
	Info       struct{ Title, Version string }
	Paths      map[string]map[string]apiOperation
	Components json.RawMessage
	schemas    map[string]apiSchema
}

type apiOperation struct {
	OperationID string
	Parameters  []struct{ Name string }
	RequestBody apiPayload
	Responses   map[string]apiPayload
}

type apiPayload struct {
	Content map[string]struct{ Schema apiSchema }
}

func (p apiPayload) jsonSchema() apiSchema { return p.Content["application/json"].Schema }

type apiSchema struct {
	Ref                         string `json:"$ref"`
	Type                        string
	OneOf                       []apiSchema
	Properties                  map[string]apiSchema
	Items, AdditionalProperties *apiSchema
}

func (r running) apiDocument(t *testing.T) *apiDocument {
	t.Helper()
	_, text := r.send(t.Context(), "/openapi.json", nil)
	d := new(apiDocument)
	var components struct{ Schemas map[string]apiSchema }
	if err := errors.Join(json.Unmarshal([]byte(text), d), json.Unmarshal(d.Components, &components)); err != nil {
		t.Fatal(err)
	}
	d.schemas = components.Schemas
	return d
}

// write turns a value of protobuf's JSON into what a schema asks for. It drops what the schema does not have.
func (d *apiDocument) write(s apiSchema, value any) any {
	if s.Ref != "" {
		return d.write(d.schemas[path.Base(s.Ref)], value)
	}
	switch value := value.(type) {
	case []any:
		for i := 0; s.Items != nil && i < len(value); i++ {
			value[i] = d.write(*s.Items, value[i])
		}
	case map[string]any:
		for name, member := range value {
			property, known := s.Properties[name]
			switch {
			case s.OneOf != nil:
				return member
			case known:
				value[name] = d.write(property, member)
			case s.AdditionalProperties != nil:
				value[name] = d.write(*s.AdditionalProperties, member)
			case s.Type != "":
				delete(value, name)
			}
		}
	case string:
		if s.Type == "integer" {
			return json.Number(value)
		}
	}
	return value
}

// checker returns a function that fails unless a text has the form of a named schema.
func (d *apiDocument) checker(t *testing.T, s apiSchema) func(text []byte) {
	t.Helper()
	whole := fmt.Sprintf(`{"allOf": [{"$ref": %q}], "components": %s}`, s.Ref, d.Components)
	schema, err := gojsonschema.NewSchema(gojsonschema.NewStringLoader(whole))
	if err != nil {
		t.Fatal(err)
	}
	return func(text []byte) {
		result, err := schema.Validate(gojsonschema.NewBytesLoader(text))
		if err != nil {
			t.Fatal(err)
		}
		for _, mistake := range result.Errors() {
			t.Errorf("%s: %s", s.Ref, mistake)
		}
	}
}

// request returns the query and the body that the document asks for.
func (d *apiDocument) request(t *testing.T, o apiOperation, message proto.Message) (url.Values, io.Reader) {
	t.Helper()
	var fields map[string]any
	if err := json.Unmarshal([]byte(protojson.Format(message)), &fields); err != nil {
		t.Fatal(err)
	}
	query := url.Values{}
	for _, parameter := range o.Parameters {
		values, isList := fields[parameter.Name].([]any)
		if !isList && fields[parameter.Name] != nil {
			values = []any{fields[parameter.Name]}
		}
		for _, value := range values {
			query.Add(parameter.Name, fmt.Sprint(value))
		}
	}
	if o.RequestBody.Content == nil {
		return query, nil
	}
	if _, isFile := o.RequestBody.Content["application/octet-stream"]; isFile {
		return query, base64.NewDecoder(base64.StdEncoding, strings.NewReader(fmt.Sprint(fields["manifests"])))
	}
	body, err := json.Marshal(d.write(o.RequestBody.jsonSchema(), fields))
	if err != nil {
		t.Fatal(err)
	}
	return query, bytes.NewReader(body)
}

// typedRequests returns a request for each manifest that is known to be valid, and for a broken one of each kind.
func typedRequests(t *testing.T) []proto.Message {
	t.Helper()
	manifests := cases.OfKinds("full/*.yaml")
	for _, kind := range validators.Kinds() {
		manifests = append(manifests, cases.Base(kind.Name), cases.Patched(kind.Name, "metadata: {name: A B}"))
	}
	var requests []proto.Message
	for _, text := range manifests {
		var head struct{ Kind string }
		_ = json.Unmarshal(cases.JSON(string(text)), &head)
		typed, fits := cases.Typed(head.Kind, text)
		// Protobuf cannot hold a list that is present and empty.
		if !fits || bytes.Contains(text, []byte("[]")) {
			continue
		}
		call := callFor(head.Kind)
		cases.Set(call.request, call.oneof, typed)
		requests = append(requests, call.request)
	}
	return requests
}

func TestAClientOfTheOpenAPIDocumentGetsTheVerdictsOfGRPC(t *testing.T) {
	r := start(t)
	d := r.apiDocument(t)
	if d.Info.Title != "validatord" || d.Info.Version != "v1" {
		t.Error(d.Info)
	}
	file := cases.Stream(spark(badMemory, "spec: {future: 1}"), cases.Base("MPIJob"), cases.Base("NodePool"))
	manifests := &validatordv1.ValidateManifestsRequest{
		Manifests: file, Disable: []string{"spark.memory", "mpi"}, Placement: true,
		UnknownFields: validatordv1.UnknownFields_UNKNOWN_FIELDS_WARN,
	}
	selector := map[string]string{"zone": "in(a, b)"}
	requests := append(typedRequests(t),
		&validatordv1.ValidateLabelsRequest{Labels: map[string]string{"a b": "c"}},
		&validatordv1.ValidateSelectorRequest{LabelSelector: selector},
		&validatordv1.MatchSelectorRequest{LabelSelector: selector, Nodes: []*validatordv1.LabeledNode{{Name: "a"}}},
		manifests,
		&validatordv1.ExplainPlacementRequest{Manifests: file},
		&validatordv1.ValidateBatchRequest{Items: []*validatordv1.Item{
			{Id: "file", Request: &validatordv1.Item_Manifests{Manifests: manifests}}, {Id: "empty"},
		}},
		&validatordv1.ListRulesRequest{Prefix: "quota"},
	)
	methods := rpc.File_validatord_v1_service_proto.Services().Get(0).Methods()
	for route, operations := range d.Paths {
		for _, o := range operations {
			method := methods.ByName(protoreflect.Name(strings.TrimPrefix(o.OperationID, "ValidatorService_")))
			checkReply, sent := d.checker(t, o.Responses["200"].jsonSchema()), 0
			for _, request := range requests {
				if request.ProtoReflect().Descriptor() != method.Input() {
					continue
				}
				query, body := d.request(t, o, request)
				code, reply := r.send(t.Context(), route+"?"+query.Encode(), body)
				if code != http.StatusOK {
					t.Fatalf("%s: %d %s", route, code, reply)
				}
				checkReply([]byte(reply))
				r.expectSameOverGRPC(t, method, request, reply)
				sent++
			}
			if sent == 0 {
				t.Errorf("no request was sent to %s", route)
			}
		}
	}
}

func (r running) expectSameOverGRPC(
	t *testing.T, method protoreflect.MethodDescriptor, request proto.Message, overREST string,
) {
	t.Helper()
	got, want := dynamicpb.NewMessage(method.Output()), dynamicpb.NewMessage(method.Output())
	err := r.conn.Invoke(t.Context(), "/validatord.v1.ValidatorService/"+string(method.Name()), request, want)
	if err := errors.Join(err, protojson.Unmarshal([]byte(overREST), got)); err != nil {
		t.Fatal(err)
	}
	if !proto.Equal(withoutPositions(got), withoutPositions(want)) {
		t.Errorf("%s\nREST: %v\ngRPC: %v", method.Name(), got, want)
	}
}

// withoutPositions drops what a typed object has only over REST, where it is text.
func withoutPositions(reply *dynamicpb.Message) proto.Message {
	field := reply.Descriptor().Fields().ByName("violations")
	for i := 0; field != nil && i < reply.Get(field).List().Len(); i++ {
		violation := reply.Get(field).List().Get(i).Message()
		for _, name := range []protoreflect.Name{"line", "column", "fix"} {
			violation.Clear(violation.Descriptor().Fields().ByName(name))
		}
	}
	return reply
}

func TestManifestsAsTheyAreWrittenFitTheOpenAPIDocument(t *testing.T) {
	d := start(t).apiDocument(t)
	checkers := map[string]func([]byte){}
	for _, text := range cases.OfKinds("full/*.yaml") {
		object := cases.JSON(string(text))
		var head struct{ Kind string }
		_ = json.Unmarshal(object, &head)
		call := callFor(head.Kind)
		if checkers[call.path] == nil {
			checkers[call.path] = d.checker(t, d.Paths[call.path]["post"].RequestBody.jsonSchema())
		}
		field := call.request.ProtoReflect().Descriptor().Fields().ByName(call.fieldOf(head.Kind))
		checkers[call.path](fmt.Appendf(nil, "{%q: %s}", field.JSONName(), object))
	}
}
