package schema

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"buf.build/gen/go/bufbuild/protovalidate/protocolbuffers/go/buf/validate"
	"buf.build/go/protovalidate"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/report"
)

// Prepare starts protovalidate, which otherwise takes some milliseconds of the first check.
func Prepare() { _ = protovalidate.Validate(new(emptypb.Empty)) }

// applyAnnotations runs protovalidate on one message, and puts its findings in our words.
// One message at a time, since it would otherwise hold all violations of a huge object at once.
func applyAnnotations(at report.Field, message proto.Message, p *plan) {
	err := protovalidate.Validate(message, p.ownRules...)
	if err == nil {
		return
	}
	failure, ok := errors.AsType[*protovalidate.ValidationError](err)
	if !ok {
		// The annotations are ours, and tests compile each of them.
		panic(err)
	}
	for _, violation := range failure.Violations {
		element := violation.Proto.GetField().GetElements()[0]
		number := protoreflect.FieldNumber(element.GetFieldNumber())
		f := p.byName[message.ProtoReflect().Descriptor().Fields().ByNumber(number).JSONName()]
		fieldAt := at.Child(f.name)
		switch element.WhichSubscript() {
		case validate.FieldPathElement_Index_case:
			fieldAt = fieldAt.Index(int(element.GetIndex()))
		case validate.FieldPathElement_StringKey_case:
			fieldAt = fieldAt.Key(element.GetStringKey())
		default:
		}
		translate(fieldAt, violation, f)
	}
}

func translate(at report.Field, violation *protovalidate.Violation, f *field) {
	value, bound := violation.FieldValue, violation.RuleValue
	id := violation.Proto.GetRuleId()
	switch id[strings.IndexByte(id, '.')+1:] {
	case "required":
		// The walk over the fields reports this.
	case "in":
		allowed := texts(bound.List())
		meant := nearestValue(at, value.String(), allowed)
		at = at.CertainIfCase(value.String(), meant)
		at.Refuse(enumRule, meant, "%q is not allowed; write %s", value.String(), display.Or(allowed))
	case "pattern":
		form := cmp.Or(f.extra.GetForm(), "it as the CRD asks")
		at.Refuse(patternRule, mendDuration(value.String(), f), "%q has the wrong form; write %s", value.String(), form)
	case "gte":
		at.Refuse(rangeRule, "", "%d is too low; write %d or more", value.Int(), bound.Int())
	case "lte":
		at.Refuse(rangeRule, "", "%d is too high; write %d or less", value.Int(), bound.Int())
	case "gte_lte":
		least, most := bounds(f)
		at.Refuse(rangeRule, "", "%d is out of range; write a number from %d to %d", value.Int(), least, most)
	case "min_len":
		at.Refuse(lengthRule, "", "%s cannot be empty", f.name)
	case "max_len":
		at.Refuse(lengthRule, "", "%q is too long; the most is %d characters", value.String(), bound.Uint())
	case "min_items":
		at.Report(lengthRule, "there are %d items; the least is %d", value.List().Len(), bound.Uint())
	case "max_items":
		at.Report(lengthRule, "there are %d items; the most is %d", value.List().Len(), bound.Uint())
	case "max_pairs":
		at.Report(lengthRule, "there are %d entries; the most is %d", value.Map().Len(), bound.Uint())
	case "unique":
		at.Report(duplicateRule, "%q is listed twice; remove one", firstRepeat(texts(value.List())))
	default:
		at.Refuse(patternRule, "", "%s", violation.Proto.GetMessage())
	}
}

// renamed holds values that earlier versions of a CRD took.
var renamed = map[string]string{"WhenUnderutilized": "WhenEmptyOrUnderutilized"}

func nearestValue(at report.Field, value string, allowed []string) string {
	if slices.Contains(allowed, renamed[value]) {
		return renamed[value]
	}
	return at.Nearest(value, allowed)
}

func bounds(f *field) (least, most int64) {
	rules, _ := protovalidate.ResolveFieldRules(f.descriptor)
	if f.kind == protoreflect.Int32Kind {
		return int64(rules.GetInt32().GetGte()), int64(rules.GetInt32().GetLte())
	}
	return rules.GetInt64().GetGte(), rules.GetInt64().GetLte()
}

func texts(list protoreflect.List) []string {
	all := make([]string, list.Len())
	for i := range all {
		all[i] = list.Get(i).String()
	}
	return all
}

func firstRepeat(all []string) string {
	seen := map[string]bool{}
	for _, text := range all {
		if seen[text] {
			return text
		}
		seen[text] = true
	}
	return ""
}

// mendDuration turns days, which no duration may have, into hours.
func mendDuration(text string, f *field) string {
	digits, inDays := strings.CutSuffix(text, "d")
	days, err := strconv.ParseUint(digits, 10, 16)
	if !inDays || err != nil || !isDuration(f) {
		return ""
	}
	return strconv.FormatUint(24*days, 10) + "h"
}
