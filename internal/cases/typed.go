package cases

import (
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/validatord/validatord/validators"
)

// KindNamed returns a kind that is checked.
func KindNamed(name string) validators.Kind {
	kinds := validators.Kinds()
	return kinds[slices.IndexFunc(kinds, func(kind validators.Kind) bool { return kind.Name == name })]
}

// Typed returns a manifest as a message, and whether protobuf has a place for each of its fields and values.
func Typed(kind string, text []byte) (proto.Message, bool) {
	message, err := KindNamed(kind).Parse(text)
	return message, err == nil
}

// Set puts a message in the field of a request's oneof that has its type.
func Set(request proto.Message, oneof protoreflect.Name, value proto.Message) {
	fields := request.ProtoReflect().Descriptor().Oneofs().ByName(oneof).Fields()
	for i := range fields.Len() {
		if fields.Get(i).Message() == value.ProtoReflect().Descriptor() {
			request.ProtoReflect().Set(fields.Get(i), protoreflect.ValueOfMessage(value.ProtoReflect()))
		}
	}
}
