// Package quota compares a job's pods with the ResourceQuotas of its namespace.
package quota

import (
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

const exampleQuota = "# SparkApplication\n{}\n---\n" +
	"{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: default}, spec: {hard: "

var (
	exceededRule = report.Declare(report.Rule{
		ID: "quota.exceeded", Stage: report.Launch,
		Summary: "What a job's pods will request, added to what is used, is within each quota of its namespace. " +
			"A suspended or scheduled job only has to fit the quota's limit.",
		Remedy:  "Ask for fewer or smaller pods, wait for other jobs to end, or raise the quota.",
		Example: exampleQuota + "{requests.memory: 20Gi}}}",
	})
	unstatedRule = report.Declare(report.Rule{
		ID: "quota.unstated",
		Summary: "Each container states the cpu and memory that a quota counts. " +
			"Otherwise its pod is refused, unless a LimitRange gives a default.",
		Remedy:  "Set the request or the limit. For Spark's CPU limit, set coreLimit.",
		Example: exampleQuota + "{limits.cpu: 100}}}",
	})
)

// Quota is a ResourceQuota, read once for all the jobs that it is compared with.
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
	return Quota{
		name: object.GetMetadata().GetName(),
		hard: quantity.ListOf(hard), used: quantity.ListOf(object.GetStatus().GetUsed()),
		scope: scopeOf(object.GetSpec()),
	}
}

// Job is the pods of one version of an object.
type Job struct {
	Roles []pod.Role
	// Deferred says that the object starts no pod now, so what is used today says nothing about it.
	Deferred bool
}

// Check reports each limit that a job would pass. stored is the version that it replaces, and has no roles if there
// is none.
func Check(quotas []Quota, job, stored Job) {
	if len(quotas) == 0 || slices.ContainsFunc(job.Roles, func(role pod.Role) bool { return !role.At.Intact() }) {
		return
	}
	compare(quotas, job.firstRoles(), stored.firstRoles())

	// A role that waits for others to finish starts later, and may then be alone.
	storedFollowers := map[string][]pod.Role{}
	for _, role := range stored.Roles {
		if role.Follows {
			storedFollowers[role.Name] = []pod.Role{role}
		}
	}
	for _, role := range job.Roles {
		if role.Follows {
			compare(quotas, Job{Roles: []pod.Role{role}, Deferred: true}, Job{Roles: storedFollowers[role.Name]})
		}
	}
}

func (j Job) firstRoles() Job {
	j.Roles = slices.DeleteFunc(slices.Clone(j.Roles), func(role pod.Role) bool { return role.Follows })
	return j
}

func compare(quotas []Quota, job, stored Job) {
	classes, storedClasses := classesOf(job.Roles), classesOf(stored.Roles)
	for _, q := range quotas {
		q.warnOfUnstated(classes)
		storedNeeds := q.needsOf(storedClasses)
		for resource, n := range q.needsOf(classes) {
			before := storedNeeds[resource].total
			switch {
			case job.Deferred:
				q.checkLater(resource, n, before)
			case stored.Deferred:
				q.checkNow(resource, n, quantity.Quantity{})
			default:
				q.checkNow(resource, n, before)
			}
		}
	}
}

// checkNow charges what a job adds to its running pods.
func (q Quota) checkNow(resource string, n need, running quantity.Quantity) {
	if !quantity.Less(running, n.total) {
		return
	}
	limit, _ := q.hard.Get(resource)
	used, _ := q.used.Get(resource)
	if quantity.Less(used, running) {
		// Some of the stored version's pods have ended, or never started.
		running = used
	}
	added := quantity.Sum(n.total, quantity.Times(running, -1))
	if quantity.Less(limit, quantity.Sum(used, added)) {
		n.at.Report(exceededRule, "quota %q has no room for %s: the job needs %s, %s is used, and the limit is %s",
			q.name, resource, quantity.Text(added), quantity.Text(used), quantity.Text(limit))
	}
}

// checkLater reports a job that could not start even in an empty namespace. One that does not grow passes, so that a
// job can always be suspended.
func (q Quota) checkLater(resource string, n need, before quantity.Quantity) {
	limit, _ := q.hard.Get(resource)
	if quantity.Less(before, n.total) && quantity.Less(limit, n.total) {
		n.at.Report(exceededRule, "quota %q will never have room for %s: the job needs %s, and the limit is %s",
			q.name, resource, quantity.Text(n.total), quantity.Text(limit))
	}
}

// needsOf sums what the pods in the quota's scope take of each resource that it limits.
func (q Quota) needsOf(classes []*class) needs {
	sums := needs{}
	for _, c := range classes {
		if !q.scope.covers(c.traits) {
			continue
		}
		// Either side may be huge, and is met many times. So the shorter one is walked.
		if len(q.hard) < len(c.needs) {
			for _, limit := range q.hard {
				if n, needed := c.needs[limit.Name]; needed {
					sums.add(limit.Name, n)
				}
			}
			continue
		}
		for resource, n := range c.needs {
			if q.limits(resource) {
				sums.add(resource, n)
			}
		}
	}
	return sums
}

func (q Quota) limits(resource string) bool {
	_, limited := q.hard.Get(resource)
	return limited
}

func (q Quota) warnOfUnstated(classes []*class) {
	for _, c := range classes {
		if !q.scope.covers(c.traits) {
			continue
		}
		for _, u := range c.unstated {
			if q.limits(u.resource) {
				u.at.Report(unstatedRule, "quota %q counts %s, and container %q states none, "+
					"so its pod is refused unless a LimitRange gives one", q.name, u.resource, u.container)
			}
		}
	}
}
