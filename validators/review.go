package validators

import (
	"context"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/admission"
	"github.com/validatord/validatord/validators/internal/quota"
)

// Review is what an API server asks a validating webhook about.
type Review struct {
	// Kind is one of those that Kinds returns.
	Kind Kind
	// Object is JSON. So is Stored, which is empty unless this is an update.
	Object, Stored string
	Namespace      string
	// Quotas are those of the namespace, as the cluster has them.
	Quotas []*kubev1.ResourceQuota
	// Disable lists the rules to switch off, by id or dotted prefix.
	Disable []string
}

// Decision is the answer to a Review.
type Decision struct {
	// Errors are the reasons to deny the object. If there is none, it is allowed.
	Errors []*validatordv1.Violation
	// Warnings include the errors that are no reason to deny it.
	Warnings []*validatordv1.Violation
}

// Review checks an object as a webhook must. It denies nothing that the cluster's own schema has already judged, and
// no error that the stored version had too.
func (v *Validator) Review(ctx context.Context, review Review) (Decision, error) {
	options, err := v.newSettings(&validatordv1.ValidateJobRequest{
		Disable: review.Disable, UnknownFields: validatordv1.UnknownFields_UNKNOWN_FIELDS_WARN,
	}, review.Namespace)
	if err != nil {
		return Decision{}, err
	}
	var c admission.Case
	var current, stored object
	if review.Stored != "" {
		// It has a budget of its own: one that is over a limit must not keep the object from being mended.
		stored, _ = v.begin(ctx).readText(options, "stored", review.manifest(review.Stored))
		c.Stored = func() (created, unchanged admission.Findings) {
			return stored.checkAgain(object{}), stored.checkAgain(stored)
		}
		c.AsNew = func() admission.Findings { return current.checkAgain(object{}) }
	}
	v = v.begin(ctx)
	current, err = v.readText(options, "object", review.manifest(review.Object))
	if err != nil && review.Stored != "" && stored.kind == nil {
		// Both are over a limit, and the update may be the one that suspends the object.
		return Decision{}, ctx.Err()
	}
	if err != nil {
		return Decision{}, err
	}

	facts := current.validate(stored.message)
	if err := v.countQuotas(len(review.Quotas), facts); err != nil {
		return Decision{}, err
	}
	var quotas []quota.Quota
	for _, given := range review.Quotas {
		quotas = append(quotas, quota.Read(given))
	}
	current.checkQuotas(quotas, facts, stored)
	c.Kind, c.Findings, c.Deferred = current.kind, current.findings(), facts.Deferred
	errors, warnings := admission.Decide(c)
	return Decision{errors, warnings}, nil
}

func (r *Review) manifest(text string) *validatordv1.Manifest {
	return &validatordv1.Manifest{Kind: r.Kind.Name, Text: text}
}

// findings finishes an object that came as text.
func (o *object) findings() admission.Findings {
	findings := admission.Findings{Result: o.finish()}
	if o.kind != nil {
		findings.Root = o.document.Root
	}
	return findings
}

// checkAgain checks an object's text in a report of its own.
func (o *object) checkAgain(previous object) admission.Findings {
	if o.kind == nil {
		return admission.Findings{}
	}
	again := o.fromDocument(o.kind, o.document)
	again.validate(previous.message)
	return again.findings()
}
