package validators

import (
	"cmp"
	"context"
	"iter"
	"slices"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

const (
	// A reply lists this many candidates in all, shared evenly by its roles, and within these bounds for each.
	listedCandidates        = 50_000
	leastListed, mostListed = 3, 5000
)

// Job is a valid job that is ready to be placed.
type Job struct {
	document *validatordv1.Document
	roles    []pod.Role
}

// ExplainPlacement holds each role of each job against the NodePools, Provisioners and Nodes given.
func (v *Validator) ExplainPlacement(
	ctx context.Context, request *validatordv1.ExplainPlacementRequest,
) (*validatordv1.ExplainPlacementResponse, error) {
	run, err := v.NewRun(&validatordv1.ValidateManifestsRequest{
		UnknownFields: request.GetUnknownFields(), Disable: request.GetDisable(), Placement: true,
		KubernetesVersion: request.GetKubernetesVersion(),
	})
	if err != nil {
		return nil, err
	}
	chunks := Split(request.GetManifests())
	if err := run.learnAll(ctx, chunks); err != nil {
		return nil, err
	}
	var jobs []Job
	var invalid []*validatordv1.Document
	room := listedPerReply * v.limits.Violations
	for chunk := range chunks {
		for job, refused := range run.Jobs(chunk) {
			if err := cmp.Or(ctx.Err(), v.checkCount(len(jobs)+len(invalid))); err != nil {
				return nil, err
			}
			if refused != nil {
				room -= keepViolations(refused, room)
				invalid = append(invalid, refused)
			} else {
				jobs = append(jobs, job)
			}
		}
	}
	return run.Explain(ctx, jobs, invalid)
}

// Jobs yields each valid job of a chunk, or else the verdict on a document that has errors.
func (r *Run) Jobs(chunk Chunk) iter.Seq2[Job, *validatordv1.Document] {
	return func(yield func(Job, *validatordv1.Document) bool) {
		for document := range r.documents(chunk) {
			o := r.read(&document)
			roles := o.validate(nil).Roles
			for i := range roles {
				// A Job outlives the report that this points into.
				roles[i].At = report.Field{}
			}
			more := true
			switch verdict := o.verdict(); {
			case !verdict.GetValid():
				more = yield(Job{}, verdict)
			case len(roles) > 0:
				more = yield(Job{verdict, roles}, nil)
			}
			if !more {
				return
			}
		}
	}
}

// Explain places jobs on what the run has learnt. The run must have placement among its options.
func (r *Run) Explain(ctx context.Context, jobs []Job, invalid []*validatordv1.Document) (*validatordv1.ExplainPlacementResponse, error) {
	if len(invalid) == 0 && len(jobs) == 0 {
		return nil, badRequest("manifests", "there is no job to place")
	}
	if len(invalid) == 0 && len(r.placer.places) == 0 {
		return nil, badRequest("manifests", "there is no NodePool, Provisioner or Node to place jobs on")
	}
	roles := 0
	for _, job := range jobs {
		if err := r.spend(job.roles); err != nil {
			return nil, err
		}
		roles += len(job.roles)
	}
	response := &validatordv1.ExplainPlacementResponse{Valid: len(invalid) == 0, Invalid: invalid}
	for _, job := range jobs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, placement := range r.placer.cluster().Explain(job.roles, min(max(listedCandidates/roles, leastListed), mostListed)) {
			placement.Kind, placement.Name, placement.Namespace = job.document.GetKind(), job.document.GetName(), job.document.Namespace
			response.Placements = append(response.Placements, placement)
		}
	}
	response.Feasible = !slices.ContainsFunc(response.GetPlacements(), func(p *validatordv1.Placement) bool { return !p.GetFeasible() }) &&
		!slices.ContainsFunc(invalid, func(d *validatordv1.Document) bool {
			k := checkedKindNamed(d.GetKind())
			return k == nil || k.Purpose == kind.RunsPods
		})
	return response, nil
}
