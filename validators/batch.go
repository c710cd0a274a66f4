package validators

import (
	"cmp"
	"context"
	"errors"
	"unicode/utf8"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
)

// ValidateBatch answers many requests. A bad item gets a status, and fails nothing else.
func (v *Validator) ValidateBatch(
	ctx context.Context, request *validatordv1.ValidateBatchRequest,
) (*validatordv1.ValidateBatchResponse, error) {
	items := request.GetItems()
	if len(items) == 0 {
		return nil, badRequest("items", "there is nothing to check; add an item")
	}
	if err := v.CheckBatchSize(len(items)); err != nil {
		return nil, err
	}
	v = v.begin(ctx)
	response := &validatordv1.ValidateBatchResponse{Valid: true, Outcomes: make([]*validatordv1.Outcome, len(items))}
	outcomes := make([]validatordv1.Outcome, len(items))
	documents := 0
	for i, item := range items {
		outcome := &outcomes[i]
		valid, err := v.answerItem(ctx, item, outcome)
		documents += len(outcome.GetManifests().GetDocuments())
		if err := cmp.Or(v.budget.Err(), err, v.checkCount(documents-1)); err != nil {
			return nil, err
		}
		response.Valid = response.GetValid() && valid
		response.Outcomes[i] = outcome
	}
	if excess := v.excess(response); excess > 0 {
		shorten(listingsOfOutcomes(response.GetOutcomes()...), excess)
	}
	return finish(v, response)
}

// answerItem fills in an outcome. It returns an error only if the whole batch must fail.
func (v *Validator) answerItem(
	ctx context.Context, item *validatordv1.Item, outcome *validatordv1.Outcome,
) (valid bool, err error) {
	// Protobuf cannot carry a string that is not UTF-8, so a client could not read the reply.
	if !utf8.ValidString(item.GetId()) {
		return false, badRequest("items", "the id %q is not UTF-8", item.GetId())
	}
	outcome.Id = item.GetId()
	listedBefore := v.budget.replyBytes
	valid, err = v.answer(ctx, item, outcome)
	if bad, ok := errors.AsType[*RequestError](err); ok {
		outcome.Reply, err = &validatordv1.Outcome_Status{Status: bad.Status()}, nil
	}
	// The outcome is counted as a whole, in place of its parts.
	v.budget.replyBytes = listedBefore
	if err == nil && !v.budget.fits(outcome) {
		for _, listing := range listingsOfOutcomes(outcome) {
			listing.keep(1)
		}
	}
	return valid, err
}

func listingsOfOutcomes(outcomes ...*validatordv1.Outcome) []listing {
	var listings []listing
	for _, outcome := range outcomes {
		switch reply := outcome.GetReply().(type) {
		case *validatordv1.Outcome_Labels:
			listings = append(listings, listing{&reply.Labels.Violations, &reply.Labels.Omitted})
		case *validatordv1.Outcome_Selector:
			listings = append(listings, listing{&reply.Selector.Violations, &reply.Selector.Omitted})
		case *validatordv1.Outcome_Job:
			listings = append(listings, listing{&reply.Job.Violations, &reply.Job.Omitted})
		case *validatordv1.Outcome_Provisioning:
			listings = append(listings, listing{&reply.Provisioning.Violations, &reply.Provisioning.Omitted})
		case *validatordv1.Outcome_Manifests:
			listings = append(listings, listingsOf(reply.Manifests.GetDocuments()...)...)
		}
	}
	return listings
}

// CheckBatchSize refuses too many items. A transport may ask before it decodes them.
func (v *Validator) CheckBatchSize(items int) error {
	if items > v.limits.BatchItems {
		return overLimit("items", "there are %d items; the limit is %d", items, v.limits.BatchItems)
	}
	return nil
}

func (v *Validator) answer(
	ctx context.Context, item *validatordv1.Item, outcome *validatordv1.Outcome,
) (valid bool, _ error) {
	switch request := item.GetRequest().(type) {
	case *validatordv1.Item_Labels:
		reply, err := v.ValidateLabels(ctx, request.Labels)
		outcome.Reply = &validatordv1.Outcome_Labels{Labels: reply}
		return reply.GetValid(), err
	case *validatordv1.Item_Selector:
		reply, err := v.ValidateSelector(ctx, request.Selector)
		outcome.Reply = &validatordv1.Outcome_Selector{Selector: reply}
		return reply.GetValid(), err
	case *validatordv1.Item_Job:
		reply, err := v.ValidateJob(ctx, request.Job)
		outcome.Reply = &validatordv1.Outcome_Job{Job: reply}
		return reply.GetValid(), err
	case *validatordv1.Item_Provisioning:
		reply, err := v.ValidateProvisioning(ctx, request.Provisioning)
		outcome.Reply = &validatordv1.Outcome_Provisioning{Provisioning: reply}
		return reply.GetValid(), err
	case *validatordv1.Item_Manifests:
		reply, err := v.ValidateManifests(ctx, request.Manifests)
		outcome.Reply = &validatordv1.Outcome_Manifests{Manifests: reply}
		return reply.GetValid(), err
	}
	return false, badRequest("request", "the item holds no request")
}
