package validators_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
)

// sample is a valid object, as a message.
type sample struct {
	kind    validators.Kind
	message proto.Message
}

// samples returns each kind's base manifest, and the manifests that use all of its fields.
func samples(tb testing.TB) []sample {
	tb.Helper()
	var all []sample
	for _, kind := range validators.Kinds() {
		for _, text := range append(cases.OfKinds("full/*.yaml"), cases.YAML(cases.Base(kind.Name))) {
			if !bytes.Contains(append([]byte("\n"), text...), []byte("\nkind: "+kind.Name+"\n")) {
				continue
			}
			if message, ok := cases.Typed(kind.Name, text); ok {
				all = append(all, sample{kind, message})
			}
		}
	}
	if len(all) < len(validators.Kinds()) {
		tb.Fatalf("there are only %d samples", len(all))
	}
	return all
}

// inflated returns the object with more entries in each of its lists and maps. The added ones are not inflated
// themselves, so its size is linear in their number, and any rule that compares two lists is not.
func (s sample) inflated(more int, distinct bool) sample {
	message := proto.Clone(s.message)
	inflate(message.ProtoReflect(), more, distinct)
	return sample{s.kind, message}
}

func inflate(message protoreflect.Message, more int, distinct bool) {
	for field, value := range message.Range {
		switch {
		case field.IsMap():
			inflateMap(value.Map(), more, distinct)
		case field.IsList():
			inflateList(value.List(), more, distinct)
		case field.Message() != nil:
			inflate(value.Message(), more, distinct)
		}
	}
}

func inflateList(list protoreflect.List, more int, distinct bool) {
	given := list.Len()
	for i := range more {
		list.Append(renamed(list.Get(i%given), i, distinct))
	}
	for i := range given {
		if item, isMessage := list.Get(i).Interface().(protoreflect.Message); isMessage {
			inflate(item, more, distinct)
		}
	}
}

func inflateMap(entries protoreflect.Map, more int, distinct bool) {
	var keys []string
	for key := range entries.Range {
		keys = append(keys, key.String())
	}
	slices.Sort(keys)
	keyOf := func(name string) protoreflect.MapKey { return protoreflect.ValueOfString(name).MapKey() }
	for i := range more {
		key := keys[i%len(keys)]
		entries.Set(keyOf(fmt.Sprint(key, i)), renamed(entries.Get(keyOf(key)), i, false))
	}
	for _, key := range keys {
		if entry, isMessage := entries.Get(keyOf(key)).Interface().(protoreflect.Message); isMessage {
			inflate(entry, more, distinct)
		}
	}
}

// renamed returns a copy of a value. A distinct one has the number added to whatever names it.
func renamed(value protoreflect.Value, number int, distinct bool) protoreflect.Value {
	switch original := value.Interface().(type) {
	case string:
		if distinct {
			return protoreflect.ValueOfString(fmt.Sprint(original, number))
		}
	case protoreflect.Message:
		copied := proto.Clone(original.Interface()).ProtoReflect()
		for field, value := range original.Range {
			switch field.JSONName() {
			case "name", "groupName", "key", "mountPath", "path", "topologyKey", "deviceName":
				copied.Set(field, renamed(value, number, distinct))
			}
		}
		return protoreflect.ValueOfMessage(copied)
	}
	return value
}

// item returns a request that checks the object as an update of itself.
func (s sample) item() *validatordv1.Item {
	var request proto.Message = new(validatordv1.ValidateProvisioningRequest)
	oneof := protoreflect.Name("provisioning")
	if s.kind.IsJob {
		request, oneof = new(validatordv1.ValidateJobRequest), "job"
	}
	cases.Set(request, oneof, s.message)
	cases.Set(request, "previous", s.message)
	item := new(validatordv1.Item)
	cases.Set(item, "request", request)
	return item
}
