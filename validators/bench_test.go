package validators_test

import (
	"fmt"
	"testing"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func BenchmarkManifest(b *testing.B) {
	for _, kind := range validators.Kinds() {
		base := cases.Base(kind.Name)
		for form, text := range map[string][]byte{"json": base, "yaml": cases.YAML(base)} {
			b.Run(form+"/"+kind.Name, func(b *testing.B) {
				request := &validatordv1.ValidateManifestsRequest{Manifests: text}
				for b.Loop() {
					response, err := kindtest.Validator.ValidateManifests(b.Context(), request)
					if !response.GetValid() {
						b.Fatal(response, err)
					}
				}
			})
		}
	}
}

func BenchmarkTypedJob(b *testing.B) {
	for _, described := range validators.Kinds() {
		kind := described.Name
		if !described.IsJob {
			continue
		}
		b.Run(kind, func(b *testing.B) {
			job, _ := cases.Typed(kind, cases.Base(kind))
			request := new(validatordv1.ValidateJobRequest)
			cases.Set(request, "job", job)
			for b.Loop() {
				if response, err := kindtest.Validator.ValidateJob(b.Context(), request); !response.GetValid() {
					b.Fatal(response, err)
				}
			}
		})
	}
}

// scale runs a benchmark at each size. The time for one unit stays level if the growth is linear.
func scale(b *testing.B, unit string, sizes []int, prepare func(size int) func() bool) {
	b.Helper()
	for _, size := range sizes {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			work := prepare(size)
			for b.Loop() {
				if !work() {
					b.Fatal("the reply is not the one expected")
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/"+unit)
		})
	}
}

func BenchmarkGrowthOfInvalidJob(b *testing.B) {
	scale(b, "container", []int{2, 20, 200, 2000}, func(size int) func() bool {
		containers := kindtest.Repeat(size, "{name: C%d, imag: a, resources: {requests: {cpu: 2}, limits: {cpu: 1}}, "+
			"volumeMounts: [{name: date, mountPath: /a}]},")
		job := cases.Patched("PodSpec", "containers: ["+containers+"]")
		request := &validatordv1.ValidateManifestsRequest{Manifests: job}
		return func() bool {
			response, err := kindtest.Validator.ValidateManifests(b.Context(), request)
			return err == nil && !response.GetValid()
		}
	})
}

func BenchmarkGrowthOfMatch(b *testing.B) {
	scale(b, "node", []int{50, 500, 5000}, func(size int) func() bool {
		request := kindtest.Parse(b, "label_selector: {gpu: 'in(A100,H100)', rack: '7', tier: '!spot'}\nnodes: ["+
			kindtest.Repeat(size, "{name: node-%d, labels: {gpu: A100, rack: '%[1]d', zone: a}},")+"]",
			new(validatordv1.MatchSelectorRequest))
		return func() bool {
			response, _ := kindtest.Validator.MatchSelector(b.Context(), request)
			return len(response.GetMismatches()) == size-1
		}
	})
}
