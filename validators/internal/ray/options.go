package ray

import (
	"slices"
	"strconv"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

var (
	fallbackRule = report.Declare(report.Rule{
		ID: "ray.fallback.form", Stage: report.Admission,
		Summary: "Each fallback is an object whose one option is label_selector, a map of strings.",
		Remedy:  "Write [{label_selector: {zone: b}}].",
		Example: "# /v1/selectors:validate\nfallback_strategy: [{zone: b}]",
	})
	unreachableRule = report.Declare(report.Rule{
		ID:      "ray.fallback.unreachable",
		Summary: "A fallback matches some node that the options before it do not.",
		Remedy:  "Order the options from strict to loose.",
		Example: "# /v1/selectors:validate\nlabel_selector: {gpu: A100}\n" +
			"fallback_strategy: [{label_selector: {gpu: A100, zone: b}}]",
	})
	bundleRule = report.Declare(report.Rule{
		ID: "ray.bundle.selectors", Stage: report.Admission,
		Summary: "A placement group has one selector for each bundle, each a map of strings.",
		Remedy:  "Write {} for a bundle that can run anywhere.",
		Example: "# /v1/selectors:validate\n{bundle_count: 2, bundle_label_selector: [{zone: a}]}",
	})
)

const (
	selectorOption = "label_selector"
	// maxCompared keeps the search for unreachable fallbacks linear.
	maxCompared = 16
)

// Options are the scheduling options of a task, an actor or a placement group.
type Options struct {
	LabelSelector       map[string]string
	FallbackStrategy    []*structpb.Value
	BundleLabelSelector []*structpb.Value
	BundleCount         *int32
}

// Read checks the options. It returns the selector followed by its fallbacks, and the bundles' selectors.
func (o Options) Read(root report.Field) (choices, bundles []requirement.Selector) {
	return o.readChoices(root), o.readBundles(root.Child("bundle_label_selector"))
}

func (o Options) readChoices(root report.Field) []requirement.Selector {
	first := ReadSelector(root.Child(selectorOption), o.LabelSelector)
	choices := []requirement.Selector{{Source: selectorOption, Requirements: first}}
	for i, entry := range o.FallbackStrategy {
		at := root.Child("fallback_strategy").Index(i)
		fallback := requirement.Selector{
			Source:       "fallback_strategy[" + strconv.Itoa(i) + "]." + selectorOption,
			Requirements: readFallback(at, entry),
		}
		if root.Valid() {
			warnIfUnreachable(at, fallback, choices)
		}
		choices = append(choices, fallback)
	}
	return choices
}

func warnIfUnreachable(at report.Field, fallback requirement.Selector, choices []requirement.Selector) {
	for _, earlier := range choices[:min(len(choices), maxCompared)] {
		if includes(fallback, earlier) {
			at.Report(unreachableRule,
				"every node that this matches also matches %s, which is tried first", earlier.Source)
			return
		}
	}
}

func (o Options) readBundles(at report.Field) []requirement.Selector {
	count := len(o.BundleLabelSelector)
	if count > 0 && o.BundleCount != nil && count != int(*o.BundleCount) {
		at.Report(bundleRule, "there are %d selectors for %d bundles; give one for each", count, *o.BundleCount)
	}
	bundles := make([]requirement.Selector, count)
	for i, entry := range o.BundleLabelSelector {
		bundles[i].Source = "bundle_label_selector[" + strconv.Itoa(i) + "]"
		bundles[i].Requirements = readObject(at.Index(i), bundleRule, entry)
	}
	return bundles
}

// includes reports whether a selector has each requirement of another.
func includes(selector, other requirement.Selector) bool {
	rest := selector.Requirements
	for _, wanted := range other.Requirements {
		i := slices.IndexFunc(rest, func(r requirement.Requirement) bool { return r.Key == wanted.Key })
		if i < 0 || rest[i].Operator != wanted.Operator || !slices.Equal(rest[i].Values, wanted.Values) {
			return false
		}
		rest = rest[i+1:]
	}
	return true
}

func readFallback(at report.Field, entry *structpb.Value) []requirement.Requirement {
	options := entry.GetStructValue().GetFields()
	if len(options) == 0 {
		at.Report(fallbackRule,
			"a fallback is an object with the option label_selector; write {\"label_selector\": {}} for any node")
	}
	for option := range options {
		if option != selectorOption {
			at.Child(option).Suggest(fallbackRule, at.Nearest(option, []string{selectorOption}),
				"%q is not an option of a fallback; put labels under label_selector", option)
		}
	}
	if isFalsy(options[selectorOption]) {
		return nil
	}
	return readObject(at.Child(selectorOption), fallbackRule, options[selectorOption])
}

// isFalsy reports whether Python takes the value as false, in which case Ray does not look at it.
func isFalsy(value *structpb.Value) bool {
	return !value.GetBoolValue() && value.GetNumberValue() == 0 && value.GetStringValue() == "" &&
		len(value.GetListValue().GetValues()) == 0 && len(value.GetStructValue().GetFields()) == 0
}

func readObject(at report.Field, rule *report.Rule, value *structpb.Value) []requirement.Requirement {
	if value.GetStructValue() == nil {
		at.Report(rule, "this is not a selector; write an object of label keys and values")
		return nil
	}
	selector := map[string]string{}
	for key, field := range value.GetStructValue().GetFields() {
		if text, ok := field.GetKind().(*structpb.Value_StringValue); ok {
			selector[key] = text.StringValue
		} else {
			at.Key(key).Report(rule, "the value of %q is not a string; write one", key)
		}
	}
	return ReadSelector(at, selector)
}
