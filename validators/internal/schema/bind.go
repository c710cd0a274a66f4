package schema

import (
	"reflect"

	"google.golang.org/protobuf/proto"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/report"
)

// Options say how upstream reads an object.
type Options struct {
	Schema        *Schema
	UnknownFields validatordv1.UnknownFields
	// DecodedAt is the stage at which the operator decodes the object into its own types.
	DecodedAt report.Stage
	// Moved says where the fields of earlier versions went, by path.
	Moved map[string]string
	// MayBeRewritten says that a mutating webhook sees the object before the CRD does. Rewritten tells Check that it
	// changed something, and so wrote the whole object back from its Go types.
	MayBeRewritten, Rewritten bool
}

// Binding is what Check needs to know of the text that a message was read from.
// The zero value stands for a message that came typed.
type Binding struct {
	fromText bool
	// overflows are reported after the CRD's own bounds, which refuse them first.
	overflows []overflow
	// unlessRewritten report what a Go type takes and the CRD refuses.
	unlessRewritten []func()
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
// The message shares its strings with the tree.
func Bind(at report.Field, root *manifest.Node, into proto.Message, options Options) Binding {
	b := binder{Options: options, Binding: Binding{fromText: true}, parents: make([]parent, 0, 12)}
	how := byCRD
	if options.Schema.builtIn {
		how = byDecoder
	}
	structure := reflect.ValueOf(into).Elem()
	b.object(at, root, structure, options.Schema.planFor(structure.Type()), how)
	return b.Binding
}

func (b *binder) object(at report.Field, node *manifest.Node, into reflect.Value, p *plan, how mode) {
	b.parents = append(b.parents, parent{at, node, p})
	for key, value := range node.Members {
		f := p.byName[key.Key()]
		if f == nil || f.releases&at.Kubernetes() == 0 {
			b.unknown(at, key, value, how)
			continue
		}
		if f.extra.GetUnchecked() {
			b.unchecked(value, into.Field(f.index), f)
			continue
		}
		fieldAt := at.Child(f.name)
		key.WarnOfRepeat(fieldAt)
		if value.Kind != manifest.Null {
			b.field(fieldAt, value, into.Field(f.index), f, how)
		}
	}
	b.parents = b.parents[:len(b.parents)-1]
}

// unchecked reads what it can of a field, and reports nothing.
func (b *binder) unchecked(node *manifest.Node, into reflect.Value, f *field) {
	discarded := report.New(report.Options{MaxViolations: 1})
	silent := binder{Options: Options{Schema: b.Schema, UnknownFields: ignoreUnknown}}
	silent.field(discarded.Root(), node, into, f, byDecoder)
	discarded.Finish(nil)
}

func (b *binder) field(at report.Field, node *manifest.Node, into reflect.Value, f *field, how mode) {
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
		b.list(at, node, into, f, how)
	case f.isMap:
		b.entries(at, node, into, f, how)
	case f.plan != nil:
		if fits(at, node, f.plan()) {
			into.Set(b.message(at, node, f.plan(), how))
		}
	default:
		if pointer := b.scalar(at, node, f, how); pointer.IsValid() {
			into.Set(pointer)
		}
	}
}

func (b *binder) list(at report.Field, node *manifest.Node, into reflect.Value, f *field, how mode) {
	into.Grow(len(node.Children))
	into.SetLen(len(node.Children))
	// A wrong item still takes its place, so that the indices of the others hold. All such items
	// share one value: a list of a million of them must not cost a million messages.
	var zero reflect.Value
	for i := range node.Children {
		item := b.element(at.Index(i), &node.Children[i], f, how)
		if !item.IsValid() {
			if !zero.IsValid() {
				zero = zeroElement(into, f)
			}
			item = zero
		}
		into.Index(i).Set(item)
	}
}

func (b *binder) entries(at report.Field, node *manifest.Node, into reflect.Value, f *field, how mode) {
	into.Set(reflect.MakeMapWithSize(into.Type(), len(node.Children)/2))
	for key, value := range node.Members {
		name := &key.Text
		if key.Kind != manifest.String {
			name = new(key.Key())
		}
		entryAt := at.Key(*name)
		key.WarnOfRepeat(entryAt)
		if value.Kind == manifest.Null && how == byCRD {
			continue
		}
		entry := b.element(entryAt, value, f, how)
		if value.Kind == manifest.Null && isQuantity(f) {
			entry = reflect.ValueOf("0")
		} else if !entry.IsValid() {
			entry = zeroElement(into, f)
		}
		into.SetMapIndex(reflect.ValueOf(name).Elem(), entry)
	}
	if into.Len() == 0 {
		at.MarkEmpty()
	}
}

func zeroElement(collection reflect.Value, f *field) reflect.Value {
	if f.plan != nil {
		return reflect.New(f.plan().goType)
	}
	return reflect.Zero(collection.Type().Elem())
}

// element reads a list's item or a map's value. It returns no value where the zero value should stand.
func (b *binder) element(at report.Field, node *manifest.Node, f *field, how mode) reflect.Value {
	switch {
	case node.Kind == manifest.Null && how != byCRD:
	case node.Kind == manifest.Null && b.MayBeRewritten:
		b.unlessRewritten = append(b.unlessRewritten, func() {
			at.Refuse(TypeRule, "", "this item is null; fill it in, or remove it")
		})
	case f.plan == nil:
		return reflect.Indirect(b.scalar(at, node, f, how))
	case fits(at, node, f.plan()) && len(node.Children) > 0:
		return b.message(at, node, f.plan(), how)
	}
	return reflect.Value{}
}

// fits reports whether a node has the shape of a message, and refuses it if not.
func fits(at report.Field, node *manifest.Node, p *plan) bool {
	if p.shape != intOrStringShape {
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

// message returns a pointer to a new message.
func (b *binder) message(at report.Field, node *manifest.Node, p *plan, how mode) reflect.Value {
	switch {
	case p.shape == intOrStringShape && node.Kind == manifest.String:
		return reflect.ValueOf(&kubev1.IntOrString{Value: &kubev1.IntOrString_Name{Name: node.Text}})
	case p.shape == intOrStringShape:
		number, _ := node.Int()
		value := &kubev1.IntOrString_Number{Number: b.narrow(at, node, number)}
		return reflect.ValueOf(&kubev1.IntOrString{Value: value})
	case p.shape == objectMetaShape:
		how = byDecoder
	}
	pointer := reflect.New(p.goType)
	// No rule reads inside a Struct: it is enough that it is there.
	if p.shape != structShape {
		b.object(at, node, pointer.Elem(), p, how)
	}
	return pointer
}
