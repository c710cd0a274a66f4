// Package quota holds a job's pods against the ResourceQuotas of its namespace.
package quota

import (
	"slices"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/pod"
	"github.com/validatord/validatord/validators/quantity"
	"github.com/validatord/validatord/validators/report"
)

const exampleQuota = "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: default}, spec: {hard: "

var (
	exceededRule = report.Declare(report.Rule{
		ID: "quota.exceeded", Stage: report.Launch,
		Summary: "What a job's pods will request, added to what is used, is within each quota of its namespace.",
		Remedy:  "Ask for fewer or smaller pods, wait for other jobs to end, or raise the quota.",
		Example: "# SparkApplication\n{}\n" + exampleQuota + "{requests.memory: 20Gi}}}",
	})
	unstatedRule = report.Declare(report.Rule{
		ID:      "quota.unstated",
		Summary: "Each container states the cpu and memory that a quota counts. Otherwise its pod is refused, unless a LimitRange gives a default.",
		Remedy:  "Set the request or the limit. For Spark's CPU limit, set coreLimit.",
		Example: "# SparkApplication\n{}\n" + exampleQuota + "{limits.cpu: 100}}}",
	})
)

// Quota is a ResourceQuota, read once so that each job's check costs no more than the job's size.
type Quota struct {
	name       string
	hard, used quantity.List
	scope      scope
}

// Read returns what checks need of a ResourceQuota.
func Read(object *kubev1.ResourceQuota) Quota {
	hard := object.GetSpec().GetHard()
	if len(hard) == 0 {
		hard = object.GetStatus().GetHard()
	}
	return Quota{object.GetMetadata().GetName(), quantity.ListOf(hard), quantity.ListOf(object.GetStatus().GetUsed()), scopeOf(object.GetSpec())}
}

// Validate reports each cap that the roles would pass. replaced are the roles of the job's stored
// version, whose pods are already counted as used.
func Validate(quotas []Quota, roles, replaced []pod.Role) {
	if len(quotas) == 0 || slices.ContainsFunc(roles, func(role pod.Role) bool { return !role.At.Intact() }) {
		return
	}
	wanted, freed := loadsOf(roles), loadsOf(replaced)
	for _, q := range quotas {
		counted := q.scope.filter(wanted)
		needs := quantity.List{}
		for _, l := range counted {
			needs.Add(l.usage, 1)
			warnOfUnstated(l.Role, q.name, q.hard)
		}
		for _, l := range q.scope.filter(freed) {
			needs.Add(l.usage, -1)
		}
		for resource, need := range needs {
			q.validate(resource, need, counted)
		}
	}
}

func (q Quota) validate(resource string, need quantity.Quantity, counted []load) {
	limit, capped := q.hard[resource]
	if !capped || need.Sign() <= 0 {
		return
	}
	if used := q.used[resource]; quantity.Less(limit, quantity.Sum(need, used)) {
		largest := slices.MaxFunc(counted, func(a, b load) int { return new(a.usage[resource]).Cmp(b.usage[resource]) })
		largest.At.Report(exceededRule, "quota %q has no room for %s: the job needs %s, %s is used, and the limit is %s",
			q.name, resource, quantity.Text(need), quantity.Text(used), quantity.Text(limit))
	}
}

// load is a role with what all its pods take, under each name that a quota may have for it.
type load struct {
	pod.Role
	usage quantity.List
}

func loadsOf(roles []pod.Role) []load {
	loads := make([]load, 0, len(roles))
	for _, role := range roles {
		if role.Count <= 0 {
			continue
		}
		each := quantity.List{"pods": quantity.Count(1), "count/pods": quantity.Count(1)}
		for name, amount := range pod.Requests(role.Pod.Spec) {
			if each["requests."+name] = amount; !pod.IsExtended(name) {
				each[name] = amount
			}
		}
		for name, amount := range pod.Limits(role.Pod.Spec) {
			if name == pod.CPU || name == pod.Memory || name == pod.EphemeralStorage {
				each["limits."+name] = amount
			}
		}
		l := load{role, quantity.List{}}
		l.usage.Add(each, int64(role.Count))
		loads = append(loads, l)
	}
	return loads
}

func warnOfUnstated(role pod.Role, quota string, hard quantity.List) {
	spec := role.Pod.Spec
	if own := spec.GetResources(); len(own.GetRequests())+len(own.GetLimits()) > 0 {
		return
	}
	for _, resource := range [...]string{"cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"} {
		if _, capped := hard[resource]; !capped {
			continue
		}
		name := resource[strings.IndexByte(resource, '.')+1:]
		for _, container := range slices.Concat(spec.GetInitContainers(), spec.GetContainers()) {
			_, limited := container.GetResources().GetLimits()[name]
			_, requested := container.GetResources().GetRequests()[name]
			if !limited && (!requested || strings.HasPrefix(resource, "limits.")) {
				role.At.Report(unstatedRule, "quota %q counts %s, and container %q states none, so its pod is refused unless a LimitRange gives one",
					quota, resource, container.GetName())
				break
			}
		}
	}
}
