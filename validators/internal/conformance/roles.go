package main

import (
	"cmp"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/schema"
)

// bind reads a sample as validatord does, and passes over its mistakes.
func bind(s sample) meta.Object {
	message := s.kind.New()
	limits := manifest.Limits{Bytes: len(s.text), Depth: 100}
	roots, _ := manifest.ParseJSON(manifest.Chunk{Text: string(s.text), Line: 1}, limits)
	scratch := report.New(report.Options{MaxViolations: 1})
	defer scratch.Finish(nil)
	schema.Bind(scratch.Root(), &roots[0], message, schema.Options{Schema: s.kind.Schema(s.kind.Version)})
	return message
}

// needsWebhook reports whether an operator's webhook would change a sample before the API server checks it.
func needsWebhook(s sample) bool {
	return s.kind.Mutate != nil && s.kind.Mutate(bind(s), s.stored != nil) != nil
}

// podsByRules returns the pods as validatord's own rules derive them, for a kind whose controller is not imitated.
func podsByRules(s sample) []object {
	scratch := report.New(report.Options{MaxViolations: 1})
	defer scratch.Finish(nil)
	facts := s.kind.Rules.Apply(kind.Input[meta.Object]{Root: scratch.Root(), Object: bind(s), Namespace: "default"})
	var pods []object
	for _, role := range facts.Roles {
		derived := role.Pod
		template := object{
			"metadata": object{
				"labels": derived.Labels, "annotations": derived.Annotations, "finalizers": derived.Finalizers,
			},
			"spec": plain(protoreflect.ValueOfMessage(derived.Spec.ProtoReflect())),
		}
		pods = append(pods, podOf(template, cmp.Or(derived.Name, "pod")))
	}
	return pods
}

// plain writes a value as Kubernetes does, which protojson would not for numbers and ports.
func plain(value protoreflect.Value) any {
	fields := object{}
	switch value := value.Interface().(type) {
	case protoreflect.Message:
		value.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
			fields[field.JSONName()] = plain(value)
			return true
		})
		if value.Descriptor().Name() == "IntOrString" {
			return cmp.Or(fields["name"], fields["number"])
		}
	case protoreflect.Map:
		value.Range(func(key protoreflect.MapKey, value protoreflect.Value) bool {
			fields[key.String()] = plain(value)
			return true
		})
	case protoreflect.List:
		items := make([]any, value.Len())
		for i := range items {
			items[i] = plain(value.Get(i))
		}
		return items
	default:
		return value
	}
	return fields
}
