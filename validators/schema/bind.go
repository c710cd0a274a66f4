package schema

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/manifest"
	"github.com/validatord/validatord/validators/report"
)

// Options say how upstream reads an object.
type Options struct {
	UnknownFields validatordv1.UnknownFields
	// DecodedAt is the stage at which the operator decodes the object into its own types.
	DecodedAt report.Stage
	// BuiltIn says that the kind is Kubernetes' own, which no CRD checks before it is decoded.
	BuiltIn bool
}

// Binding is what Check needs to know of the text that a message was read from.
// The zero value stands for a message that came typed.
type Binding struct {
	fromText bool
	// overflows are reported after the CRD's own bounds, which refuse them first.
	overflows []overflow
}

type overflow struct {
	at   report.Field
	text string
}

type binder struct {
	Options
	Binding
	// parents holds the objects that are being read, outermost first.
	parents []parent
}

type parent struct {
	at   report.Field
	node *manifest.Node
	plan *plan
}

// mode says who reads a part of the object.
type mode uint8

const (
	// byCRD parts are pruned and checked by the API server before anything decodes them.
	byCRD mode = iota
	// byDecoder parts go straight to a Go type, where null is a zero value and a quantity may be any number.
	byDecoder
	// freeForm is byDecoder, with unknown fields let through.
	freeForm
)

// Bind reads a tree into a message, and reports every unknown field and wrong type.
func Bind(at report.Field, root *manifest.Node, into proto.Message, options Options) Binding {
	b := binder{Options: options, Binding: Binding{fromText: true}, parents: make([]parent, 0, 12)}
	how := byCRD
	if options.BuiltIn {
		how = byDecoder
	}
	message := into.ProtoReflect()
	b.object(at, root, message, planFor(message.Descriptor()), how)
	return b.Binding
}

func (b *binder) object(at report.Field, node *manifest.Node, into protoreflect.Message, p *plan, how mode) {
	b.parents = append(b.parents, parent{at, node, p})
	for key, value := range node.Members {
		f := p.byName[key.Key()]
		if f == nil {
			b.unknown(at, key, value, how)
			continue
		}
		fieldAt := at.Child(f.name)
		warnOfRepeat(fieldAt, key)
		if value.Kind != manifest.Null {
			b.field(fieldAt, value, into, f, how)
		}
	}
	b.parents = b.parents[:len(b.parents)-1]
}

func warnOfRepeat(at report.Field, key *manifest.Node) {
	if key.Repeated {
		at.OnKey().Report(manifest.RepeatRule, "%q is given more than once; only this last one counts", key.Text)
	}
}

func (b *binder) field(at report.Field, node *manifest.Node, into protoreflect.Message, f *field, how mode) {
	if f.extra.GetFreeForm() {
		how = freeForm
	}
	switch {
	case f.isList && node.Kind != manifest.List:
		refuseType(at, node, manifest.List)
	case f.isMap && node.Kind != manifest.Object:
		refuseType(at, node, manifest.Object)
	case (f.isList || f.isMap) && len(node.Children) == 0:
		at.MarkEmpty()
	case f.isList:
		b.list(at, node, into.Mutable(f.descriptor).List(), f, how)
	case f.isMap:
		b.entries(at, node, into.Mutable(f.descriptor).Map(), f, how)
	case f.plan != nil:
		if fits(at, node, f.plan()) {
			b.message(at, node, into.Mutable(f.descriptor).Message(), f.plan(), how)
		}
	default:
		if value, ok := b.scalar(at, node, f, how); ok {
			into.Set(f.descriptor, value)
		}
	}
}

func (b *binder) list(at report.Field, node *manifest.Node, into protoreflect.List, f *field, how mode) {
	// A wrong item still takes its place, so that the indices of the others hold. All such items
	// share one value: a list of a million of them must not cost a million messages.
	var zero protoreflect.Value
	for i := range node.Children {
		item, ok := b.element(at.Index(i), &node.Children[i], into.NewElement, f, how)
		if !ok {
			if !zero.IsValid() {
				zero = into.NewElement()
			}
			item = zero
		}
		into.Append(item)
	}
}

func (b *binder) entries(at report.Field, node *manifest.Node, into protoreflect.Map, f *field, how mode) {
	for key, value := range node.Members {
		entryAt := at.Key(key.Key())
		warnOfRepeat(entryAt, key)
		if value.Kind == manifest.Null && how == byCRD {
			continue
		}
		entry, ok := b.element(entryAt, value, into.NewValue, f, how)
		if !ok {
			entry = into.NewValue()
			if value.Kind == manifest.Null && isQuantity(f) {
				entry = protoreflect.ValueOfString("0")
			}
		}
		into.Set(protoreflect.ValueOfString(key.Key()).MapKey(), entry)
	}
	if into.Len() == 0 {
		at.MarkEmpty()
	}
}

// element reads a list's item or a map's value. It returns false where the zero value should stand.
func (b *binder) element(
	at report.Field, node *manifest.Node, newValue func() protoreflect.Value, f *field, how mode,
) (protoreflect.Value, bool) {
	switch {
	case node.Kind == manifest.Null && how != byCRD:
		return protoreflect.Value{}, false
	case f.plan == nil:
		return b.scalar(at, node, f, how)
	case !fits(at, node, f.plan()) || len(node.Children) == 0:
		return protoreflect.Value{}, false
	}
	value := newValue()
	b.message(at, node, value.Message(), f.plan(), how)
	return value, true
}

// fits reports whether a node has the shape of a message, and refuses it if not.
func fits(at report.Field, node *manifest.Node, p *plan) bool {
	if p.name != intOrStringName {
		if node.Kind != manifest.Object {
			refuseType(at, node, manifest.Object)
		}
		return node.Kind == manifest.Object
	}
	if _, whole := node.Int(); node.Kind == manifest.String || node.Kind == manifest.Number && whole {
		return true
	}
	at.Refuse(TypeRule, "", "this is %s; write a whole number or a name", node.Kind)
	return false
}

func (b *binder) message(at report.Field, node *manifest.Node, into protoreflect.Message, p *plan, how mode) {
	switch p.name {
	case intOrStringName:
		fields := into.Descriptor().Fields()
		if node.Kind == manifest.String {
			into.Set(fields.ByName("name"), protoreflect.ValueOfString(node.Text))
		} else {
			number, _ := node.Int()
			into.Set(fields.ByName("number"), protoreflect.ValueOfInt32(b.narrow(at, node, number)))
		}
	case structName:
		// No rule reads inside one: it is enough that it is there.
	case objectMetaName:
		b.object(at, node, into, p, byDecoder)
	default:
		b.object(at, node, into, p, how)
	}
}
