package placement

import (
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// demand is what a role's pods ask of a node, worked out once for all candidates.
type demand struct {
	pod.Role
	// requests holds only those above zero.
	requests quantity.List
	// terms are alternatives. Each includes the node selector.
	terms       []term
	tolerations map[toleration]bool
	// unprovisionable says why Karpenter passes over the pod, if it does.
	unprovisionable string
}

type term struct {
	// written is for nodes, and normalized for Karpenter.
	written, normalized, fields requirement.Conditions
	// void marks an empty term, which no node matches.
	void bool
}

// toleration is a toleration with "" for any key or effect.
type toleration struct {
	key, value, effect string
	anyValue           bool
}

func newDemand(role pod.Role) *demand {
	spec := role.Pod.Spec
	d := &demand{Role: role, requests: pod.Requests(spec), tolerations: map[toleration]bool{}}
	d.requests = slices.DeleteFunc(d.requests, func(request quantity.Amount) bool { return request.Quantity.Sign() <= 0 })
	for _, t := range spec.GetTolerations() {
		d.tolerations[toleration{t.GetKey(), t.GetValue(), t.GetEffect(), t.GetOperator() == "Exists"}] = true
	}
	selector := requirement.FromLabels(spec.GetNodeSelector())
	for _, written := range pod.RequiredTerms(spec) {
		d.addTerm(selector, written)
	}
	if len(d.terms) == 0 {
		d.addTerm(selector, nil)
	}
	if spec.GetNodeName() != "" {
		d.unprovisionable = "names its node"
	}
	return d
}

func (d *demand) addTerm(selector []requirement.Requirement, written *kubev1.NodeSelectorTerm) {
	all := slices.Concat(selector, requirement.FromExpressions(written.GetMatchExpressions()))
	t := term{
		written: requirement.Combine(all), normalized: requirement.Combine(Normalize(all)),
		fields: requirement.Combine(requirement.FromExpressions(written.GetMatchFields())),
		void:   written != nil && len(written.GetMatchExpressions())+len(written.GetMatchFields()) == 0,
	}
	if _, byHost := t.written.Get(HostnameKey); byHost {
		d.unprovisionable = "selects on " + HostnameKey
	} else if len(t.fields) > 0 {
		d.unprovisionable = "selects with matchFields"
	}
	d.terms = append(d.terms, t)
}

// sizeOf returns how many terms a role has, and about how many steps it takes to go through them once.
func sizeOf(role pod.Role) (terms, steps int64) {
	spec := role.Pod.Spec
	terms = int64(max(len(pod.RequiredTerms(spec)), 1))
	steps = terms * int64(len(spec.GetNodeSelector())+1)
	for _, t := range pod.RequiredTerms(spec) {
		for _, e := range slices.Concat(t.GetMatchExpressions(), t.GetMatchFields()) {
			steps += int64(len(e.GetValues()) + 1)
		}
	}
	for _, c := range slices.Concat(spec.GetContainers(), spec.GetInitContainers()) {
		steps += int64(len(c.GetResources().GetRequests()) + len(c.GetResources().GetLimits()))
	}
	return terms, steps
}

func (d *demand) tolerates(key, value, effect string) bool {
	for _, e := range [...]string{effect, ""} {
		if d.tolerations[toleration{key, value, e, false}] || d.tolerations[toleration{key, "", e, true}] || d.tolerations[toleration{"", "", e, true}] {
			return true
		}
	}
	return false
}

func (d *demand) checkTaints(v *verdict, place *Place) {
	for _, taint := range place.taints {
		key, value, effect := taint.GetKey(), taint.GetValue(), taint.GetEffect()
		if (effect == "NoSchedule" || effect == "NoExecute") && !d.tolerates(key, value, effect) && v.fail() {
			if value != "" {
				key += "=" + value
			}
			v.because("%s has the taint %s:%s; %s does not tolerate it", place, key, effect, d.Name)
		}
	}
}

// checkTerms passes if any term does. Otherwise it gives the reasons of each.
func (d *demand) checkTerms(v *verdict, check func(*verdict, *term)) {
	for i := range d.terms {
		var trial verdict
		if check(&trial, &d.terms[i]); !trial.failed {
			return
		}
	}
	for i := 0; i < len(d.terms) && v.fail(); i++ {
		check(v, &d.terms[i])
	}
}

const maxReasons = 8

// verdict gathers why a candidate does not fit. Most are never shown, so words are made only on request.
type verdict struct {
	explains, failed bool
	reasons          []string
}

// fail records a failure, and returns whether a reason is wanted for it.
func (v *verdict) fail() bool {
	v.failed = true
	return v.explains && len(v.reasons) < maxReasons
}

func (v *verdict) because(format string, args ...any) {
	if reason := display.Sprintf(format, args...); !slices.Contains(v.reasons, reason) {
		v.reasons = append(v.reasons, reason)
	}
}
