package ray

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/validatord/validatord/validators/internal/demand"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

var (
	emptyBundleRule = report.Declare(report.Rule{
		ID: "ray.bundle.empty", Stage: report.Admission,
		Summary: "A placement group has at least one bundle, and each bundle asks for more than 0 of some resource.",
		Remedy:  "Give the bundle a resource, or remove it.",
		Example: "# /v1/selectors:match\nbundles: [{CPU: 0}]",
	})
	strategyRule = report.Declare(report.Rule{
		ID: "ray.bundle.strategy", Stage: report.Admission,
		Summary: "A placement group's strategy is PACK, SPREAD, STRICT_PACK or STRICT_SPREAD.",
		Remedy:  "Write one of them, in capitals.",
		Example: "# /v1/selectors:match\n{bundles: [{CPU: 1}], strategy: pack}",
	})
)

// Bundle is one bundle of a placement group.
type Bundle struct {
	Resources map[string]float64
	Selector  []requirement.Requirement
}

// ReadBundles checks a placement group's bundles and strategy, and pairs the bundles with their selectors.
// Selectors that come without bundles stand for bundles that need no resources.
func ReadBundles(
	root report.Field, written []*structpb.Value, strategy string, selectors []requirement.Selector,
) []Bundle {
	at := root.Child("bundles")
	if strategy != "" {
		root.Child("strategy").OneOf(strategyRule, strategy,
			demand.Pack, demand.Spread, demand.StrictPack, demand.StrictSpread)
	}
	if strategy != "" && len(written) == 0 {
		at.Report(emptyBundleRule, "a placement group needs at least one bundle, such as {\"CPU\": 1}")
	}
	bundles := make([]Bundle, max(len(written), len(selectors)))
	for i, bundle := range written {
		bundles[i].Resources = readBundle(at.Index(i), bundle.GetStructValue())
	}
	for i, selector := range selectors {
		bundles[i].Selector = selector.Requirements
	}
	return bundles
}

func readBundle(at report.Field, bundle *structpb.Struct) map[string]float64 {
	if bundle == nil {
		at.Report(emptyBundleRule, "this is not a bundle; write an object of resources and amounts")
		return nil
	}
	resources := make(map[string]float64, len(bundle.GetFields()))
	isEmpty := true
	for name, value := range bundle.GetFields() {
		number, isNumber := value.GetKind().(*structpb.Value_NumberValue)
		if !isNumber {
			at.Key(name).Report(amountRule, "the amount of %q is not a number; write one, without quotes", name)
			isEmpty = false
			continue
		}
		ValidateBundleResource(at.Key(name), name, number.NumberValue)
		resources[name] = number.NumberValue
		isEmpty = isEmpty && number.NumberValue == 0
	}
	if isEmpty {
		at.Report(emptyBundleRule, "the bundle asks for nothing; give it more than 0 of some resource")
	}
	return resources
}

// Shapes counts like bundles together. It also returns, for each bundle, the index of its shape.
func Shapes(bundles []Bundle) (shapes []demand.Shape, shapeOf []int) {
	known := map[string]int{}
	shapeOf = make([]int, len(bundles))
	for i, bundle := range bundles {
		key := bundle.key()
		shape, isKnown := known[key]
		if !isKnown {
			shape = len(shapes)
			known[key] = shape
			request := demand.NewRequest(bundle.Resources, bundle.Selector)
			shapes = append(shapes, demand.Shape{Request: request, Index: i})
		}
		shapes[shape].Count++
		shapeOf[i] = shape
	}
	return shapes, shapeOf
}

// key is the same for like bundles. Each text follows its length, so that no two can run together.
func (b Bundle) key() string {
	var key strings.Builder
	write := func(texts ...string) {
		for _, text := range texts {
			key.WriteString(strconv.Itoa(len(text)) + ":" + text)
		}
		key.WriteByte(';')
	}
	for _, name := range slices.Sorted(maps.Keys(b.Resources)) {
		write(name, strconv.FormatFloat(b.Resources[name], 'b', -1, 64))
	}
	for _, r := range b.Selector {
		write(r.Key, r.Operator)
		write(r.Values...)
	}
	return key.String()
}
