package validators

import (
	"cmp"
	"context"
	"slices"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/jsonsize"
	"github.com/validatord/validatord/validators/internal/placement"
)

// ExplainPlacement says where each role of each job can run, among the NodePools, Provisioners and Nodes given.
func (v *Validator) ExplainPlacement(
	ctx context.Context, request *validatordv1.ExplainPlacementRequest,
) (*validatordv1.ExplainPlacementResponse, error) {
	v, chunks, err := v.begin(ctx).takeInstanceTypes(Split(request.GetManifests()))
	if err != nil {
		return nil, err
	}
	run, err := v.NewRun(&validatordv1.ValidateManifestsRequest{
		UnknownFields: request.GetUnknownFields(), Disable: request.GetDisable(), Placement: true,
		KubernetesVersion: request.GetKubernetesVersion(), Namespace: request.GetNamespace(),
	})
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for chunk := range chunks {
		for entry, err := range run.entries(chunk, true) {
			if err := cmp.Or(err, v.checkCount(len(entries))); err != nil {
				return nil, err
			}
			v.budget.addDocument(entry.Document)
			entries = append(entries, entry)
		}
		if err := v.budget.Err(); err != nil {
			return nil, err
		}
	}
	response, err := run.Explain(ctx, entries, v.limits.ReplyBytes)
	if err != nil {
		return nil, err
	}
	v.shortenDocuments(response, response.GetInvalid())
	dropCandidates(response, v.excess(response))
	return finish(v, response)
}

// Explain places the jobs among some entries on what the run has learnt. It lists as many candidates as keep
// the reply to about a number of bytes, and at least one for each role.
func (r *Run) Explain(
	ctx context.Context, entries []Entry, replyBytes int,
) (*validatordv1.ExplainPlacementResponse, error) {
	cluster, err := r.cluster()
	if err != nil {
		return nil, err
	}
	explainer := cluster.NewExplainer(func(steps int) error { return cmp.Or(ctx.Err(), r.spend(steps)) })
	response, jobs := sortEntries(entries, explainer)
	if err := checkThereIsWork(response, jobs, cluster); err != nil {
		return nil, err
	}
	roles := 0
	for _, entry := range jobs {
		roles += entry.job.Roles()
	}
	room := replyRoom{left: replyBytes - replyReserve - jsonsize.Of(response), isFirm: r.validator.budget != nil}
	room.share = room.left / max(roles, 1)
	// A DaemonSet that runs nowhere leaves no pod waiting, so beside other work it is only overhead.
	isOtherWork := func(e Entry) bool { return !e.job.PerNode() }
	onlyDaemons := response.GetSettledPods() == 0 && !slices.ContainsFunc(jobs, isOtherWork)
	for _, entry := range jobs {
		placements, err := explainer.Explain(entry.job, func(p *validatordv1.Placement) placement.Lister {
			d := entry.Document
			p.Kind, p.Name, p.Namespace, p.Line, p.File = d.GetKind(), d.GetName(), d.Namespace, d.GetLine(), d.File
			return room.listerFor(p)
		})
		if err != nil {
			return nil, err
		}
		for _, p := range placements {
			if !p.GetFeasible() && (onlyDaemons || !p.GetPerNode()) {
				response.Feasible = false
			}
		}
		response.Placements = append(response.Placements, placements...)
		if room.isFirm && room.fixed > replyBytes {
			return nil, overLimit("manifests", "the answers for these %d roles are over the limit of %d bytes; "+
				"send fewer at once", roles, replyBytes)
		}
	}
	return response, nil
}

// sortEntries starts a reply with all that is not to be placed, and returns the rest.
func sortEntries(entries []Entry, explainer *placement.Explainer) (*validatordv1.ExplainPlacementResponse, []Entry) {
	response := &validatordv1.ExplainPlacementResponse{Valid: true, Feasible: true}
	var jobs []Entry
	for _, entry := range entries {
		switch {
		case !entry.Document.GetValid():
			response.Invalid = append(response.Invalid, entry.Document)
			response.Valid, response.Feasible = false, response.GetFeasible() && !entry.runsPods
		case entry.job.Settled():
			explainer.Occupy(entry.job)
			response.SettledPods++
		case entry.isJob():
			jobs = append(jobs, entry)
		case entry.runsPods:
			response.Unplaced = append(response.Unplaced, entry.Document)
		}
	}
	return response, jobs
}

func checkThereIsWork(response *validatordv1.ExplainPlacementResponse, jobs []Entry, cluster *placement.Cluster) error {
	switch hasPods := len(jobs) > 0 || response.GetSettledPods() > 0; {
	case !response.GetValid():
		return nil
	case !hasPods && len(response.GetUnplaced()) > 0:
		var names []string
		for _, document := range response.GetUnplaced() {
			names = append(names, document.GetKind()+" "+document.GetName())
		}
		return badRequest("manifests", "there is no job to place: validatord cannot tell the pods of %s", names)
	case !hasPods:
		return badRequest("manifests", "there is no job to place")
	case !cluster.HasPlaces():
		return badRequest("manifests", "there is no NodePool, Provisioner or Node to place jobs on")
	}
	return nil
}
