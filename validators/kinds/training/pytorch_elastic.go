package training

import (
	"math"

	pytorchv1 "github.com/validatord/validatord/gen/validatord/pytorch/v1"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	elasticRule = report.Declare(report.Rule{
		ID: "pytorch.elastic", Stage: report.Admission,
		Summary: "A job with an elasticPolicy has a Worker, and gives the number of processes once. " +
			"The policy's own nProcPerNode is deprecated, which is a warning.",
		Remedy:  "Add a Worker, and keep only spec.nprocPerNode.",
		Example: "# PyTorchJob\nspec: {elasticPolicy: {nProcPerNode: 8}}",
	})
	emptyRendezvousRule = report.Declare(report.Rule{
		ID: "pytorch.rendezvous-conf", Stage: report.Controller,
		Summary: "rdzvConf is not an empty list. The operator fails on one, and makes no pod.",
		Remedy:  "Remove rdzvConf.",
		Example: "# PyTorchJob\nspec: {elasticPolicy: {rdzvConf: []}}",
	})
	rendezvousRule = report.Declare(report.Rule{
		ID: "pytorch.rendezvous",
		Summary: "The pods of an elastic job can meet: their number is within the policy's bounds, " +
			"and torchrun can use its backend, address and mode.",
		Remedy:  "Keep the replicas of Master and Worker together between minReplicas and maxReplicas.",
		Example: "# PyTorchJob\nspec: {elasticPolicy: {minReplicas: 6, maxReplicas: 8}}",
	})
)

// bound is the least or the most nodes of an elastic job, with the field that sets it.
type bound struct {
	nodes int32
	at    report.Field
}

func (j *pytorchJob) validateElasticPolicy() {
	policy, at := j.spec.GetElasticPolicy(), j.at.Child("elasticPolicy")
	if policy == nil {
		return
	}
	if policy.NProcPerNode != nil {
		j.validateOldProcessCount(at.Child("nProcPerNode").OnKey())
	}
	if at.Child("rdzvConf").GivenEmpty() {
		at.Child("rdzvConf").Report(emptyRendezvousRule, "the operator fails on an empty list here; remove it")
	}
	if !j.has(pytorchWorker) {
		if j.replicasAt.Intact() {
			j.replicasAt.Key(pytorchWorker).Refuse(elasticRule, "",
				"an elastic job needs a Worker; add one, or remove elasticPolicy")
		}
		return
	}
	least, most := j.bounds(at, policy)
	isAutoscaled := len(policy.GetMetrics()) > 0 || at.Child("metrics").GivenEmpty()
	if isAutoscaled {
		validateAutoscaler(at.Child("metrics"), policy.GetMetrics(), least, most)
	} else if j.replicasAt.Intact() && at.Intact() {
		j.warnOfBounds(least, most)
	}
	j.warnOfRendezvous(at, policy)
}

func (j *pytorchJob) validateOldProcessCount(at report.Field) {
	if j.spec.NprocPerNode != nil {
		at.Refuse(elasticRule, "", "spec.nprocPerNode is set too, and the two exclude each other; remove this one")
		return
	}
	at.Lenient().Report(elasticRule, "nProcPerNode is deprecated; write the number as a string in spec.nprocPerNode")
}

// bounds fills in the operator's defaults: a missing bound is the other one, and with neither both are the workers.
func (j *pytorchJob) bounds(at report.Field, policy *pytorchv1.ElasticPolicy) (least, most bound) {
	least = bound{policy.GetMinReplicas(), at.Child("minReplicas")}
	most = bound{policy.GetMaxReplicas(), at.Child("maxReplicas")}
	switch {
	case policy.MinReplicas == nil && policy.MaxReplicas == nil:
		most.nodes = max(j.count(pytorchWorker), 1)
		return most, most
	case policy.MinReplicas == nil:
		return most, most
	case policy.MaxReplicas == nil:
		return least, least
	}
	return least, most
}

func (j *pytorchJob) warnOfBounds(least, most bound) {
	switch nodes := j.nodes(); {
	case least.nodes < 1:
		least.at.Report(rendezvousRule, "torchrun does not start with a bound of %d; write 1 or more", least.nodes)
	case most.nodes < least.nodes:
		most.at.Report(rendezvousRule, "torchrun does not start with a maximum below the minimum, %d", least.nodes)
	case nodes < int64(least.nodes):
		least.at.Report(rendezvousRule,
			"training waits for %d pods, and the job has %d; lower this, or add workers", least.nodes, nodes)
	case nodes > int64(most.nodes):
		most.at.Report(rendezvousRule,
			"only %d of the job's %d pods can join, and the others wait; set maxReplicas to %[2]d", most.nodes, nodes)
	}
}

func (j *pytorchJob) warnOfRendezvous(at report.Field, policy *pytorchv1.ElasticPolicy) {
	if policy.RdzvBackend != nil {
		at.Child("rdzvBackend").OneOf(rendezvousRule, policy.GetRdzvBackend(), "c10d", "etcd", "etcd-v2", "static")
	}
	if policy.RdzvPort != nil {
		at.Child("rdzvPort").Within(rendezvousRule, int64(policy.GetRdzvPort()), 1, math.MaxUint16)
	}
	if policy.GetStandalone() {
		at.Child("standalone").Report(rendezvousRule,
			"the operator passes this as an empty PET_STANDALONE, on which torchrun fails; remove it")
	}
}
