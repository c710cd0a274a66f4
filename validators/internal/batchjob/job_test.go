package batchjob_test

import (
	"testing"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestNameAndSelector(t *testing.T) {
	kindtest.ExpectAll(t, "Job", []kindtest.Edit{
		{"metadata: {name: shard.v2}", "admission job.name metadata.name"},
		{"{metadata: {name: shard.v2}, spec: {completions: 0, maxFailedIndexes: 0}}", ""},
		{"spec: {selector: {matchLabels: {job-name: shard}}}", ""},
		{"spec: {selector: {matchLabels: {app: shard}}}", "admission job.selector spec.selector"},
		{"spec: {manualSelector: true}", "admission job.selector spec.selector"},
		{"spec: {manualSelector: true, selector: {}}", ""},
		{
			"spec: {manualSelector: true, selector: {matchLabels: {app: a}}}",
			"admission workload.selector spec.template.metadata.labels[app]",
		},
		{"spec: {template: {metadata: {labels: {job-name: shard}}}}", ""},
		{
			"spec: {template: {metadata: {labels: {controller-uid: a}}}}",
			"admission job.selector spec.template.metadata.labels[controller-uid]",
		},
	})
}

func TestSpec(t *testing.T) {
	kindtest.ExpectAll(t, "Job", []kindtest.Edit{
		{"spec: {completions: null}", "admission job.indexed spec.completions"},
		{"spec: {completions: null, parallelism: null, maxFailedIndexes: 1}", ""},
		{"spec: {completionMode: indexed}", "admission job.indexed spec.completionMode → Indexed"},
		{"spec: {maxFailedIndexes: 9}", "admission job.indexed spec.maxFailedIndexes"},
		{"spec: {parallelism: 100001}", "admission job.indexed spec.parallelism"},
		{"spec: {completions: 100001, parallelism: 10001}", "admission job.indexed spec.parallelism"},
		{"spec: {completions: 100001, maxFailedIndexes: null}", "admission job.indexed spec.maxFailedIndexes"},
		{"spec: {managedBy: example.com/a/b}", ""},
		{"spec: {managedBy: example.com/}", "admission job.setting spec.managedBy"},
		{
			"spec: {podReplacementPolicy: TerminatingOrFailed}",
			"admission job.setting spec.podReplacementPolicy → Failed",
		},
		{
			"spec: {template: {spec: {restartPolicy: OnFailure}}}",
			"admission job.restart-policy spec.template.spec.restartPolicy → Never",
		},
	})
}

func TestPolicies(t *testing.T) {
	kindtest.ExpectAll(t, "Job", []kindtest.Edit{
		{"spec: {podFailurePolicy: {}}", ""},
		{
			"spec: {podFailurePolicy: {rules: [{action: Count}]}}",
			"admission job.failure-policy spec.podFailurePolicy.rules[0]",
		},
		{"spec: {podFailurePolicy: {rules: [{action: Count, onExitCodes: {operator: NotIn, values: [-1, 0]}}]}}", ""},
		{
			"spec: {podFailurePolicy: {rules: [{action: Count, onExitCodes: {operator: In, values: [1, 1]}}]}}",
			"admission job.failure-policy spec.podFailurePolicy.rules[0].onExitCodes.values[1]",
		},
		{
			"spec: {template: {spec: {containers: [{name: mian, image: a}]}}}",
			"admission job.failure-policy spec.podFailurePolicy.rules[0].onExitCodes.containerName → mian",
		},
		{"spec: {successPolicy: {rules: [{succeededIndexes: '0,+2-4,7', succeededCount: 5}]}}", ""},
		{
			"spec: {successPolicy: {rules: [{succeededIndexes: '0,2-4', succeededCount: 5}]}}",
			"admission job.success-policy spec.successPolicy.rules[0].succeededCount",
		},
		{
			"spec: {successPolicy: {rules: [{succeededIndexes: 2-2}]}}",
			"admission job.success-policy spec.successPolicy.rules[0].succeededIndexes",
		},
		{
			"spec: {successPolicy: {rules: [{succeededIndexes: '1-3,3'}]}}",
			"admission job.success-policy spec.successPolicy.rules[0].succeededIndexes",
		},
	})
}

func TestUpdates(t *testing.T) {
	for _, test := range []struct{ stored, change, want string }{
		{"{}", "spec: {parallelism: 4, backoffLimit: 1, suspend: true}", ""},
		{"{}", "spec: {completions: 4, parallelism: 4}", ""},
		{"{}", "spec: {completions: 4}", "admission workload.immutable spec.completions"},
		{"{}", "spec: {backoffLimitPerIndex: 2}", "admission workload.immutable spec.backoffLimitPerIndex"},
		{"{}", "spec: {template: {spec: {dnsPolicy: ClusterFirst, securityContext: {}}}}", ""},
		{
			"{}",
			"spec: {template: {spec: {nodeSelector: {a: b}}}}",
			"admission workload.immutable spec.template.spec.nodeSelector[a]",
		},
		{"spec: {suspend: true}", "spec: {template: {spec: {nodeSelector: {a: b}}}}", ""},
		{
			"spec: {suspend: true}",
			"spec: {template: {spec: {containers: [{name: main, image: other}]}}}",
			"admission workload.immutable spec.template.spec.containers[0].image",
		},
		{
			"spec: {suspend: true}",
			"spec: {template: {spec: {containers: [{name: main, image: busybox, resources: {limits: {cpu: 1}}}]}}}",
			"warning workload.immutable spec.template.spec.containers[0].resources",
		},
		{
			"{spec: {suspend: true}, status: {startTime: '2026-01-01T00:00:00Z'}}",
			"spec: {template: {spec: {nodeSelector: {a: b}}}}",
			"admission workload.immutable spec.template.spec.nodeSelector[a]",
		},
		{
			"{spec: {suspend: true}, status: {startTime: '2026-01-01T00:00:00Z', conditions: [{type: Suspended, " +
				"status: 'True'}]}}",
			"spec: {template: {spec: {nodeSelector: {a: b}}}}",
			"warning workload.immutable spec.template.spec.nodeSelector[a]",
		},
	} {
		stored := cases.Patched("Job", test.stored)
		changed := cases.Patched("Job", test.stored, test.change)
		kindtest.Expect(t, test.stored+test.change, kindtest.Update(t, "Job", stored, changed), test.want)
	}
}
