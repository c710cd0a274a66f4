// Package validators is the front door of the library. Its methods take and return the API's own
// messages, use no network, and are safe for concurrent use.
//
// A bad object gets a normal reply with violations. A bad request gets a *RequestError.
package validators

import (
	"cmp"
	"context"
	"slices"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/schema"
)

// Limits bound the work on one request. A zero field takes its default.
type Limits struct {
	// DocumentBytes bounds one document, also with its aliases expanded.
	DocumentBytes int
	// Depth bounds the levels of lists and objects in one document.
	Depth int
	// Documents bounds the documents in one request.
	Documents int
	// BatchItems bounds the items of a batch, or of one message of a stream.
	BatchItems int
	// Violations is how many violations one result lists. The rest are counted.
	Violations int
	// Comparisons bounds the steps of comparing selectors with nodes, and jobs with pools.
	Comparisons int
	// Values bounds the keys and values in all texts of one request, with aliases expanded.
	Values int
	// ReplyBytes bounds one reply, as protobuf and as JSON.
	ReplyBytes int
}

// ValuesPerItem is how many values an item of a list counts as, since it is that much more work to check.
const ValuesPerItem = manifest.ValuesPerItem

// DefaultLimits returns the limits that zero fields take.
func DefaultLimits() Limits {
	return Limits{
		DocumentBytes: 3 << 20,
		Depth:         100,
		Documents:     20_000,
		BatchItems:    1000,
		Violations:    200,
		Comparisons:   20_000_000,
		Values:        3 << 19,
		// This is the most that a gRPC client reads, unless it is told otherwise.
		ReplyBytes: 4 << 20,
	}
}

// Validator answers requests.
type Validator struct {
	limits Limits
	text   manifest.Limits
	// kubernetes stands in for a request's kubernetes_version. Zero stands for all.
	kubernetes kubeversion.Set
	// instanceTypes is nil for the built-in table.
	instanceTypes *instance.Table
	// budget is set only in the copy that begin makes for one request.
	budget *budget
}

// New returns a Validator with the given limits.
func New(limits Limits) *Validator {
	usual := DefaultLimits()
	limits = Limits{
		DocumentBytes: cmp.Or(limits.DocumentBytes, usual.DocumentBytes),
		Depth:         cmp.Or(limits.Depth, usual.Depth),
		Documents:     cmp.Or(limits.Documents, usual.Documents),
		BatchItems:    cmp.Or(limits.BatchItems, usual.BatchItems),
		Violations:    cmp.Or(limits.Violations, usual.Violations),
		Comparisons:   cmp.Or(limits.Comparisons, usual.Comparisons),
		Values:        cmp.Or(limits.Values, usual.Values),
		ReplyBytes:    cmp.Or(limits.ReplyBytes, usual.ReplyBytes),
	}
	return &Validator{limits: limits, text: manifest.Limits{Bytes: limits.DocumentBytes, Depth: limits.Depth}}
}

// ForKubernetes returns a Validator that assumes a version, such as "1.35", for requests that give none.
func (v *Validator) ForKubernetes(version string) (*Validator, error) {
	releases, err := v.parseKubernetesVersion(version)
	if err != nil {
		return nil, err
	}
	assuming := *v
	assuming.kubernetes = releases
	return &assuming, nil
}

// Warm does the set-up that would otherwise take some milliseconds of the first check.
func Warm() { schema.Prepare() }

// ListRules returns the rule catalogue.
func (*Validator) ListRules(
	_ context.Context, request *validatordv1.ListRulesRequest,
) (*validatordv1.ListRulesResponse, error) {
	response := new(validatordv1.ListRulesResponse)
	for _, rule := range report.Rules(request.GetPrefix()) {
		response.Rules = append(response.Rules, rule.Proto())
	}
	if len(response.GetRules()) == 0 {
		return nil, unknownRule("prefix", request.GetPrefix())
	}
	return response, nil
}

// reportOptions checks a request's list of rules to switch off.
func (v *Validator) reportOptions(disable []string) (report.Options, error) {
	if len(disable) > 1 {
		disable = slices.Compact(slices.Sorted(slices.Values(disable)))
	}
	for _, prefix := range disable {
		if !report.Known(prefix) {
			return report.Options{}, unknownRule("disable", prefix)
		}
	}
	return report.Options{MaxViolations: v.limits.Violations, Disabled: disable, Meter: v.budget}, nil
}

func unknownRule(field, prefix string) error {
	var ids []string
	for _, rule := range report.Rules("") {
		ids = append(ids, rule.ID)
	}
	if meant := report.Nearest(prefix, ids); meant != "" {
		return badRequest(field, "no rule is or starts with %q; did you mean %s?", prefix, meant)
	}
	return badRequest(field, "no rule is or starts with %q", prefix)
}
