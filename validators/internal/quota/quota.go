// Package quota holds a job's pods against the ResourceQuotas of its namespace.
package quota

import (
	"slices"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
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
		var needs []quantity.Amount
		for _, l := range counted {
			needs = append(needs, l.usage...)
			warnOfUnstated(l.Role, q.name, q.hard)
		}
		for _, l := range q.scope.filter(freed) {
			needs = append(needs, l.usage.Times(-1)...)
		}
		for _, need := range quantity.Merge(needs, quantity.Sum) {
			q.validate(need.Name, need.Quantity, counted)
		}
	}
}

func (q Quota) validate(resource string, need quantity.Quantity, counted []load) {
	limit, capped := q.hard.Get(resource)
	if !capped || need.Sign() <= 0 {
		return
	}
	if used, _ := q.used.Get(resource); quantity.Less(limit, quantity.Sum(need, used)) {
		largest := slices.MaxFunc(counted, func(a, b load) int { return new(a.takes(resource)).Cmp(b.takes(resource)) })
		largest.At.Report(exceededRule, "quota %q has no room for %s: the job needs %s, %s is used, and the limit is %s",
			q.name, resource, quantity.Text(need), quantity.Text(used), quantity.Text(limit))
	}
}

// load is a role with what all its pods take, under each name that a quota may have for it.
type load struct {
	pod.Role
	usage quantity.List
}

func (l load) takes(resource string) quantity.Quantity {
	amount, _ := l.usage.Get(resource)
	return amount
}

func loadsOf(roles []pod.Role) []load {
	loads := make([]load, 0, len(roles))
	for _, role := range roles {
		if role.Count <= 0 {
			continue
		}
		each := []quantity.Amount{{Name: "pods", Quantity: quantity.Count(1)}, {Name: "count/pods", Quantity: quantity.Count(1)}}
		for _, request := range pod.Requests(role.Pod.Spec) {
			if each = append(each, quantity.Amount{Name: "requests." + request.Name, Quantity: request.Quantity}); !pod.IsExtended(request.Name) {
				each = append(each, request)
			}
		}
		for _, limit := range pod.Limits(role.Pod.Spec) {
			if limit.Name == pod.CPU || limit.Name == pod.Memory || limit.Name == pod.EphemeralStorage {
				each = append(each, quantity.Amount{Name: "limits." + limit.Name, Quantity: limit.Quantity})
			}
		}
		loads = append(loads, load{role, quantity.Merge(each, quantity.Max).Times(int64(role.Count))})
	}
	return loads
}

func warnOfUnstated(role pod.Role, quota string, hard quantity.List) {
	spec := role.Pod.Spec
	if own := spec.GetResources(); len(own.GetRequests())+len(own.GetLimits()) > 0 {
		return
	}
	for _, resource := range [...]string{"cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"} {
		if _, capped := hard.Get(resource); !capped {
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
