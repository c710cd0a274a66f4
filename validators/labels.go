package validators

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/ray"
	"github.com/validatord/validatord/validators/internal/report"
)

// ValidateLabels checks a label set.
func (v *Validator) ValidateLabels(
	ctx context.Context, request *validatordv1.ValidateLabelsRequest,
) (*validatordv1.ValidateLabelsResponse, error) {
	options, err := v.reportOptions(request.GetDisable())
	if err := cmp.Or(err, v.checkLabelsRequest(request)); err != nil {
		return nil, err
	}
	// A map needs no budget: its transport has counted it, and it is not sent back.
	if request.GetText() != "" {
		v = v.begin(ctx)
		if err := v.budget.Spend(countText(request.GetText())); err != nil {
			return nil, err
		}
	}
	r := report.New(options)
	response := new(validatordv1.ValidateLabelsResponse)
	labels, format := request.GetLabels(), request.GetFormat()
	var source report.Locator
	if format != validatordv1.LabelFormat_LABEL_FORMAT_UNSPECIFIED {
		labels, source = ray.ParseLabels(r.Root(), request.GetText(), format, v.text)
		response.Labels = labels
	}

	at := r.Root().Child("labels")
	for key, value := range labels {
		at := at.Key(key)
		switch {
		case request.GetDialect() == validatordv1.Dialect_DIALECT_KUBERNETES:
			label.ValidatePair(at, key, value)
		case format == validatordv1.LabelFormat_LABEL_FORMAT_JSON:
			// Ray's JSON form refuses reserved keys, and checks no syntax.
			ray.ValidatePair(at.Lenient(), key, value)
			ray.RefuseReserved(at, key)
		default:
			ray.ValidatePair(at, key, value)
		}
		if request.GetRejectReserved() {
			ray.RefuseReserved(at, key)
		}
	}
	result := r.Finish(source)
	response.Valid, response.Violations, response.Omitted = result.Valid, result.Violations, result.Omitted
	if len(response.GetViolations()) == 0 && request.GetText() == "" {
		return response, nil
	}
	return finish(v, response)
}

// countText returns how many values labels or a selector count as in text, where each part is an item of a list.
func countText(text string) int {
	parts := 1 + strings.Count(text, ",") + strings.Count(text, "\n")
	return parts*ValuesPerItem + len(text)/manifest.BytesPerValue
}

func (v *Validator) checkLabelsRequest(request *validatordv1.ValidateLabelsRequest) error {
	isText := request.GetFormat() != validatordv1.LabelFormat_LABEL_FORMAT_UNSPECIFIED
	switch {
	case !isText && request.GetText() != "":
		return badRequest("format",
			"text needs a format: LABEL_FORMAT_KEY_VALUE, LABEL_FORMAT_JSON or LABEL_FORMAT_YAML")
	case isText && len(request.GetLabels()) > 0:
		return badRequest("labels", "give labels, or text with a format, not both")
	case !utf8.ValidString(request.GetText()):
		return badRequest("text", "the text is not UTF-8")
	case len(request.GetText()) > v.limits.DocumentBytes:
		return overLimit("text", "the text is over the limit of %d bytes for one document", v.limits.DocumentBytes)
	}
	return cmp.Or(checkEnum("dialect", request.GetDialect()), checkEnum("format", request.GetFormat()))
}
