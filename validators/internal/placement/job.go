package placement

import (
	"cmp"
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
)

// Job is what placement keeps of an object that runs pods. It holds on to none of the object's containers.
type Job struct {
	roles     []*role
	namespace string
	// mayBeRunning says that some of the job's pods may be among those that use up the cluster's room.
	mayBeRunning bool
	settled      bool
}

// role is a group of like pods, as far as that bears on where they run.
type role struct {
	name  string
	count int32
	// perNode says that there is one pod for each node. isDaemon is also true of a single one of those pods.
	perNode, isDaemon bool
	// follows says that the role starts only when others have finished.
	follows bool
	// requests holds only those above zero.
	requests    quantity.List
	nodeName    string
	selector    map[string]string
	affinity    []*kubev1.NodeSelectorTerm
	tolerations []*kubev1.Toleration
	// queue names the role's LocalQueue, if it has one.
	queue string
	notes []string
}

// Origin is the object that runs a job's pods.
type Origin struct {
	Metadata  *kubev1.ObjectMeta
	Namespace meta.Namespace
	// IsStored says that it was read from a cluster.
	IsStored bool
}

// IsSettled reports whether a role is one pod that has a node already, or has finished.
func IsSettled(r pod.Role) bool { return r.Exists && (r.Finished || r.Pod.Spec.GetNodeName() != "") }

// NewJob keeps what placement needs of an object's roles.
func NewJob(origin Origin, roles []pod.Role, spend Spend) (Job, error) {
	job := Job{namespace: origin.Namespace.OrDefault()}
	m := meter{report: spend}
	for _, written := range roles {
		r := newRole(written)
		r.queue = cmp.Or(origin.Metadata.GetLabels()[queueLabel], r.queue)
		if written.Exists {
			r.isDaemon = slices.ContainsFunc(origin.Metadata.GetOwnerReferences(), isDaemonSet)
		}
		job.mayBeRunning, job.settled = origin.IsStored && !written.Exists, IsSettled(written)
		switch {
		case written.Finished:
			r = new(role)
		case job.settled:
			r = &role{nodeName: r.nodeName, requests: r.requests}
		}
		if !m.spend(stepsPerKeptValue * (1 + r.size())) {
			break
		}
		job.roles = append(job.roles, r)
	}
	return job, m.flush()
}

func isDaemonSet(owner *kubev1.OwnerReference) bool { return owner.GetKind() == "DaemonSet" }

// Roles returns how many roles the job has.
func (j Job) Roles() int { return len(j.roles) }

// Settled reports whether the job is a pod that has a node already, or has finished. It is not to be placed.
func (j Job) Settled() bool { return j.settled }

// PerNode reports whether the job runs one pod on each node.
func (j Job) PerNode() bool { return len(j.roles) > 0 && j.roles[0].perNode }

// maxRoleName is the length of the longest name that Kubernetes takes.
const maxRoleName = 253

func newRole(written pod.Role) *role {
	spec := written.Pod.Spec
	r := &role{
		name: display.Escape(display.Clip(written.Name, maxRoleName)), count: written.Count,
		perNode: written.PerNode, isDaemon: written.PerNode, follows: written.Follows,
		nodeName: spec.GetNodeName(), selector: spec.GetNodeSelector(),
		affinity: pod.RequiredTerms(spec), tolerations: spec.GetTolerations(),
		queue: written.Pod.Labels[queueLabel],
	}
	for _, request := range pod.Requests(spec) {
		if request.Quantity.Sign() > 0 {
			r.requests = append(r.requests, request)
		}
	}
	if gates := spec.GetSchedulingGates(); len(gates) > 0 {
		r.notes = append(r.notes,
			display.Sprintf("%s is not scheduled until its gate %q is removed", r.name, gates[0].GetName()))
	}
	if len(spec.GetResourceClaims()) > 0 {
		r.notes = append(r.notes, display.Sprintf("%s has resource claims, which were not taken into account", r.name))
	}
	return r
}

// size counts the values that the role holds.
func (r *role) size() int {
	size := len(r.requests) + len(r.selector) + len(r.tolerations)
	for _, term := range r.affinity {
		size++
		for _, expression := range slices.Concat(term.GetMatchExpressions(), term.GetMatchFields()) {
			size += 2 + len(expression.GetValues())/4
		}
	}
	return size
}
