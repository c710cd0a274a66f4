package training_test

import (
	"testing"

	"github.com/validatord/validatord/validators/internal/kindtest"
)

func group(fields string) string { return "spec: {leaderWorkerTemplate: {" + fields + "}}" }

func lwsClaim(spec string) string {
	return "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], " + spec + "}}]"
}

const oneGibibyte = "resources: {requests: {storage: 1Gi}}"

func TestLeaderWorkerSetAtAdmission(t *testing.T) {
	rolling := func(fields string) string {
		return "spec: {rolloutStrategy: {rollingUpdateConfiguration: {" + fields + "}}}"
	}
	const subGroup = "admission lws.subgroup GROUP.subGroupPolicy.subGroupSize"
	expect(t, "LeaderWorkerSet", []kindtest.Edit{
		{"spec: null", "admission schema.required GROUP.workerTemplate.spec.containers"},
		{group("leaderTemplate: {spec: null}"), "admission schema.required GROUP.leaderTemplate.spec.containers"},
		{
			group(lwsClaim(oneGibibyte + ", dataSource: {kind: PersistentVolumeClaim, name: a}")),
			"admission schema.required GROUP.volumeClaimTemplates[0].spec.dataSource.apiGroup",
		},
		{group("restartPolicy: ''"), ""},
		{"spec: {networkConfig: {}, rolloutStrategy: {type: ''}}", ""},
		{"spec: {replicas: 1000000, leaderWorkerTemplate: {size: 2148}}", "admission lws.size GROUP.size"},
		{rolling("maxUnavailable: 50%"), ""},
		{rolling("maxUnavailable: 49%"), "admission lws.rollout ROLLING.maxUnavailable → 1"},
		{rolling("maxUnavailable: 0, maxSurge: 1%"), ""},
		{rolling("maxSurge: 101%"), "admission workload.rollout ROLLING.maxSurge"},
		{rolling("partition: -1"), "admission lws.rollout ROLLING.partition"},
		{group("size: 5, subGroupPolicy: {subGroupSize: 2}"), ""},
		{group("size: 4, subGroupPolicy: {subGroupSize: 2}"), ""},
		{group("size: 4, subGroupPolicy: {subGroupSize: 2, subGroupPolicyType: LeaderExcluded}"), subGroup},
		{group("size: 1, subGroupPolicy: {subGroupSize: 2}"), subGroup},
		{group("subGroupPolicy: {}"), subGroup},
	})
}

func TestLeaderWorkerSetStatefulSets(t *testing.T) {
	const (
		badWorker = "workerTemplate: {spec: {restartPolicy: Never}}"
		restart   = " workload.long-running GROUP.workerTemplate.spec.restartPolicy → Always"
		mounts    = "containers: [{name: a, image: a, volumeMounts: [{name: data, mountPath: /a}]}]"
		key       = "leaderworkerset.sigs.k8s.io/exclusive-topology"
	)
	expect(t, "LeaderWorkerSet", []kindtest.Edit{
		{named(50) + "\nspec: {replicas: 10}", ""},
		{named(50) + "\nspec: {replicas: 11}", "warning statefulset.name metadata.name"},
		{named(52) + "\n" + group("size: 1"), ""},
		{named(54), "launch statefulset.name metadata.name"},
		{group(badWorker), "launch" + restart},
		{group(badWorker + ", size: 1"), "warning" + restart},
		{group(badWorker + ", size: 1, leaderTemplate: null"), "launch" + restart},
		{group(lwsClaim(oneGibibyte) + ", workerTemplate: {spec: {" + mounts + "}}"), ""},
		{group(lwsClaim("")), "launch claim.spec GROUP.volumeClaimTemplates[0].spec.resources.requests[storage]"},
		{
			group(lwsClaim(oneGibibyte) + ", workerTemplate: {spec: {volumes: [{name: data}, {name: B}]}}"),
			"launch pod.volume.name GROUP.workerTemplate.spec.volumes[1].name → b",
		},
		{
			group("persistentVolumeClaimRetentionPolicy: {whenScaled: retain}"),
			"launch statefulset.policy GROUP.persistentVolumeClaimRetentionPolicy.whenScaled → Retain",
		},
		{"metadata: {annotations: {" + key + ": a b}}", "launch lws.exclusive metadata.annotations[" + key + "]"},
		{
			group("leaderTemplate: {metadata: {annotations: {" + key + ": a b}}}"),
			"launch lws.exclusive GROUP.leaderTemplate.metadata.annotations[" + key + "]",
		},
	})
}

func TestLeaderWorkerSetAdvice(t *testing.T) {
	leaderReady := func(command string) string {
		return "spec: {startupPolicy: LeaderReady, leaderWorkerTemplate: {leaderTemplate: {spec: {containers: " +
			"[{name: a, image: a, readinessProbe: {tcpSocket: {port: 80}}, command: [" + command + "]}]}}}}"
	}
	expect(t, "LeaderWorkerSet", []kindtest.Edit{
		{group("size: null"), "warning lws.no-workers GROUP.size"},
		{group("size: null, leaderTemplate: null"), ""},
		{leaderReady("serve"), ""},
		{leaderReady("serve, --nnodes=$(LWS_GROUP_SIZE)"), "warning lws.no-workers spec.startupPolicy → LeaderCreated"},
		{
			group(lwsClaim(oneGibibyte + ", dataSource: {apiGroup: a, kind: B, name: ''}")),
			"warning lws.claim-field GROUP.volumeClaimTemplates[0].spec.dataSource",
		},
	})
}

func TestLeaderWorkerSetUpdate(t *testing.T) {
	const policy = "admission lws.subgroup spec.leaderWorkerTemplate.subGroupPolicy"
	divided, claimed := group("size: 4, subGroupPolicy: {subGroupSize: 2}"), group(lwsClaim(oneGibibyte))
	expectUpdates(t, "LeaderWorkerSet", []update{
		{divided, group("size: 6"), ""},
		{divided, group("subGroupPolicy: {subGroupSize: 4}"), policy + ".subGroupSize"},
		{divided, group("subGroupPolicy: null"), policy},
		{"{}", divided, policy},
		{claimed, group(lwsClaim("resources: {requests: {storage: 1024Mi}}")), ""},
		{
			claimed, group(lwsClaim("resources: {requests: {storage: 2Gi}}")),
			"launch lws.immutable-claims spec.leaderWorkerTemplate.volumeClaimTemplates",
		},
	})
}
