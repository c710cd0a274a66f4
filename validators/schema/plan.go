package schema

import (
	"slices"
	"sync"

	"buf.build/gen/go/bufbuild/protovalidate/protocolbuffers/go/buf/validate"
	"buf.build/go/protovalidate"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	schemav1 "github.com/validatord/validatord/gen/validatord/schema/v1"
)

const (
	intOrStringName = "validatord.kube.v1.IntOrString"
	objectMetaName  = "validatord.kube.v1.ObjectMeta"
	structName      = "google.protobuf.Struct"
)

// plan is what binding and checking need of one message type, worked out once.
type plan struct {
	name   protoreflect.FullName
	names  []string
	byName map[string]*field
	// walked are the fields that Check has work at or under.
	walked []*field
	// ownRules has protovalidate check this message and none inside it. It is nil if there is no rule.
	ownRules []protovalidate.ValidationOption
}

type field struct {
	name       string
	descriptor protoreflect.FieldDescriptor
	// value describes the field's items or map values, or else the field itself.
	value         protoreflect.FieldDescriptor
	kind          protoreflect.Kind
	isList, isMap bool
	extra         *schemav1.Field
	// plan is nil unless the values are messages. It is lazy, since one object uses few of the pod types.
	plan func() *plan
}

// plans holds a *plan for each message name.
var plans sync.Map

func planFor(message protoreflect.MessageDescriptor) *plan {
	known, ok := plans.Load(message)
	if !ok {
		known, _ = plans.LoadOrStore(message, newPlan(message))
	}
	p, _ := known.(*plan)
	return p
}

func newPlan(message protoreflect.MessageDescriptor) *plan {
	p := &plan{name: message.FullName(), byName: map[string]*field{}}
	if p.name == intOrStringName || p.name == structName {
		return p
	}
	var ruled []protoreflect.Descriptor
	for i := range message.Fields().Len() {
		f := newField(message.Fields().Get(i))
		p.names, p.byName[f.name] = append(p.names, f.name), f
		if f.plan != nil || f.extra.GetRequired() || f.extra.GetFormat() != schemav1.Format_FORMAT_UNSPECIFIED {
			p.walked = append(p.walked, f)
		}
		if proto.HasExtension(f.descriptor.Options(), validate.E_Field) {
			ruled = append(ruled, f.descriptor)
		}
	}
	if len(ruled) > 0 {
		p.ownRules = []protovalidate.ValidationOption{protovalidate.WithFilter(onlyFields(ruled))}
	}
	return p
}

func newField(descriptor protoreflect.FieldDescriptor) *field {
	f := &field{
		name: descriptor.JSONName(), descriptor: descriptor, value: descriptor,
		isList: descriptor.IsList(), isMap: descriptor.IsMap(),
	}
	if f.isMap {
		f.value = descriptor.MapValue()
	}
	f.kind = f.value.Kind()
	f.extra, _ = proto.GetExtension(descriptor.Options(), schemav1.E_Field).(*schemav1.Field)
	if f.kind == protoreflect.MessageKind {
		f.plan = sync.OnceValue(func() *plan { return planFor(f.value.Message()) })
	}
	return f
}

// onlyFields is a protovalidate filter.
type onlyFields []protoreflect.Descriptor

func (fields onlyFields) ShouldValidate(_ protoreflect.Message, descriptor protoreflect.Descriptor) bool {
	return slices.Contains(fields, descriptor)
}
