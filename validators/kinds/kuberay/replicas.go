package kuberay

import (
	"math"

	"github.com/validatord/validatord/validators/internal/report"
)

var (
	boundsRule = report.Declare(report.Rule{
		ID: "kuberay.replicas.bounds", Stage: report.Controller,
		Summary: "A group's minReplicas is not above its maxReplicas.",
		Remedy:  "Lower the one, or raise the other.",
		Example: workerExample + "groupName: cpu, minReplicas: 3, maxReplicas: 2}]}",
	})
	clampedRule = report.Declare(report.Rule{
		ID:      "kuberay.replicas.clamped",
		Summary: "A group's replicas is within its bounds. The operator uses the nearest bound instead.",
		Remedy:  "Change replicas, or move the bound.",
		Example: workerExample + "groupName: cpu, replicas: 6, maxReplicas: 4}]}",
	})
	noWorkersRule = report.Declare(report.Rule{
		ID:      "kuberay.replicas.none",
		Summary: "A worker group has pods, or an autoscaler that can add some.",
		Remedy:  "Set replicas, or enableInTreeAutoscaling.",
		Example: workerExample + "groupName: cpu, numOfHosts: 0}]}",
	})
)

func (c *cluster) validateReplicas(g *group) {
	least, most := g.worker.GetMinReplicas(), g.worker.GetMaxReplicas()
	g.at.Child("minReplicas").AtLeast(rangeRule, int64(least), 0)
	g.at.Child("maxReplicas").AtLeast(rangeRule, int64(most), 0)
	if least > most && most >= 0 {
		g.at.Child("minReplicas").Report(boundsRule,
			"minReplicas, %d, is above maxReplicas, %d; change one of the two", least, most)
	}
}

// replicas returns how many the operator starts with.
func (g *group) replicas() int32 {
	if g.worker.GetSuspend() {
		return 0
	}
	return max(0, g.worker.GetMinReplicas(), min(g.worker.GetReplicas(), g.worker.GetMaxReplicas()))
}

// hosts returns the number of pods in one replica.
func (c *cluster) hosts(g *group) int32 {
	hosts := g.worker.GetNumOfHosts()
	if hosts == 0 && c.kind != rayCluster {
		// The operator leaves a zero out when it writes the cluster, which then gets the default.
		return 1
	}
	return hosts
}

// podCount returns how many pods the group starts with.
func (c *cluster) podCount(g *group) int32 {
	if g.isHead() {
		return 1
	}
	return int32(min(int64(g.replicas())*int64(max(c.hosts(g), 0)), math.MaxInt32))
}

// reach returns the most pods that the group can have.
func (c *cluster) reach(g *group) int64 {
	if g.isHead() || !c.isAutoscaled() {
		return int64(c.podCount(g))
	}
	return int64(max(g.worker.GetMaxReplicas(), 0)) * int64(max(c.hosts(g), 0))
}

func (c *cluster) warnOfReplicas(g *group) {
	given, least, most := g.worker.GetReplicas(), g.worker.GetMinReplicas(), g.worker.GetMaxReplicas()
	isFixed := !c.isAutoscaled() && c.at.Child("enableInTreeAutoscaling").Intact()
	switch hosts := c.hosts(g); {
	case g.worker.GetSuspend() || least < 0 || least > most:
	case hosts < 0 && isFixed && g.replicas() > 0:
		// The operator panics as it looks for the pods to remove.
		g.at.Child("numOfHosts").AtLeast(rangeRule, int64(hosts), 1)
	case hosts <= 0:
		g.at.Child("numOfHosts").Suggest(noWorkersRule, "1", "with %d hosts in a replica, the group gets no pod", hosts)
	case g.worker.Replicas != nil && given != g.replicas():
		g.at.Child("replicas").Report(clampedRule,
			"%d is outside minReplicas and maxReplicas, so the group gets %d; change it, or move the bound",
			given, g.replicas())
	case g.replicas() == 0 && isFixed && g.at.Child("minReplicas").Intact():
		g.at.Child("replicas").Report(noWorkersRule,
			"the group has no replicas, and no autoscaler adds any; set replicas, or enableInTreeAutoscaling")
	}
}
