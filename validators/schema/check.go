package schema

import (
	"math"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/validatord/validatord/validators/report"
)

type checker struct {
	Binding
	decodedAt report.Stage
}

// Check applies what the CRD says of each field, and what the operator needs to decode it.
func Check(at report.Field, message proto.Message, binding Binding, options Options) {
	c := checker{Binding: binding, decodedAt: options.DecodedAt}
	reflected := message.ProtoReflect()
	c.message(at, reflected, planFor(reflected.Descriptor()), !options.BuiltIn)
	for _, o := range binding.overflows {
		o.at.In(c.decodedAt).Refuse(decodeRule, "", "%q does not fit the operator's 32 bits; the most is %d", o.text, math.MaxInt32)
	}
}

// message walks one message. inCRD is false where only decoding can refuse a value.
func (c *checker) message(at report.Field, message protoreflect.Message, p *plan, inCRD bool) {
	if inCRD && p.ownRules != nil {
		applyAnnotations(at, message, p)
	}
	for _, f := range p.walked {
		if message.Has(f.descriptor) {
			c.field(at.Child(f.name), message.Get(f.descriptor), f, inCRD && !f.extra.GetFreeForm())
		} else if f.extra.GetRequired() && inCRD && c.fromText && !at.Child(f.name).GivenEmpty() {
			refuseMissing(at.Child(f.name), f)
		}
	}
}

func (c *checker) field(at report.Field, value protoreflect.Value, f *field, inCRD bool) {
	switch {
	case f.isList:
		list := value.List()
		for i := range list.Len() {
			c.value(at.Index(i), list.Get(i), f, inCRD)
		}
		if inCRD && list.Len() > 1 && len(f.extra.GetListKeys()) > 0 {
			checkListKeys(at, list, f)
		}
	case f.isMap:
		value.Map().Range(func(key protoreflect.MapKey, entry protoreflect.Value) bool {
			c.value(at.Key(key.String()), entry, f, inCRD)
			return true
		})
	default:
		c.value(at, value, f, inCRD)
	}
}

func (c *checker) value(at report.Field, value protoreflect.Value, f *field, inCRD bool) {
	if f.plan != nil {
		c.message(at, value.Message(), f.plan(), inCRD)
	} else if f.kind == protoreflect.StringKind {
		c.format(at, value.String(), f, inCRD)
	}
}

func checkListKeys(at report.Field, list protoreflect.List, f *field) {
	names := f.extra.GetListKeys()
	first := map[[2]string]int{}
	for i := range list.Len() {
		item := list.Get(i).Message()
		var key [2]string
		complete := true
		for k, name := range names {
			descriptor := f.plan().byName[name].descriptor
			key[k] = item.Get(descriptor).String()
			complete = complete && (item.Has(descriptor) || descriptor.HasDefault())
		}
		if earlier, seen := first[key]; !seen && complete {
			first[key] = i
		} else if complete && at.Index(earlier).Child(names[0]).Intact() {
			at.Index(i).Child(names[0]).Refuse(duplicateRule, "", "item %d has the same %s, %q; remove or change one of them",
				earlier, strings.Join(names, " and "), strings.Join(key[:len(names)], "/"))
		}
	}
}

func refuseMissing(at report.Field, f *field) {
	at.Refuse(requiredRule, "", "%s is required; add it", f.name)
}
