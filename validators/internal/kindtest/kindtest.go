// Package kindtest holds what the tests of kinds and rules share.
package kindtest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
)

// Validator has the default limits.
var Validator = validators.New(validators.Limits{})

// Check returns the verdict on a file of documents.
func Check(tb testing.TB, documents ...[]byte) *validatordv1.ValidateManifestsResponse {
	tb.Helper()
	request := &validatordv1.ValidateManifestsRequest{Manifests: cases.Stream(documents...)}
	response, err := Validator.ValidateManifests(tb.Context(), request)
	if err != nil {
		tb.Fatal(err)
	}
	return response
}

// Brief writes each violation as "STAGE rule field", then " → suggestion" if there is one.
func Brief(violations []*validatordv1.Violation) []string {
	var lines []string
	for _, v := range violations {
		stage := "warning"
		if v.Stage != nil {
			stage = strings.ToLower(strings.TrimPrefix(v.GetStage().String(), "STAGE_"))
		}
		line := strings.TrimSpace(stage + " " + v.GetRule() + " " + v.GetField())
		if v.Suggestion != nil {
			line += " → " + v.GetSuggestion()
		}
		if v.GetRule() != "karpenter.provisioner.retired" {
			lines = append(lines, strings.Replace(line, "spec.mpiReplicaSpecs[Worker].template.spec", "POD", 1))
		}
	}
	return lines
}

// Edit is a patch on a kind's valid manifest, with all that it must draw, between semicolons.
type Edit [2]string

// ExpectAll checks each edit of a kind.
func ExpectAll(t *testing.T, kind string, edits []Edit) {
	t.Helper()
	for _, edit := range edits {
		patch, want := edit[0], edit[1]
		Expect(t, patch, Check(t, cases.Patched(kind, patch)).GetDocuments()[0].GetViolations(), want)
	}
}

// Expect compares violations, as Brief writes them, with a list between semicolons.
func Expect(t *testing.T, name string, violations []*validatordv1.Violation, want string) {
	t.Helper()
	if got := strings.Join(Brief(violations), "; "); got != want {
		t.Errorf("%s\n got: %s\nwant: %s", name, got, want)
	}
}

// ExpectRefusal fails unless the error refuses a request at the field.
func ExpectRefusal(t *testing.T, err error, field string, overLimit bool) {
	t.Helper()
	bad, ok := errors.AsType[*validators.RequestError](err)
	if !ok || bad.Field != field || bad.OverLimit != overLimit {
		t.Errorf("got %#v, want a refusal of %q with OverLimit %t", err, field, overLimit)
	}
}

// HasRule reports whether a violation is of the rule.
func HasRule(violations []*validatordv1.Violation, id string) bool {
	return slices.ContainsFunc(violations, func(v *validatordv1.Violation) bool { return v.GetRule() == id })
}

// Repeat writes a format once for each number below count.
func Repeat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// Parse reads a request that is written as YAML.
func Parse[M proto.Message](tb testing.TB, text string, into M) M {
	tb.Helper()
	if err := protojson.Unmarshal(cases.JSON(text), into); err != nil {
		tb.Fatal(err)
	}
	return into
}

// Update returns what an update draws. Both versions are of the named kind.
func Update(tb testing.TB, kind string, stored, changed []byte) []*validatordv1.Violation {
	tb.Helper()
	fill := func(request proto.Message, oneof protoreflect.Name) {
		cases.Set(request, oneof, &validatordv1.Manifest{Text: string(changed)})
		cases.Set(request, "previous", &validatordv1.Manifest{Text: string(stored)})
	}
	var reply interface {
		GetViolations() []*validatordv1.Violation
	}
	var err error
	if cases.KindNamed(kind).IsJob {
		request := new(validatordv1.ValidateJobRequest)
		fill(request, "job")
		reply, err = Validator.ValidateJob(tb.Context(), request)
	} else {
		request := new(validatordv1.ValidateProvisioningRequest)
		fill(request, "provisioning")
		reply, err = Validator.ValidateProvisioning(tb.Context(), request)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return reply.GetViolations()
}
