package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"sigs.k8s.io/yaml"

	schemav1 "github.com/validatord/validatord/gen/validatord/schema/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kind"
)

type crd struct {
	Spec struct {
		Group    string
		Names    struct{ Kind string }
		Versions []struct {
			Name   string
			Schema struct{ OpenAPIV3Schema *openAPI }
		}
	}
}

// openAPI is a CRD's schema for one value.
type openAPI struct {
	Type, Format, Pattern string
	Nullable              bool
	Default               json.RawMessage
	Enum, Required        []string
	Properties            map[string]*openAPI
	Items                 *openAPI
	AdditionalProperties  *openAPI

	Minimum, Maximum, MinLength, MaxLength, MinItems, MaxItems, MinProperties, MaxProperties *int64

	IntOrString bool                    `json:"x-kubernetes-int-or-string"`
	FreeForm    bool                    `json:"x-kubernetes-preserve-unknown-fields"`
	ListType    string                  `json:"x-kubernetes-list-type"`
	ListKeys    []string                `json:"x-kubernetes-list-map-keys"`
	Validations []struct{ Rule string } `json:"x-kubernetes-validations"`
}

// knownCEL returns a line for each CEL rule that validatord's Go rules stand for: its field and a hash of its text.
func knownCEL(chosen []*kind.Kind) []string {
	lines := strings.Split(string(slices.Concat(cases.OfKinds("cel.txt")...)), "\n")
	return slices.DeleteFunc(lines, func(line string) bool {
		path, _, _ := strings.Cut(line, " ")
		name, _, _ := strings.Cut(path, ".")
		return kindNamed(name, chosen) == nil
	})
}

type comparison struct {
	differences []string
	cel         []string
	// version says how the current kind differs from the messages that it shares.
	version *schemav1.Version
	fields  int
}

// compareCRDs lists where the protos and the CRDs in a folder differ.
func compareCRDs(folder string, chosen []*kind.Kind) (differences []string, fields int, err error) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.yaml"))
	schemas := map[string]*openAPI{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, 0, err
		}
		var definition crd
		if err := yaml.Unmarshal(text, &definition); err != nil {
			return nil, 0, fmt.Errorf("%s: %w", path, err)
		}
		for _, version := range definition.Spec.Versions {
			apiVersion := definition.Spec.Group + "/" + version.Name
			schemas[apiVersion+" "+definition.Spec.Names.Kind] = version.Schema.OpenAPIV3Schema
		}
	}
	var c comparison
	for _, k := range chosen {
		if !k.BuiltIn {
			c.kind(k, schemas[k.APIVersion()+" "+k.Name])
		}
	}
	c.compareCEL(chosen)
	return c.differences, c.fields, nil
}

func (c *comparison) kind(k *kind.Kind, schema *openAPI) {
	if schema == nil {
		c.differ(k.Name, "no CRD serves %s", k.APIVersion())
		return
	}
	// The API server checks metadata itself, and we leave status alone.
	schema.Properties["metadata"] = nil
	delete(schema.Properties, "status")
	c.version = versionOf(k)
	c.noteCEL(k.Name, schema)
	c.message(k.Name, schema, k.New().ProtoReflect().Descriptor())
}

func versionOf(k *kind.Kind) *schemav1.Version {
	options := k.New().ProtoReflect().Descriptor().Options()
	source, _ := proto.GetExtension(options, schemav1.E_Source).(*schemav1.Source)
	for _, version := range source.GetVersions() {
		if version.GetName() == k.Version {
			return version
		}
	}
	return nil
}

// listed reports whether one of a version's lists names a field.
func listed(list []string, field protoreflect.FieldDescriptor) bool {
	return slices.Contains(list, string(field.Parent().Name())+"."+field.JSONName())
}

func (c *comparison) differ(path, format string, args ...any) {
	c.differences = append(c.differences, path+": "+fmt.Sprintf(format, args...))
}

func (c *comparison) message(path string, schema *openAPI, message protoreflect.MessageDescriptor) {
	for i := range message.Fields().Len() {
		name := message.Fields().Get(i).JSONName()
		_, inCRD := schema.Properties[name]
		switch lacking := listed(c.version.GetLacks(), message.Fields().Get(i)); {
		case inCRD && lacking:
			c.differ(path+"."+name, "in the CRD, and declared lacking in the proto")
		case !inCRD && !lacking && path+"."+name != string(message.Name())+".status":
			c.differ(path+"."+name, "only in the proto")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		switch field, property := message.Fields().ByJSONName(name), schema.Properties[name]; {
		case field == nil:
			c.differ(path+"."+name, "only in the CRD")
		case property != nil:
			c.field(path+"."+name, property, slices.Contains(schema.Required, name), field)
		}
	}
}

func (c *comparison) field(path string, schema *openAPI, required bool, field protoreflect.FieldDescriptor) {
	c.fields++
	theirs, ours := factsOfCRD(schema), factsOfProto(field)
	// A default is filled in before the field is found missing.
	theirs.set("required", required && schema.Default == nil)
	ours.set("required", listed(c.version.GetRequires(), field))
	if listed(c.version.GetWaives(), field) {
		delete(ours, "required")
	}
	both := maps.Clone(theirs)
	maps.Copy(both, ours)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if theirs[name] != ours[name] {
			c.differ(path, "%s is %s in the CRD, and %s in the proto",
				name, cmp.Or(theirs[name], "not set"), cmp.Or(ours[name], "not set"))
		}
	}
	c.noteCEL(path, schema)
	if element := cmp.Or(schema.Items, schema.AdditionalProperties); element != nil {
		schema, path = element, path+"[]"
		c.noteCEL(path, schema)
	}
	if field.IsMap() {
		field = field.MapValue()
	}
	if field.Message() != nil && schema.Type == "object" && !schema.FreeForm {
		c.message(path, schema, field.Message())
	}
}

func (c *comparison) noteCEL(path string, schema *openAPI) {
	for _, validation := range schema.Validations {
		c.cel = append(c.cel, fmt.Sprintf("%s %.6x", path, sha256.Sum256([]byte(validation.Rule))))
	}
}

func (c *comparison) compareCEL(chosen []*kind.Kind) {
	known := knownCEL(chosen)
	for _, rule := range c.cel {
		if !slices.Contains(known, rule) {
			c.differ(rule, "a CEL rule is new or changed; write it in Go, then add this line to cel.txt")
		}
	}
	for _, rule := range known {
		if !slices.Contains(c.cel, rule) {
			c.differ(rule, "a CEL rule is gone or changed; mend its Go rule, then take this line out of cel.txt")
		}
	}
}
