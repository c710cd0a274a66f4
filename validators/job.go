package validators

import (
	"context"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quota"
)

// ValidateJob checks an object of a kind that runs pods.
func (v *Validator) ValidateJob(
	_ context.Context, request *validatordv1.ValidateJobRequest,
) (*validatordv1.ValidateJobResponse, error) {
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
	response := &validatordv1.ValidateJobResponse{Kind: job.kindName()}
	if job.root.Valid() {
		response.Roles = describeRoles(facts.Roles)
	}
	quotas, err := v.readQuotas(options, request)
	if err != nil {
		return nil, err
	}
	if len(quotas) > 0 && len(facts.Roles) > 0 {
		quota.Validate(quotas[job.ownNamespace().OrDefault()], facts.Roles, previous.validate(nil).Roles)
	}
	result := job.finish()
	response.Valid, response.Violations, response.Omitted = result.Valid, result.Violations, result.Omitted
	return response, nil
}

func describeRoles(roles []pod.Role) []*validatordv1.Role {
	described := make([]*validatordv1.Role, len(roles))
	for i, role := range roles {
		described[i] = &validatordv1.Role{
			Name: role.Name, Pods: role.Count,
			Requests: pod.Requests(role.Pod.Spec).Texts(), Limits: pod.Limits(role.Pod.Spec).Texts(),
		}
	}
	return described
}

// ValidateProvisioning checks an object of a kind that provisions nodes.
func (v *Validator) ValidateProvisioning(
	_ context.Context, request *validatordv1.ValidateProvisioningRequest,
) (*validatordv1.ValidateProvisioningResponse, error) {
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
	return &validatordv1.ValidateProvisioningResponse{
		Valid: result.Valid, Violations: result.Violations, Omitted: result.Omitted, Kind: current.kindName(),
	}, nil
}
