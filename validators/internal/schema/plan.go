package schema

import (
	"reflect"
	"strconv"
	"strings"
	"sync"

	"buf.build/gen/go/bufbuild/protovalidate/protocolbuffers/go/buf/validate"
	"buf.build/go/protovalidate"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	schemav1 "github.com/validatord/validatord/gen/validatord/schema/v1"
	"github.com/validatord/validatord/validators/internal/kubeversion"
)

// plan is what binding and checking need of one message type, worked out once from its descriptor.
// Values are then reached through the generated struct, which is several times faster than protoreflect.
type plan struct {
	goType reflect.Type
	shape  shape
	names  []string
	byName map[string]*field
	// walked are the fields that Check has work at or under, and annotated those with a rule for protovalidate.
	walked, annotated []*field
	// partial are the fields of the message that the kind lacks, in some releases of Kubernetes or in all.
	partial []*field
	// ownRules has protovalidate check this message and none inside it.
	ownRules []protovalidate.ValidationOption
}

// shape marks the few messages that text does not spell as the others.
type shape uint8

const (
	plainShape shape = iota
	intOrStringShape
	structShape
	objectMetaShape
)

var shapes = map[protoreflect.FullName]shape{
	"validatord.kube.v1.IntOrString": intOrStringShape,
	"google.protobuf.Struct":         structShape,
	"validatord.kube.v1.ObjectMeta":  objectMetaShape,
}

type field struct {
	name       string
	descriptor protoreflect.FieldDescriptor
	// index is the field's place in the generated struct.
	index int
	// kind is that of the field's items or map values, or else its own.
	kind          protoreflect.Kind
	isList, isMap bool
	extra         *schemav1.Field
	format        schemav1.Format
	// required is protovalidate's, and annotated says that it has a rule beyond that.
	required, annotated bool
	// requiredInText marks a list or a map that may be empty, which only text can tell from absent.
	requiredInText bool
	// needsItems marks a list that may be absent, but not empty.
	needsItems bool
	// writtenAsNull marks an optional field that Kubernetes' Go types write as null when it is absent.
	writtenAsNull bool
	// releases are those of Kubernetes in which the kind has the field. For a CRD they are all or none.
	releases kubeversion.Set
	// plan is nil unless the values are messages. It is lazy, since one object uses few of the pod types.
	plan func() *plan
}

// mayBeMissed reports whether it can be a mistake to leave the field out, or empty.
func (f *field) mayBeMissed() bool {
	return f.required || f.requiredInText || f.needsItems || f.writtenAsNull
}

// isWrittenAsNull names the optional fields of pods, Jobs and claims whose Go tags lack omitempty, with no default.
func isWrittenAsNull(name protoreflect.FullName) bool {
	switch name {
	case "validatord.kube.v1.TypedLocalObjectReference.api_group", "validatord.kube.v1.TypedObjectReference.api_group",
		"validatord.kube.v1.ProjectedVolumeSource.sources":
		return true
	}
	return false
}

func messageOf(structure reflect.Value) proto.Message {
	message, _ := reflect.TypeAssert[proto.Message](structure.Addr())
	return message
}

func (s *Schema) newPlan(goType reflect.Type) *plan {
	message := messageOf(reflect.New(goType).Elem()).ProtoReflect().Descriptor()
	p := &plan{goType: goType, shape: shapes[message.FullName()], byName: map[string]*field{}}
	if p.shape == intOrStringShape || p.shape == structShape {
		return p
	}
	own := make(onlyFields, message.Fields().Len())
	for goField := range goType.Fields() {
		// The tag is "WIRE,NUMBER,…".
		tag := strings.Split(goField.Tag.Get("protobuf"), ",")
		if len(tag) < 2 {
			continue
		}
		number, _ := strconv.Atoi(tag[1])
		f := s.newField(message.Fields().ByNumber(protoreflect.FieldNumber(number)), goField)
		if f.releases != kubeversion.All {
			p.partial = append(p.partial, f)
		}
		if f.releases == 0 {
			continue
		}
		p.names, p.byName[f.name] = append(p.names, f.name), f
		if f.extra.GetUnchecked() {
			continue
		}
		if f.plan != nil || f.mayBeMissed() || f.format != schemav1.Format_FORMAT_UNSPECIFIED {
			p.walked = append(p.walked, f)
		}
		if f.annotated {
			p.annotated, own[f.descriptor.Index()] = append(p.annotated, f), f.descriptor
		}
	}
	p.ownRules = []protovalidate.ValidationOption{protovalidate.WithFilter(&own)}
	return p
}

func (s *Schema) newField(descriptor protoreflect.FieldDescriptor, goField reflect.StructField) *field {
	f := &field{
		name: descriptor.JSONName(), descriptor: descriptor, index: goField.Index[0], kind: descriptor.Kind(),
		isList: descriptor.IsList(), isMap: descriptor.IsMap(),
	}
	if f.isMap {
		f.kind = descriptor.MapValue().Kind()
	}
	f.extra, _ = proto.GetExtension(descriptor.Options(), schemav1.E_Field).(*schemav1.Field)
	f.format, f.requiredInText = f.extra.GetFormat(), f.extra.GetRequired()
	rules, _ := proto.GetExtension(descriptor.Options(), validate.E_Field).(*validate.FieldRules)
	f.required, f.annotated = rules.GetRequired(), rules.HasType()
	f.needsItems = rules.GetRepeated().GetMinItems() > 0
	f.writtenAsNull = isWrittenAsNull(descriptor.FullName())
	s.adjust(f)
	if pointer := goField.Type; f.kind == protoreflect.MessageKind {
		if f.isList || f.isMap {
			pointer = pointer.Elem()
		}
		f.plan = sync.OnceValue(func() *plan { return s.planFor(pointer.Elem()) })
	}
	return f
}

// onlyFields is a protovalidate filter. It holds each field that it lets through at that field's index.
type onlyFields []protoreflect.Descriptor

func (fields *onlyFields) ShouldValidate(_ protoreflect.Message, descriptor protoreflect.Descriptor) bool {
	i := descriptor.Index()
	return i < len(*fields) && (*fields)[i] == descriptor
}
