package kuberay

import (
	kuberayv1 "github.com/validatord/validatord/gen/validatord/kuberay/v1"
	"github.com/validatord/validatord/validators/internal/kind"
)

func validateRayCluster(in kind.Input[*kuberayv1.RayCluster]) kind.Facts {
	spec := in.Object.GetSpec()
	owner := newOwner(in.Root, rayCluster, in.Object.GetMetadata())
	c := newCluster(owner, in.Root.Child("spec"), spec)
	c.validate(in.Previous.GetSpec())
	origin := in.Object.GetMetadata().GetLabels()[originLabel]
	if origin == rayJob || origin == rayService {
		c.refuseUpgradeStrategy(origin)
	}
	return kind.Facts{Roles: c.launch(), Deferred: spec.GetSuspend(), RayGroups: c.nodes}
}
