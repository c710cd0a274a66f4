package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/validatord/validatord/validators/internal/kind"
)

// addField gives an object one of the fields that its schema has. This reaches those that no manifest uses.
func addField(random *rand.Rand, k *kind.Kind, s spot, others []spot) string {
	message := messageAt(k, s.path)
	fields, _ := s.value.(object)
	if message == nil || message.Fields().Len() == 0 || s.path == ".metadata" {
		return change(random, s, others)
	}
	field := message.Fields().Get(random.IntN(message.Fields().Len()))
	fields[field.JSONName()] = invent(random, field, others)
	return fmt.Sprintf("%s.%s = %.300s", s.path, field.JSONName(), encode(fields[field.JSONName()]))
}

// messageAt returns the type of the object at a path, or nil.
func messageAt(k *kind.Kind, path string) protoreflect.MessageDescriptor {
	message := k.New().ProtoReflect().Descriptor()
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

// isFreeForm reports whether a violation's field lies under one in which the CRD takes anything.
func isFreeForm(k *kind.Kind, path string) bool {
	message := k.New().ProtoReflect().Descriptor()
	for step := range strings.SplitSeq(path, ".") {
		name, _, _ := strings.Cut(step, "[")
		if message == nil || message.Fields().ByJSONName(name) == nil {
			return false
		}
		field := message.Fields().ByJSONName(name)
		if factsOfProto(field)["free form"] != "" {
			return true
		}
		message = cmp.Or(field.MapValue(), field).Message()
	}
	return false
}

func invent(random *rand.Rand, field protoreflect.FieldDescriptor, others []spot) any {
	known := borrow(random, others, func(s spot) bool { return s.name == field.JSONName() })
	switch {
	case known != nil && random.IntN(4) > 0:
		return known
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
