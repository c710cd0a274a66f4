package schema

import (
	"math"
	"reflect"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	schemav1 "github.com/validatord/validatord/gen/validatord/schema/v1"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/report"
)

func isQuantity(f *field) bool { return f.format == schemav1.Format_FORMAT_QUANTITY }

// scalar returns a pointer to a node's value, or no value if that is refused.
func (b *binder) scalar(at report.Field, node *manifest.Node, f *field, how mode) reflect.Value {
	want := manifest.Number
	switch f.kind {
	case protoreflect.StringKind:
		want = manifest.String
		if isQuantity(f) && (node.Kind == manifest.Number || node.Kind == manifest.String) {
			return b.quantity(at, node, how)
		}
	case protoreflect.BoolKind:
		want = manifest.Bool
	default:
	}
	switch {
	case node.Kind == manifest.List && how == byCRD && f.format == schemav1.Format_FORMAT_DATE_TIME:
		// The API server's check of types lets a list pass for any string that has a format.
		at.In(b.DecodedAt).Refuse(decodeRule, "", "this is a list, which cannot be decoded; write a time")
		return reflect.Value{}
	case node.Kind != want:
		refuseType(at, node, want)
		return reflect.Value{}
	case want == manifest.String:
		return reflect.ValueOf(&node.Text)
	case want == manifest.Bool:
		return reflect.ValueOf(new(node.True()))
	case f.kind == protoreflect.DoubleKind:
		return reflect.ValueOf(new(node.Float()))
	}
	number, whole := node.Int()
	switch {
	case !whole && math.Abs(node.Float()) >= 1<<53:
		at.Refuse(TypeRule, "", "%q is too large to be read as a whole number", node.Text)
		return reflect.Value{}
	case !whole:
		at.Refuse(TypeRule, "", "%q has a fraction; write a whole number", node.Text)
		return reflect.Value{}
	case f.kind == protoreflect.Int32Kind:
		return reflect.ValueOf(new(b.narrow(at, node, number)))
	}
	return reflect.ValueOf(new(number))
}

// narrow returns the nearest int32, and notes a number that is not one.
func (b *binder) narrow(at report.Field, node *manifest.Node, number int64) int32 {
	nearest := max(math.MinInt32, min(number, math.MaxInt32))
	if nearest != number {
		b.overflows = append(b.overflows, overflow{at, node.Text})
	}
	return int32(nearest)
}

func (b *binder) quantity(at report.Field, node *manifest.Node, how mode) reflect.Value {
	decoded, crdRefuses := decodeQuantity(node)
	if how != byCRD || !crdRefuses {
		return reflect.ValueOf(decoded)
	}
	refuse := func() {
		if node.Kind == manifest.String {
			refuseQuantity(at, node.Text)
			return
		}
		at.Requote().Refuse(quantityRule, strconv.Quote(node.Text),
			"the CRD takes only a whole number unquoted; write %q in quotes", node.Text)
	}
	if !b.MayBeRewritten {
		refuse()
		return reflect.Value{}
	}
	b.unlessRewritten = append(b.unlessRewritten, refuse)
	return reflect.ValueOf(decoded)
}

// decodeQuantity returns the text that a Go type would parse, and whether a CRD refuses how it is written.
func decodeQuantity(node *manifest.Node) (text *string, crdRefuses bool) {
	if node.Kind == manifest.String {
		if trimmed := strings.TrimSpace(node.Text); trimmed != node.Text {
			return new(trimmed), true
		}
		return &node.Text, false
	}
	if number, whole := node.Int(); whole {
		return new(strconv.FormatInt(number, 10)), false
	}
	// With no exponent, as kubectl sends it: Kubernetes rounds the two spellings of a huge amount differently.
	return new(strconv.FormatFloat(node.Float(), 'f', -1, 64)), true
}
