package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/validatord/validatord/validators"
)

// addField gives an object one of the fields that its schema has. This reaches those that no manifest uses.
func addField(random *rand.Rand, kind string, s spot, others []spot) string {
	message := messageAt(kind, s.path)
	fields, _ := s.value.(object)
	if message == nil || s.path == ".metadata" {
		return change(random, s, others)
	}
	field := message.Fields().Get(random.IntN(message.Fields().Len()))
	fields[field.JSONName()] = invent(random, field, others)
	return fmt.Sprintf("%s.%s = %.300s", s.path, field.JSONName(), encode(fields[field.JSONName()]))
}

// messageAt returns the type of the object at a path, or nil.
func messageAt(kind, path string) protoreflect.MessageDescriptor {
	kinds := validators.Kinds()
	message := kinds[slices.IndexFunc(kinds, func(k validators.Kind) bool { return k.Name == kind })].New().ProtoReflect().Descriptor()
	for steps := strings.Split(path, ".")[1:]; len(steps) > 0 && message != nil; steps = steps[1:] {
		name, _, _ := strings.Cut(steps[0], "[")
		switch field := message.Fields().ByJSONName(name); {
		case field == nil, field.IsMap() && len(steps) == 1:
			return nil
		case field.IsMap():
			message, steps = field.MapValue().Message(), steps[1:]
		default:
			message = field.Message()
		}
	}
	return message
}

func invent(random *rand.Rand, field protoreflect.FieldDescriptor, others []spot) any {
	if known := borrow(random, others, func(s spot) bool { return s.name == field.JSONName() }); known != nil && random.IntN(4) > 0 {
		return known
	}
	switch {
	case field.IsMap():
		return object{texts[random.IntN(len(texts))]: inventOne(random, field.MapValue(), others)}
	case field.IsList():
		return []any{inventOne(random, field, others)}
	}
	return inventOne(random, field, others)
}

func inventOne(random *rand.Rand, field protoreflect.FieldDescriptor, others []spot) any {
	switch message := field.Message(); {
	case field.Kind() == protoreflect.BoolKind:
		return random.IntN(3) > 0
	case field.Kind() == protoreflect.StringKind && random.IntN(2) == 0:
		return "a"
	case field.Kind() == protoreflect.StringKind:
		return texts[random.IntN(len(texts))]
	case message == nil || message.Name() == "IntOrString":
		return numbers[random.IntN(len(numbers))]
	case message.Name() == "Struct":
		return object{}
	}
	fields, inner := object{}, field.Message().Fields()
	for i := range inner.Len() {
		if factsOfProto(inner.Get(i))["required"] != "" || random.IntN(inner.Len()) < 2 {
			fields[inner.Get(i).JSONName()] = invent(random, inner.Get(i), others)
		}
	}
	return fields
}
