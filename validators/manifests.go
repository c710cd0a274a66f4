package validators

import (
	"cmp"
	"context"
	"iter"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
)

// ValidateManifests checks every document of a YAML or JSON file.
func (v *Validator) ValidateManifests(
	ctx context.Context, request *validatordv1.ValidateManifestsRequest,
) (*validatordv1.ValidateManifestsResponse, error) {
	v = v.begin(ctx)
	run, err := v.NewRun(request)
	if err != nil {
		return nil, err
	}
	v.budget.expectText(len(request.GetManifests()))
	chunks := Split(request.GetManifests())
	if err := run.learnAll(ctx, chunks); err != nil {
		return nil, err
	}
	response := &validatordv1.ValidateManifestsResponse{Valid: true}
	for chunk := range chunks {
		for document, err := range run.Check(chunk) {
			if err := cmp.Or(err, v.checkCount(len(response.GetDocuments()))); err != nil {
				return nil, err
			}
			v.budget.addDocument(document)
			response.Valid = response.GetValid() && document.GetValid()
			response.Documents = append(response.Documents, document)
		}
	}
	if len(response.GetDocuments()) == 0 {
		return nil, badRequest("manifests", "there is nothing to check: the text holds no document")
	}
	v.shortenDocuments(response, response.GetDocuments())
	return finish(v, response)
}

// learnAll counts its values apart from the request's, since the same text is read again to be checked.
func (r *Run) learnAll(ctx context.Context, chunks iter.Seq[Chunk]) error {
	budget := r.validator.budget
	budget.swapValues()
	defer budget.swapValues()
	for chunk := range chunks {
		if err := cmp.Or(r.Learn(chunk), budget.Err(), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (v *Validator) checkCount(before int) error {
	if before >= v.limits.Documents {
		return overLimit("manifests", "the text holds more than the limit of %d documents", v.limits.Documents)
	}
	return nil
}
