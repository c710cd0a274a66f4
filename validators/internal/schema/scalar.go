package schema

import (
	"math"
	"reflect"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	schemav1 "github.com/validatord/validatord/gen/validatord/schema/v1"
	"github.com/validatord/validatord/internal/display"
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
			return quantityValue(at, node, how)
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

func quantityValue(at report.Field, node *manifest.Node, how mode) reflect.Value {
	if node.Kind == manifest.String {
		if how == byCRD {
			return reflect.ValueOf(&node.Text)
		}
		return reflect.ValueOf(new(strings.TrimSpace(node.Text)))
	}
	if number, whole := node.Int(); whole {
		return reflect.ValueOf(new(strconv.FormatInt(number, 10)))
	}
	if how == byCRD {
		at.Requote().Refuse(quantityRule, strconv.Quote(node.Text), "the CRD takes only a whole number unquoted; write %q in quotes", node.Text)
		return reflect.Value{}
	}
	return reflect.ValueOf(new(strconv.FormatFloat(node.Float(), 'g', -1, 64)))
}

// refuseType reports a value of the wrong type, with the mend if there is a plain one.
func refuseType(at report.Field, node *manifest.Node, want manifest.Kind) {
	// With no quotes, 010 would be read as 8.
	number, _ := strconv.ParseInt(node.Text, 10, 64)
	quotedNumber := want == manifest.Number && strconv.FormatInt(number, 10) == node.Text
	quotedBool := want == manifest.Bool && (strings.EqualFold(node.Text, "true") || strings.EqualFold(node.Text, "false"))
	switch {
	case want == manifest.String && (node.Kind == manifest.Bool || node.Kind == manifest.Number):
		at.Requote().Refuse(TypeRule, strconv.Quote(node.Text), "%s is read as %s, and a string is needed; quote it", display.Clip(node.Text, 40), node.Kind)
	case node.Kind == manifest.String && (quotedNumber || quotedBool):
		at.Requote().Refuse(TypeRule, strings.ToLower(node.Text), "%q is a string, and %s is needed; remove the quotes", node.Text, want)
	case node.Kind == manifest.String:
		at.Refuse(TypeRule, "", "%q is a string; write %s", node.Text, want)
	case node.Kind == manifest.Object && want == manifest.List:
		at.Refuse(TypeRule, "", "this is an object; write a list, with \"- \" before each item")
	default:
		at.Refuse(TypeRule, "", "this is %s; write %s", node.Kind, want)
	}
}
