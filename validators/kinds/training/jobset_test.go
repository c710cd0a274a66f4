package training_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/validatord/validatord/validators/internal/kindtest"
)

// job writes a replicated job from its own fields, those of its Job's spec and those of its pod's.
func job(name, own, spec, pod string) string {
	return "{" + fields("name: "+name, own, "template: {spec: {"+
		fields(spec, "template: {spec: {"+fields("containers: [{name: main, image: jax}]", pod)+"}}")+"}}") + "}"
}

func fields(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(field string) bool { return field == "" }), ", ")
}

func jobs(all ...string) string { return jobSet("", all...) }

func jobSet(spec string, jobs ...string) string {
	return "spec: {" + fields(spec, "replicatedJobs: ["+fields(jobs...)+"]") + "}"
}

func workers(spec, pod string) string { return jobs(job("workers", "", spec, pod)) }

func TestJobSetNames(t *testing.T) {
	const untargeted = "successPolicy: null"
	expect(t, "JobSet", []kindtest.Edit{
		{named(45), ""},
		{named(46), "admission jobset.name metadata.name"},
		{named(53) + "\n" + workers("completionMode: NonIndexed", ""), ""},
		{named(54) + "\n" + workers("completionMode: NonIndexed", ""), "admission jobset.name metadata.name"},
		{named(52) + "\n" + workers("", ""), "launch job.name metadata.name"},
		{jobSet(untargeted, job("a-", "", "", "")), "launch label.value spec.replicatedJobs[0].name → a"},
		{jobs(job("Workers", "", "", "")), "admission jobset.name spec.replicatedJobs[0].name"},
		{
			jobs(job("worker", "", "backoffLimit: none", "")),
			"admission schema.type JOB.backoffLimit; " +
				"admission jobset.target spec.successPolicy.targetReplicatedJobs[0] → worker",
		},
		{jobs(job("''", "", "", "")), "admission jobset.target spec.replicatedJobs[0].name → workers"},
		{jobs(job("workers", "groupName: ''", "", "")), "admission jobset.name spec.replicatedJobs[0].groupName"},
		{"spec: {managedBy: example.com/runner}", "warning jobset.managed-by spec.managedBy"},
	})
}

// The webhook writes a JobSet back from Go's types, but only if it has a default to fill.
func TestJobSetIsRewrittenWithItsDefaults(t *testing.T) {
	const (
		complete = "startupPolicy: {startupPolicyOrder: AnyOrder}, network: {publishNotReadyAddresses: true}"
		fraction = "restartPolicy: Never, containers: [{name: a, image: a, resources: {limits: {cpu: 0.5}}}]"
		nameless = "restartPolicy: Never, containers: [{image: a}]"
		first    = "JOB.template.spec.containers[0]"
	)
	expect(t, "JobSet", []kindtest.Edit{
		{workers("", fraction), ""},
		{workers("", nameless), "launch pod.container.name " + first + ".name"},
		{
			jobSet(complete, job("workers", "", "completionMode: Indexed", fraction)),
			"admission schema.quantity " + first + `.resources.limits[cpu] → "0.5"`,
		},
		{
			jobSet(complete, job("workers", "", "completionMode: Indexed", nameless)),
			"admission schema.required " + first + ".name",
		},
		{jobs("{name: workers, template: {}}"), "admission schema.required JOB.template.spec.containers"},
		{workers("", "containers: []"), "launch pod.setting JOB.template.spec.containers"},
		{workers("parallelism: 4", ""), "launch job.indexed JOB.completions"},
		{workers("", "subdomain: A"), ""},
		{workers("", "volumes: [{name: a, projected: {sources: []}}]"), ""},
		{
			workers("", "volumes: [{name: a, projected: {}}]"),
			"admission schema.required JOB.template.spec.volumes[0].projected.sources",
		},
	})
}

func TestJobSetOrderAndPolicies(t *testing.T) {
	after := func(name string) string { return "dependsOn: [{name: " + name + ", status: Ready}]" }
	rules := func(list string) string { return "spec: {failurePolicy: {rules: [" + list + "]}}" }
	first := job("workers", "", "", "")
	const (
		dependency = " jobset.depends-on spec.replicatedJobs[1].dependsOn[0].name"
		rule       = "spec.failurePolicy.rules"
		inPlace    = "failurePolicy: {restartStrategy: InPlaceRestart}"
		restarted  = "parallelism: 1, completions: 1, podReplacementPolicy: Failed"
		gate       = "warning jobset.feature-gate spec.failurePolicy.restartStrategy"
	)
	expect(t, "JobSet", []kindtest.Edit{
		{jobs(first, job("b", after("workers"), "", "")), ""},
		{jobs(first, job("b", after("b"), "", "")), "warning" + dependency},
		{jobs(first, job("b", after("c"), "", ""), job("c", "", "", "")), "admission" + dependency},
		{jobs(job("workers", "dependsOn: []", "", "")), "admission jobset.depends-on spec.replicatedJobs[0].dependsOn"},
		{
			jobSet("startupPolicy: {startupPolicyOrder: InOrder}", first, job("b", after("workers"), "", "")),
			"admission jobset.startup-order spec.startupPolicy.startupPolicyOrder",
		},
		{"spec: {coordinator: {replicatedJob: workers, jobIndex: 1, podIndex: 3}}", ""},
		{
			"spec: {coordinator: {replicatedJob: workers, podIndex: 4}}",
			"admission jobset.coordinator spec.coordinator.podIndex",
		},
		{
			jobSet("coordinator: {replicatedJob: workers}", first),
			"admission jobset.coordinator spec.coordinator.replicatedJob",
		},
		{
			named(26) + "\nspec: {network: null, coordinator: {replicatedJob: workers}}",
			"admission jobset.coordinator spec.coordinator",
		},
		{rules("{name: 'a,b:c_', action: FailJobSet}"), ""},
		{rules("{name: 'a:', action: FailJobSet}"), "admission jobset.failure-rule " + rule + "[0].name"},
		{
			rules("{action: FailJobSet, onJobFailureReasons: [Evicted]}"),
			"admission jobset.failure-rule " + rule + "[0].onJobFailureReasons[0]",
		},
		{
			rules("{action: FailJobSet, onJobFailureMessagePatterns: ['*a']}"),
			"warning jobset.policy-unused " + rule + "[0].onJobFailureMessagePatterns[0]",
		},
		{rules("{action: FailJobSet}, {action: RestartJobSet}"), "warning jobset.policy-unused " + rule + "[1]"},
		{rules("{action: RestartJob}"), "warning jobset.feature-gate " + rule + "[0].action"},
		{jobSet(inPlace, job("workers", "", restarted+", backoffLimit: 2147483647", "")), gate},
		{
			jobSet(inPlace, job("workers", "", restarted, "")),
			"admission jobset.feature-gate JOB.backoffLimit → 2147483647; " + gate,
		},
	})
}

