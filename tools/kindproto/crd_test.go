package main

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestACRDChangesTheFieldsAndKeepsWhatIsOurs(t *testing.T) {
	in := &file{path: "a.proto", protoPackage: "a"}
	p := &protos{messages: map[string]*message{}}
	kube := &file{protoPackage: kubePackage}
	for _, name := range embeddable {
		p.addMessage(kube, name, "")
	}
	root, spec := p.addMessage(in, "Task", "is ours."), p.addMessage(in, "Renamed", "is ours.")
	root.source = &source{crd: "tasks.example.test"}
	root.ensureField("spec", 4).element = spec.fullName()
	spec.ensureField("gone", 1).element = "bool"
	spec.ensureField("ttl", 7).options = []string{fieldOption + `form = "hours"`, rulesOption + "string.max_len = 1"}

	var versions []crdVersion
	if err := yaml.Unmarshal([]byte(`
- name: v1
  storage: true
  schema: {openAPIV3Schema: {properties: {apiVersion: {type: string}, kind: {type: string}, spec: {properties: {
    ttl: {type: string, pattern: h$},
    retryPolicies: {items: {required: [maxGCRuns], properties: {maxGCRuns: {type: integer, minimum: 1}}}}}}}}}
`), &versions); err != nil {
		t.Fatal(err)
	}
	if err := p.followCRD(root, versions); err != nil {
		t.Fatal(err)
	}
	printed := p.print(in)
	for _, want := range []string{
		`lacks: ["Renamed.gone"]`,
		"optional bool gone = 1;",
		`ttl = 7 [(buf.validate.field).string.pattern = "h$", (validatord.schema.v1.field).form = "hours"];`,
		"repeated RetryPolicy retry_policies = 2;",
		`int64 max_gc_runs = 1 [json_name = "maxGCRuns", (buf.validate.field).int64.gte = 1, ` +
			"(buf.validate.field).required = true];",
	} {
		if !strings.Contains(printed, want) {
			t.Errorf("%s is not in\n%s", want, printed)
		}
	}
}
