package validators

import validatordv1 "github.com/validatord/validatord/gen/validatord/v1"

// maxBundles leaves room in the reply for a verdict on each.
const maxBundles = 20_000

// checkDemand refuses fields that do not go together, since some would pass unchecked.
func checkDemand(request *validatordv1.MatchSelectorRequest) error {
	bundles := request.GetBundles()
	isGroup := len(bundles) > 0 || request.GetStrategy() != ""
	isTask := len(request.GetResources())+len(request.GetLabelSelector())+len(request.GetFallbackStrategy()) > 0
	isRay := isGroup || isTask || request.GetCluster() != nil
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
	}
	return nil
}

// countAmounts counts the amounts of resources in a demand, as values against the request's budget.
func countAmounts(request *validatordv1.MatchSelectorRequest) int {
	amounts := len(request.GetResources())
	for _, bundle := range request.GetBundles() {
		amounts += ValuesPerItem + len(bundle.GetStructValue().GetFields())
	}
	return amounts
}
