package demand_test

import (
	"math"
	"testing"

	"github.com/validatord/validatord/validators/internal/demand"
	"github.com/validatord/validatord/validators/internal/requirement"
)

type amounts = map[string]float64

func TestWhatRayDetectsIsNeverRuledOut(t *testing.T) {
	const a100, label = "accelerator_type:A100", "ray.io/accelerator-type"
	gpu := amounts{"GPU": 1}
	for name, test := range map[string]struct {
		group  demand.Group
		wanted amounts
		label  string
		want   demand.Answer
	}{
		"CPU not stated":          {wanted: amounts{"CPU": 1}, want: demand.Maybe},
		"memory not stated":       {wanted: amounts{"memory": 1}, want: demand.Maybe},
		"CPU stated as none":      {group: demand.Group{Resources: amounts{"CPU": 0}}, wanted: amounts{"CPU": 1}},
		"CPU of a running node":   {group: demand.Group{Running: true}, wanted: amounts{"CPU": 1}},
		"GPU not stated":          {wanted: gpu},
		"resources not known":     {demand.Group{MoreResources: true}, gpu, "", demand.Maybe},
		"model of a GPU":          {demand.Group{Resources: gpu}, amounts{a100: 0.001}, "", demand.Maybe},
		"model with no GPU":       {wanted: amounts{a100: 0.001}},
		"model stated":            {demand.Group{Resources: amounts{a100: 1}}, amounts{a100: 0.001}, "", demand.Yes},
		"label of a GPU's model":  {demand.Group{Resources: gpu}, nil, label, demand.Maybe},
		"label with no GPU":       {label: label},
		"label of our own":        {group: demand.Group{Resources: gpu}, label: "team"},
		"labels not known":        {demand.Group{MoreLabels: true}, nil, "team", demand.Maybe},
		"the head, on a worker":   {wanted: amounts{demand.HeadResource: 0.001}},
		"a TPU slice's resources": {demand.Group{Resources: amounts{"TPU": 4}}, amounts{"x": 1}, "", demand.Maybe},
	} {
		var selector []requirement.Requirement
		if test.label != "" {
			selector = requirement.FromLabels(map[string]string{test.label: "a"})
		}
		test.group.Count = 1
		request, groups := demand.NewRequest(test.wanted, selector), []demand.Group{test.group}
		if got := request.Fit(groups); got != test.want || (request.Explain(groups) == "") != (got == demand.Yes) {
			t.Errorf("%s: %v, %s", name, got, request.Explain(groups))
		}
		shapes := []demand.Shape{{Request: request, Count: 1}}
		for _, strategy := range []string{demand.Pack, demand.StrictPack, demand.StrictSpread} {
			got := demand.Place(shapes, strategy, groups, demand.NewEffort(t.Context(), 1e4))
			if got.Answer != test.want {
				t.Errorf("%s, with %s: %v", name, strategy, got)
			}
		}
	}
}

func TestAmountsAreCountedInRaysUnits(t *testing.T) {
	groups := []demand.Group{{Count: math.MaxInt32, Resources: amounts{"CPU": 1, "GPU": 2, "memory": 1e14}}}
	for _, test := range []struct {
		wanted  amounts
		perNode int64
	}{
		{amounts{"CPU": 0.1}, 10},
		{amounts{"CPU": 1.00009}, 1},
		{amounts{"CPU": 1.0002}, 0},
		{amounts{"GPU": 0.4}, 4},
		{amounts{"memory": 1e300}, 0},
	} {
		if got := demand.NewRequest(test.wanted, nil).Capacity(groups); got != test.perNode*math.MaxInt32 {
			t.Errorf("%v: %d", test.wanted, got)
		}
	}
	if got := demand.NewRequest(amounts{"memory": 1}, nil).Capacity(groups); got != math.MaxInt64 {
		t.Errorf("a count that overflows is %d", got)
	}
}

func TestAGroupWithNoNodesIsNamed(t *testing.T) {
	groups := []demand.Group{{Name: "head", Count: 1}, {Name: "gpu", Resources: amounts{"GPU": 1}}}
	const want = `needs 1 GPU, and no node has any; "gpu" would do, but it can have no nodes`
	if got := demand.NewRequest(amounts{"GPU": 1}, nil).Explain(groups); got != want {
		t.Error(got)
	}
}
