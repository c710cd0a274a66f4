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

// Validate reports each cap that the roles would pass. replaced are the roles of the job's stored
// version, whose pods are already counted as used.
func Validate(at report.Field, quotas []*kubev1.ResourceQuota, roles, replaced []pod.Role) {
	if len(quotas) == 0 {
		return
	}
	wanted, freed := loadsOf(roles), loadsOf(replaced)
	for _, quota := range quotas {
		name, hard := quota.GetMetadata().GetName(), quota.GetSpec().GetHard()
		if len(hard) == 0 {
			hard = quota.GetStatus().GetHard()
		}
		counted, uncounted := inScope(quota, wanted), inScope(quota, freed)
		for resource, text := range hard {
			need := quantity.Difference(total(counted, resource), total(uncounted, resource))
			if need.Sign() <= 0 {
				continue
			}
			limit, used := quantity.Of(text), quantity.Of(quota.GetStatus().GetUsed()[resource])
			if quantity.Less(limit, quantity.Sum(need, used)) {
				at.Report(exceededRule, "quota %q has no room for %s: the job needs %s, %s is used, and the limit is %s",
					name, resource, quantity.Text(need), quantity.Text(used), quantity.Text(limit))
			}
		}
		for _, l := range counted {
			warnOfUnstated(l.Role, name, hard)
		}
	}
}

// load is a role with what each of its pods takes.
type load struct {
	pod.Role
	requests, limits quantity.List
}

func loadsOf(roles []pod.Role) []load {
	loads := make([]load, 0, len(roles))
	for _, role := range roles {
		if role.Count > 0 {
			loads = append(loads, load{role, pod.Requests(role.Pod.Spec), pod.Limits(role.Pod.Spec)})
		}
	}
	return loads
}

func total(loads []load, resource string) quantity.Quantity {
	var sum quantity.Quantity
	for _, l := range loads {
		sum = quantity.Sum(sum, quantity.Times(l.usage(resource), int64(l.Count)))
	}
	return sum
}

// usage returns what one pod counts for under a quota's name for a resource.
func (l load) usage(resource string) quantity.Quantity {
	name, isLimit := strings.CutPrefix(resource, "limits.")
	name, isRequest := strings.CutPrefix(name, "requests.")
	basic := name == pod.CPU || name == pod.Memory || name == pod.EphemeralStorage
	switch {
	case resource == "pods" || resource == "count/pods":
		return quantity.Count(1)
	case isLimit && basic && !isRequest:
		return l.limits[name]
	case !isLimit && (basic || pod.IsHugePages(name) || isRequest && pod.IsExtended(name)):
		return l.requests[name]
	}
	return quantity.Quantity{}
}

func warnOfUnstated(role pod.Role, quota string, hard map[string]string) {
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
