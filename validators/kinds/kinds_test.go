package kinds

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kind"
)

func TestEachKindIsDescribedInFull(t *testing.T) {
	seen := map[string]bool{}
	for _, k := range All {
		if k.Version == "" || k.Resource != strings.ToLower(k.Resource) || k.Resource == "" || k.DecodedAt == 0 {
			t.Errorf("%s lacks a version, a resource or a stage", k.Name)
		}
		if k.Purpose == kind.Context {
			continue
		}
		// Manifest.kind, and the typed fields over REST, name a kind with no group.
		if seen[k.Name] || string(k.New().ProtoReflect().Descriptor().Name()) != k.Name || k.Upstream == "" {
			t.Errorf("%s shares its name, differs from its message, or follows no upstream", k.Name)
		}
		seen[k.Name] = true
	}
}

func TestEachKindHasItsTypedFields(t *testing.T) {
	requests := map[kind.Purpose]proto.Message{
		kind.RunsPods:   new(validatordv1.ValidateJobRequest),
		kind.Provisions: new(validatordv1.ValidateProvisioningRequest),
	}
	for _, k := range All {
		if k.Purpose == kind.Context {
			continue
		}
		oneofs := requests[k.Purpose].ProtoReflect().Descriptor().Oneofs()
		for i := range oneofs.Len() {
			if !takes(oneofs.Get(i), k.New().ProtoReflect().Descriptor()) {
				t.Errorf("%s has no field for a %s", oneofs.Get(i).FullName(), k.Name)
			}
		}
	}
}

func takes(oneof protoreflect.OneofDescriptor, message protoreflect.MessageDescriptor) bool {
	for i := range oneof.Fields().Len() {
		if oneof.Fields().Get(i).Message() == message {
			return true
		}
	}
	return false
}
