package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
)

// timeKinds times one manifest of each kind through each interface.
func (s *service) timeKinds(ctx context.Context) {
	heading("Kind", "Library, YAML", "gRPC, typed", "REST, JSON", "Webhook", "Command")
	for _, kind := range validators.Kinds() {
		object := s.sampleJSON(kind.Name)
		times, err := medians(ctx, [][]string{{s.validatord, "check"}}, s.save("one.yaml", s.samples[kind.Name]), 21)
		s.err = errors.Join(s.err, err)
		row(kind.Name,
			fmt.Sprintf("%d µs", inProcess(ctx, s.samples[kind.Name]).Microseconds()),
			perSecond(s.measureBriefly(ctx, s.typed(kind))),
			perSecond(s.measureBriefly(ctx, s.post("manifests:validate", object))),
			perSecond(s.measureBriefly(ctx, s.post("admission", review(kind, object)))),
			milliseconds(times[0]))
	}
}

// measureBriefly is for the tables with many cells.
func (s *service) measureBriefly(ctx context.Context, l load) float64 {
	full := s.duration
	s.duration /= 4
	defer func() { s.duration = full }()
	return s.measure(ctx, l)
}

// inProcess returns the time of one call of the library, on one goroutine.
func inProcess(ctx context.Context, text []byte) time.Duration {
	const calls = 2000
	validator, request := validators.New(validators.Limits{}), &validatordv1.ValidateManifestsRequest{Manifests: text}
	start := time.Now()
	for range calls {
		if _, err := validator.ValidateManifests(ctx, request); err != nil {
			panic(err)
		}
	}
	return time.Since(start) / calls
}

func (s *service) typed(kind validators.Kind) load {
	message, err := kind.Parse(s.samples[kind.Name])
	if err != nil {
		panic(err)
	}
	if kind.IsJob {
		request := new(validatordv1.ValidateJobRequest)
		cases.Set(request, "job", message)
		return overGRPC(s.grpc+"ValidateJob", request)
	}
	request := new(validatordv1.ValidateProvisioningRequest)
	cases.Set(request, "provisioning", message)
	return overGRPC(s.grpc+"ValidateProvisioning", request)
}

func review(kind validators.Kind, object []byte) []byte {
	return fmt.Appendf(nil, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1",
		"operation": "CREATE", "kind": {"group": %q, "version": %q, "kind": %q}, "object": %s}}`,
		kind.Group, kind.Versions[0], kind.Name, object)
}