func TestJobSetJobs(t *testing.T) {
	const key = "alpha.jobset.sigs.k8s.io/exclusive-topology"
	exclusive := func(value string) string { return "metadata: {annotations: {" + key + ": " + value + "}}\n" }
	expect(t, "JobSet", []kindtest.Edit{
		{"spec: null", "warning jobset.no-pods spec.replicatedJobs"},
		{workers("completions: 0", ""), "warning jobset.no-pods spec.replicatedJobs"},
		{jobs(job("workers", "replicas: -1", "", "")), "warning jobset.no-pods spec.replicatedJobs[0].replicas"},
		{
			jobs(job("workers", "", "", ""), job("b", "replicas: 0", "backoffLimit: -1", "")),
			"warning workload.negative spec.replicatedJobs[1].template.spec.backoffLimit",
		},
		{exclusive("example.com/rack"), ""},
		{exclusive("''"), "launch jobset.exclusive metadata.annotations[" + key + "]"},
		{
			exclusive("zone") + workers("completionMode: NonIndexed", ""),
			"launch jobset.exclusive JOB.completionMode → Indexed",
		},
	})
}

func TestJobSetClaims(t *testing.T) {
	claim := func(name, mode, pod string) string {
		policy := "volumeClaimPolicies: [{templates: [{metadata: {name: " + name + "}, " +
			"spec: {accessModes: [" + mode + "], resources: {requests: {storage: 1Gi}}}}]}]"
		return jobSet(policy, job("workers", "replicas: 2", "", pod))
	}
	mounts := func(name string) string {
		return "initContainers: [{name: a, image: a, volumeMounts: [{name: " + name + ", mountPath: /a}]}]"
	}
	shared := claim("data", "ReadWriteMany", mounts("data"))
	expectUpdates(t, "JobSet", []update{{
		shared, strings.Replace(shared, "1Gi", "1024Mi", 1),
		"admission jobset.immutable-policy spec.volumeClaimPolicies[0].templates[0].spec.resources.requests[storage]",
	}})
	expect(t, "JobSet", []kindtest.Edit{
		{shared, ""},
		{claim("data", "ReadWriteMany", ""), "admission jobset.claim CLAIM.metadata.name"},
		{claim("data", "Shared", mounts("data")), "launch claim.spec CLAIM.spec.accessModes[0]"},
		{claim("data", "ReadWriteOncePod", mounts("data")), "warning jobset.claim CLAIM.spec.accessModes"},
		{
			claim("data, namespace: ml", "ReadWriteMany", mounts("data")),
			"admission jobset.claim-templates CLAIM.metadata.namespace",
		},
		{
			claim("data", "ReadWriteMany", mounts("data")+", volumes: [{name: data}]"),
			"admission jobset.claim JOB.template.spec.volumes[0].name",
		},
	})
}

func TestJobSetUpdate(t *testing.T) {
	const (
		placed    = "nodeSelector: {zone: a}"
		suspended = "suspend: true"
		fixed     = "admission jobset.immutable spec.replicatedJobs[0].template.spec."
	)
	cpu := func(amount string) string {
		return workers("", "containers: [{name: main, image: jax, resources: {limits: {cpu: "+amount+"}}}]")
	}
	plain := workers("", "")
	expectUpdates(t, "JobSet", []update{
		{plain, "spec: {ttlSecondsAfterFinished: 60, failurePolicy: null}", ""},
		{plain, "spec: {network: {subdomain: b}}", "admission jobset.immutable-policy spec.network.subdomain"},
		{plain, "spec: {coordinator: {replicatedJob: b}}", "warning jobset.target spec.coordinator.replicatedJob"},
		{plain, workers("", placed), fixed + "template.spec.nodeSelector[zone]"},
		{plain, jobSet(suspended, job("workers", "", "", placed)), ""},
		{plain, jobSet(suspended, job("workers", "", "", "priority: 1")), fixed + "template.spec.priority"},
		{
			plain, jobs(job("workers", "", "", ""), job("b", "", "", "")),
			"admission jobset.immutable spec.replicatedJobs",
		},
		{plain, workers("", "dnsPolicy: ClusterFirst"), fixed + "template.spec.dnsPolicy"},
		{cpu("'2'"), cpu("2000m"), ""},
		{
			workers("completionMode: Indexed, parallelism: 2, completions: 2", ""),
			workers("completionMode: Indexed, parallelism: 3, completions: 3", ""),
			"warning jobset.feature-gate spec.replicatedJobs[0].template.spec.parallelism",
		},
	})
}
