package validators

import (
	"cmp"
	"sync"
	"sync/atomic"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/pod"
)

// placer holds what a run has learnt of the cluster.
type placer struct {
	inventory placement.Inventory
	once      sync.Once
	cluster   *placement.Cluster
	// err is why the cluster could not be worked out.
	err error
	// steps counts the work so far.
	steps atomic.Int64
}

// isStored reports whether a document was read from a cluster. It is then part of the picture as it is, even with
// fields of a newer release, or values that a new object could not have.
func isStored(document *manifest.Document) bool {
	metadata, status := document.Root.Get("metadata"), document.Root.Get("status")
	return cmp.Or(metadata.Get("uid").Str(), metadata.Get("resourceVersion").Str(), status.Get("phase").Str()) != "" ||
		status.Get("conditions") != nil
}

// readForPlacement passes over the unknown fields of a stored object.
func (r *Run) readForPlacement(document *manifest.Document) object {
	s := r.settings
	if isStored(document) {
		s.unknownFields = validatordv1.UnknownFields_UNKNOWN_FIELDS_IGNORE
	}
	k := kindServed(document.APIVersion, document.Kind)
	if k != nil && k.Purpose == kind.Context && k.Informs&kind.Placement == 0 {
		k = nil
	}
	return s.fromDocument(k, document)
}

// learnSupply takes note of what an object adds to the cluster.
func (r *Run) learnSupply(document *manifest.Document) {
	o := r.readForPlacement(document)
	facts := o.validate(nil)
	if o.finish().Valid || isStored(document) {
		r.addSupply(&o, facts)
	}
}

func (r *Run) addSupply(o *object, facts kind.Facts) {
	if o.kind == nil {
		return
	}
	metadata, namespace := o.message.GetMetadata(), o.ownNamespace()
	if facts.Supply != nil {
		r.placer.inventory.Add(metadata, namespace, facts.Supply())
	}
	for _, role := range facts.Roles {
		if role.PerNode {
			r.placer.inventory.AddDaemon(metadata, namespace, role)
		}
	}
}

// cluster may be called only once all is learnt.
func (r *Run) cluster() (*placement.Cluster, error) {
	p := r.placer
	p.once.Do(func() { p.cluster, p.err = placement.NewCluster(p.inventory, r.settings.instanceTypes, r.spend) })
	return p.cluster, p.err
}

// spend counts steps of placement against the limit.
func (r *Run) spend(steps int) error {
	limit := r.validator.limits.Comparisons
	if r.placer.steps.Add(int64(steps)) > int64(limit) {
		return overLimit("manifests", "placing these jobs on these pools and nodes is over the limit of %d "+
			"comparisons; send fewer at once", limit)
	}
	return r.validator.budget.compare("manifests", steps)
}

func (r *Run) newJob(o *object, roles []pod.Role) (placement.Job, error) {
	origin := placement.Origin{
		Metadata: o.message.GetMetadata(), Namespace: o.ownNamespace(), IsStored: isStored(o.document),
	}
	return placement.NewJob(origin, roles, r.spend)
}

func (r *Run) warnOfPlacement(o *object, roles []pod.Role) error {
	cluster, err := r.cluster()
	if err != nil {
		return err
	}
	job, err := r.newJob(o, roles)
	if err != nil {
		return err
	}
	return cluster.NewExplainer(r.spend).Warn(job, roles)
}
