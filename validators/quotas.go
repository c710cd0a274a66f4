package validators

import (
	"strconv"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/quota"
)

// maxQuotas bounds the quotas of one namespace, since each job is compared with them all.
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
