package validators

import (
	"context"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/pod"
)

// ValidateJob checks an object of a kind that runs pods.
func (v *Validator) ValidateJob(
	ctx context.Context, request *validatordv1.ValidateJobRequest,
) (*validatordv1.ValidateJobResponse, error) {
	v = v.begin(ctx)
	if err := checkNamespace(request.GetNamespace()); err != nil {
		return nil, err
	}
	options, err := v.newSettings(request, request.GetNamespace())
	if err != nil {
		return nil, err
	}
	given, stored := chosenMessage(request.GetJob()), chosenMessage(request.GetPrevious())
	job, previous, err := v.readVersions(options, "job", kind.RunsPods, given, stored)
	if err != nil {
		return nil, err
	}
	facts := job.validate(previous.message)
	var roles []pod.Role
	if job.root.Valid() {
		roles = facts.Roles
	}
	all, err := v.readQuotas(options, request)
	if err != nil {
		return nil, err
	}
	quotas := all.of(&job)
	if err := v.countQuotas(len(quotas), facts); err != nil {
		return nil, err
	}
	job.checkQuotas(quotas, facts, previous)

	result := job.finish()
	response := &validatordv1.ValidateJobResponse{
		Valid: result.Valid, Violations: result.Violations, Omitted: result.Omitted, Kind: job.kindName(),
	}
	v.fitViolations(response, listing{&response.Violations, &response.Omitted})
	v.listRoles(response, roles)
	return finish(v, response)
}

// fitViolations counts a reply that holds one result, and leaves out the violations that it has no room for.
func (v *Validator) fitViolations(reply replyPart, violations listing) {
	if !v.budget.fits(reply) {
		violations.keep(1)
	}
}

// listRoles adds roles to a reply for as long as it has room.
func (v *Validator) listRoles(response *validatordv1.ValidateJobResponse, roles []pod.Role) {
	for i, role := range roles {
		described := &validatordv1.Role{
			Name: role.Name, Pods: role.Count,
			Requests: pod.Requests(role.Pod.Spec).Texts(), Limits: pod.Limits(role.Pod.Spec).Texts(),
		}
		if !v.budget.fits(described) {
			response.OmittedRoles = new(int32(len(roles) - i))
			return
		}
		response.Roles = append(response.Roles, described)
	}
}

// ValidateProvisioning checks an object of a kind that provisions nodes.
func (v *Validator) ValidateProvisioning(
	ctx context.Context, request *validatordv1.ValidateProvisioningRequest,
) (*validatordv1.ValidateProvisioningResponse, error) {
	v = v.begin(ctx)
	options, err := v.newSettings(request, "")
	if err != nil {
		return nil, err
	}
	given, stored := chosenMessage(request.GetProvisioning()), chosenMessage(request.GetPrevious())
	current, previous, err := v.readVersions(options, "provisioning", kind.Provisions, given, stored)
	if err != nil {
		return nil, err
	}
	current.validate(previous.message)
	result := current.finish()
	response := &validatordv1.ValidateProvisioningResponse{
		Valid: result.Valid, Violations: result.Violations, Omitted: result.Omitted, Kind: current.kindName(),
	}
	v.fitViolations(response, listing{&response.Violations, &response.Omitted})
	return finish(v, response)
}
