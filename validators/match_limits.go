package validators

import (
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/requirement"
)

const (
	maxExpressionBytes = 256 << 10
	// maxSelectorParts bounds the selectors, conditions and values of one request.
	maxSelectorParts = 100_000
	maxBundles       = 20_000
	// maxAmounts bounds the resources that a task names, or all bundles together.
	maxAmounts = 100_000
)

// checkDemand refuses fields that do not go together, since some would pass unchecked.
func checkDemand(request *validatordv1.MatchSelectorRequest) error {
	bundles := request.GetBundles()
	isGroup := len(bundles) > 0 || request.GetStrategy() != ""
	isTask := len(request.GetResources())+len(request.GetLabelSelector())+len(request.GetFallbackStrategy()) > 0
	isRay := isGroup || isTask || request.GetCluster() != nil
	amounts := len(request.GetResources())
	for _, bundle := range bundles {
		amounts += len(bundle.GetFields())
	}
	switch {
	case isRay && request.GetDialect() == validatordv1.Dialect_DIALECT_KUBERNETES:
		return badRequest("dialect", "resources, bundles, strategy and cluster are Ray's; leave out the dialect")
	case isGroup && isTask:
		return badRequest("bundles", "a placement group has no resources, label_selector or fallback_strategy; "+
			"give it bundles and bundle_label_selector, and ask about a task in a call of its own")
	case request.GetCluster() != nil && len(request.GetNodes()) > 0:
		return badRequest("cluster", "give nodes or a cluster, not both")
	case len(bundles) > 0 && request.BundleCount != nil && int(request.GetBundleCount()) != len(bundles):
		return badRequest("bundle_count", "there are %d bundles; leave the count out", len(bundles))
	case max(len(bundles), len(request.GetBundleLabelSelector())) > maxBundles:
		return overLimit("bundles", "the placement group is over the limit of %d bundles", maxBundles)
	case amounts > maxAmounts:
		return overLimit("resources", "the demand is over the limit of %d amounts of resources", maxAmounts)
	}
	return nil
}

// checkSelectorSize refuses selectors that would take many times their own size to read.
func checkSelectorSize(request *validatordv1.ValidateSelectorRequest) error {
	if len(request.GetExpression()) > maxExpressionBytes {
		return overLimit("expression", "the expression is over the limit of %d bytes", maxExpressionBytes)
	}
	parts := strings.Count(request.GetExpression(), ",")
	for _, text := range request.GetLabelSelector() {
		parts += 1 + strings.Count(text, ",")
	}
	for _, fallback := range request.GetFallbackStrategy() {
		parts += countParts(fallback, 2)
	}
	for _, selector := range request.GetBundleLabelSelector() {
		parts += countParts(selector, 1)
	}
	parts += len(request.GetSelector().GetMatchLabels()) + countValues(request.GetSelector().GetMatchExpressions())
	for _, term := range request.GetNodeSelectorTerms() {
		parts += 1 + countValues(term.GetMatchExpressions()) + countValues(term.GetMatchFields())
	}
	if parts > maxSelectorParts {
		return overLimit("", "the selectors are over the limit of %d conditions and values in all", maxSelectorParts)
	}
	return nil
}

// countParts counts a value, and what it holds down to the given depth of objects.
func countParts(value *structpb.Value, depth int) int {
	parts := 1 + strings.Count(value.GetStringValue(), ",")
	if depth > 0 {
		for _, field := range value.GetStructValue().GetFields() {
			parts += countParts(field, depth-1)
		}
	}
	return parts
}

func countValues[W requirement.Written](expressions []W) int {
	values := 0
	for _, expression := range expressions {
		values += max(1, len(expression.GetValues()))
	}
	return values
}
