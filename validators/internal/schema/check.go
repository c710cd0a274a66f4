package schema

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	schemav1 "github.com/validatord/validatord/gen/validatord/schema/v1"
	"github.com/validatord/validatord/validators/internal/report"
)

type checker struct {
	Binding
	Options
}

// Check applies what the CRD says of each field, and what the operator needs to decode it.
func Check(at report.Field, message proto.Message, binding Binding, options Options) {
	c := checker{Binding: binding, Options: options}
	if !options.Rewritten {
		for _, refuse := range binding.unlessRewritten {
			refuse()
		}
	}
	pointer := reflect.ValueOf(message)
	c.message(at, pointer, options.Schema.planFor(pointer.Type().Elem()), !options.Schema.builtIn)
	for _, o := range binding.overflows {
		o.at.In(c.DecodedAt).Refuse(decodeRule, "",
			"%q does not fit in 32 bits; the most is %d", o.text, math.MaxInt32)
	}
}

// message walks one message. inCRD is false where only decoding can refuse a value.
func (c *checker) message(at report.Field, pointer reflect.Value, p *plan, inCRD bool) {
	if pointer.IsNil() {
		pointer = reflect.New(p.goType)
	}
	structure := pointer.Elem()
	// Most messages have no annotated field set, and are spared the call.
	if inCRD && slices.ContainsFunc(p.annotated, func(f *field) bool { return !structure.Field(f.index).IsNil() }) {
		applyAnnotations(at, messageOf(structure), p)
	}
	for _, f := range p.partial {
		if !structure.Field(f.index).IsZero() {
			c.partial(at.Child(f.name), f)
		}
	}
	for _, f := range p.walked {
		value := structure.Field(f.index)
		switch {
		case value.IsNil(), (f.isList || f.isMap) && value.Len() == 0:
			if inCRD && f.mayBeMissed() {
				c.missing(at, p, f)
			}
		case f.plan != nil || f.format != schemav1.Format_FORMAT_UNSPECIFIED:
			c.field(at.Child(f.name), value, f, inCRD && !f.extra.GetFreeForm() && p.shape != objectMetaShape)
		}
	}
}

// missing checks a field of the message at parent that is absent, or an empty list or map.
func (c *checker) missing(parent report.Field, p *plan, f *field) {
	at := parent.Child(f.name)
	switch {
	case f.required && c.Rewritten:
		c.zero(parent, p, f)
	case f.required, f.requiredInText && c.fromText && !at.GivenEmpty():
		at.Refuse(requiredRule, "", "%s is required; add it", f.name)
	case f.writtenAsNull && c.Rewritten && !at.GivenEmpty():
		at.Refuse(requiredRule, "",
			"the operator's webhook writes a missing %s as null, which the CRD refuses; add it, even if it is empty",
			f.name)
	case f.needsItems && at.GivenEmpty():
		at.Refuse(lengthRule, "", "the list cannot be empty; add an item")
	}
}

// zero checks the value that a Go type writes for a required field which was left out.
func (c *checker) zero(parent report.Field, p *plan, f *field) {
	alone := reflect.New(p.goType).Elem()
	value := alone.Field(f.index)
	value.Set(reflect.New(value.Type().Elem()))
	switch {
	case f.plan != nil:
		c.message(parent.Child(f.name), value, f.plan(), true)
	case f.annotated:
		applyAnnotations(parent, messageOf(alone), p)
	}
}

// partial reports a field that is set, though the kind lacks it in some releases of Kubernetes or in all.
func (c *checker) partial(at report.Field, f *field) {
	if c.UnknownFields == ignoreUnknown {
		return
	}
	if c.UnknownFields == warnOfUnknown {
		at = at.Lenient()
	}
	at.OnlyIn(f.releases.Not()).OnKey().Refuse(unknownRule, "", "there is no field %q here", f.name)
}

func (c *checker) field(at report.Field, value reflect.Value, f *field, inCRD bool) {
	switch {
	case f.isList:
		for i := range value.Len() {
			c.value(at.Index(i), value.Index(i), f, inCRD)
		}
		if inCRD && value.Len() > 1 && len(f.extra.GetListKeys()) > 0 {
			c.listKeys(at, value, f)
		}
	case f.isMap && f.plan == nil:
		texts, _ := reflect.TypeAssert[map[string]string](value)
		for key, text := range texts {
			c.format(at.Key(key), text, f, inCRD)
		}
	case f.isMap:
		for key, entry := range value.Seq2() {
			c.value(at.Key(key.String()), entry, f, inCRD)
		}
	default:
		c.value(at, value, f, inCRD)
	}
}

func (c *checker) value(at report.Field, value reflect.Value, f *field, inCRD bool) {
	if f.plan != nil {
		c.message(at, value, f.plan(), inCRD)
	} else {
		c.format(at, reflect.Indirect(value).String(), f, inCRD)
	}
}

func (c *checker) listKeys(at report.Field, list reflect.Value, f *field) {
	names := f.extra.GetListKeys()
	first := map[[2]string]int{}
	for i := range list.Len() {
		message, _ := reflect.TypeAssert[proto.Message](list.Index(i))
		item := message.ProtoReflect()
		var key [2]string
		complete := true
		for k, name := range names {
			descriptor := f.plan().byName[name].descriptor
			key[k] = item.Get(descriptor).String()
			complete = complete && (item.Has(descriptor) || descriptor.HasDefault() || c.Rewritten)
		}
		if earlier, seen := first[key]; !seen && complete {
			first[key] = i
		} else if complete && at.Index(earlier).Child(names[0]).Intact() {
			at.Index(i).Child(names[0]).Refuse(duplicateRule, "",
				"item %d has the same %s, %q; remove or change one of them",
				earlier, strings.Join(names, " and "), strings.Join(key[:len(names)], "/"))
		}
	}
}
