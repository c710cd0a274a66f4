package validators

import (
	"context"
	"errors"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
)

// ValidateBatch answers many requests. A bad item gets a status, and fails nothing else.
func (v *Validator) ValidateBatch(ctx context.Context, request *validatordv1.ValidateBatchRequest) (*validatordv1.ValidateBatchResponse, error) {
	items := request.GetItems()
	if len(items) == 0 {
		return nil, badRequest("items", "there is nothing to check; add an item")
	}
	if err := v.CheckBatchSize(len(items)); err != nil {
		return nil, err
	}
	response := &validatordv1.ValidateBatchResponse{Valid: true, Outcomes: make([]*validatordv1.Outcome, len(items))}
	outcomes := make([]validatordv1.Outcome, len(items))
	listed := 0
	for i, item := range items {
		outcome := &outcomes[i]
		valid, err := v.answer(ctx, item, outcome)
		// The limit on documents is the whole request's, or a batch could make a reply a thousand times as large.
		for _, document := range outcome.GetManifests().GetDocuments() {
			listed += 1 + len(document.GetViolations())
		}
		if most := v.limits.Documents + listedPerReply*v.limits.Violations; listed > most {
			return nil, overLimit("items", "the files hold more than the limit of %d documents and violations in all", most)
		}
		if err != nil {
			bad, ok := errors.AsType[*RequestError](err)
			if !ok {
				return nil, err
			}
			outcome.Reply = &validatordv1.Outcome_Status{Status: bad.Status()}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		outcome.Id, response.Outcomes[i], response.Valid = item.GetId(), outcome, response.GetValid() && valid
	}
	return response, nil
}

// CheckBatchSize refuses too many items. A transport may ask before it decodes them.
func (v *Validator) CheckBatchSize(items int) error {
	if items > v.limits.BatchItems {
		return overLimit("items", "there are %d items; the limit is %d", items, v.limits.BatchItems)
	}
	return nil
}

func (v *Validator) answer(ctx context.Context, item *validatordv1.Item, outcome *validatordv1.Outcome) (valid bool, _ error) {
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
