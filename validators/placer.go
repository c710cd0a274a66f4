package validators

import (
	"sync"
	"sync/atomic"

	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/pod"
)

// placer holds what a run has learnt of the cluster.
type placer struct {
	places []*placement.Place
	once   sync.Once
	built  *placement.Cluster
	// steps counts the comparisons so far.
	steps atomic.Int64
}

func (p *placer) learn(facts kind.Facts) {
	if facts.Supply != nil {
		p.places = append(p.places, facts.Supply().Place)
	}
}

// cluster may be called only once all is learnt.
func (p *placer) cluster() *placement.Cluster {
	p.once.Do(func() { p.built = placement.NewCluster(p.places) })
	return p.built
}

// spend counts the placement of one job against the limit.
func (r *Run) spend(roles []pod.Role) error {
	limit := r.validator.limits.Comparisons
	if r.placer.steps.Add(r.placer.cluster().Steps(roles)) <= int64(limit) {
		return nil
	}
	return overLimit("manifests", "placing these jobs on %d pools and nodes is over the limit of %d comparisons; "+
		"send fewer at once", len(r.placer.places), limit)
}

func (r *Run) warnOfPlacement(roles []pod.Role) error {
	if err := r.spend(roles); err != nil {
		return err
	}
	r.placer.cluster().Warn(roles)
	return nil
}
