package validators

import (
	"slices"
	"strconv"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/quota"
)

// maxQuotas bounds the quotas that a request gives for one namespace, since each job is compared with them all.
const maxQuotas = 100

// quotas holds ResourceQuotas by namespace.
type quotas map[string][]quota.Quota

func (q *quotas) add(field string, namespace meta.Namespace, added quota.Quota) error {
	if *q == nil {
		*q = quotas{}
	}
	name := namespace.OrDefault()
	if len((*q)[name]) == maxQuotas {
		return overLimit(field, "namespace %q has more than the limit of %d ResourceQuotas", name, maxQuotas)
	}
	(*q)[name] = append((*q)[name], added)
	return nil
}

// of returns the quotas of a job's namespace.
func (q quotas) of(job *object) []quota.Quota {
	if len(q) == 0 || job.kind == nil {
		return nil
	}
	return q[job.ownNamespace().OrDefault()]
}

// countQuotas charges a request's budget for comparing a job with quotas.
func (v *Validator) countQuotas(quotas int, facts kind.Facts) error {
	const comparisonsPerRole = 20
	return v.budget.compare("quotas", quotas*len(facts.Roles)*comparisonsPerRole)
}

// checkQuotas compares a job with quotas. stored is the zero object unless this is an update.
func (o *object) checkQuotas(quotas []quota.Quota, facts kind.Facts, stored object) {
	if len(quotas) > 0 && len(facts.Roles) > 0 {
		quota.Check(quotas, o.quotaJob(facts), stored.quotaJob(stored.validate(nil)))
	}
}

func (o *object) quotaJob(facts kind.Facts) quota.Job {
	if o.kind == nil {
		return quota.Job{}
	}
	chargedAlready := slices.ContainsFunc(o.message.GetMetadata().GetOwnerReferences(), isJobController)
	return quota.Job{Roles: facts.Roles, Deferred: facts.Deferred || chargedAlready}
}

// isJobController reports whether an owner is a job, whose own pods are the ones that are charged.
// It goes by the API group, since a job may own its pods through an object in between, such as a ReplicaSet.
func isJobController(owner *kubev1.OwnerReference) bool {
	group, _ := splitAPIVersion(owner.GetApiVersion())
	inGroup := func(k *kind.Kind) bool { return k.Group == group && k.Purpose == kind.RunsPods }
	return owner.GetController() && findKind(inGroup) != nil
}

var quotaKind = kindOf((*kubev1.ResourceQuota)(nil))

// readQuotas returns a request's quotas.
func (v *Validator) readQuotas(options settings, request *validatordv1.ValidateJobRequest) (quotas, error) {
	// A quota that cannot be read must not pass as none because a rule is switched off.
	options.Disabled = nil
	var all quotas
	add := func(field string, i int, o object) error {
		facts := o.validate(nil)
		if err := firstError(field+"["+strconv.Itoa(i)+"]", o.finish()); err != nil {
			return err
		}
		return all.add(field, o.ownNamespace(), facts.Quota())
	}
	for i, typed := range request.GetQuotas() {
		if err := add("quotas", i, options.fromMessage(quotaKind, typed)); err != nil {
			return nil, err
		}
	}
	for i, text := range request.GetQuotaManifests() {
		document, err := v.onlyDocument("quota_manifests", text.GetText())
		if err != nil {
			return nil, err
		}
		if err := add("quota_manifests", i, options.fromDocument(quotaKind, &document)); err != nil {
			return nil, err
		}
	}
	return all, nil
}
