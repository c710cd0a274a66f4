package spark_test

import (
	"fmt"
	"strings"
	"testing"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestSparkApplication(t *testing.T) {
	const sidecar = "{name: logs, image: logs, volumeMounts: [{name: scratch, mountPath: /s}]}"
	kindtest.ExpectAll(t, "SparkApplication", []kindtest.Edit{
		{"spec: {executor: {memory: 2GB, memoryOverhead: '512'}}", ""},
		{"spec: {executor: {memory: 1.5g}}", "launch spark.memory.format spec.executor.memory → 1536m"},
		{"spec: {executor: {memory: ''}}", "launch spark.memory.format spec.executor.memory"},
		{"spec: {executor: {memory: 99999999999999999999g}}", "launch spark.memory.format spec.executor.memory"},
		{"spec: {executor: {memory: 4096}}", `admission schema.type spec.executor.memory → "4096"`},
		{"spec: {driver: {memory: '2048'}}", "launch spark.memory.format spec.driver.memory → 2048m"},
		{
			"spec: {driver: {memory: null}, sparkConf: {spark.driver.memory: 2GB}}",
			"launch spark.memory.format spec.sparkConf[spark.driver.memory] → 2g",
		},
		{
			"spec: {sparkConf: {spark.driver.memory: 4Gi}}",
			"warning spark.conf.overridden spec.sparkConf[spark.driver.memory]",
		},
		{
			"spec: {sparkConf: {spark.executor.memoryOverhead: 1Gi}}",
			"launch spark.memory.format spec.sparkConf[spark.executor.memoryOverhead] → 1g",
		},
		{
			"spec: {sparkConf: {spark.memory.offHeap.enabled: 'true'}}",
			"launch spark.conf.value spec.sparkConf[spark.memory.offHeap.enabled]",
		},
		{"spec: {executor: {memoryLimit: 4g}}", "launch pod.resources.limit spec.executor.memoryLimit"},
		{"spec: {executor: {memoryLimit: 6Gi}}", ""},
		{"spec: {driver: {cores: null, coreLimit: 500m}}", "launch spark.cores.limit spec.driver.coreLimit → 1"},
		{"spec: {driver: {cores: 4, coreRequest: '1'}}", ""},
		{"spec: {driver: {cores: 4, coreRequest: one}}", "launch spark.conf.value spec.driver.coreRequest"},
		{
			"spec: {driver: {gpu: {name: gpu, quantity: 1}}}",
			"launch pod.resources.name spec.driver.gpu.name → nvidia.com/gpu",
		},
		{"spec: {imagePullPolicy: always}", "launch pod.container.image spec.imagePullPolicy → Always"},
		{"spec: {driver: {serviceAccount: Spark}}", "launch pod.reference spec.driver.serviceAccount → spark"},
		{"spec: {driver: {podName: etl_driver}}", "launch spark.derived-name spec.driver.podName → etl-driver"},
		{"spec: {driver: {labels: {run: '{{APP_ID}}'}}}", ""},
		{
			"spec: {sparkConf: {spark.kubernetes.node.selector.zone: a b}}",
			"launch label.value spec.sparkConf[spark.kubernetes.node.selector.zone] → a-b",
		},
		{
			"spec: {driver: {ports: [{name: spark-ui, protocol: TCP, containerPort: 80}]}}",
			"launch pod.port spec.driver.ports[0].name",
		},
		{
			"spec: {driver: {configMaps: [{name: a.b, path: /a}, {name: c, path: /a}]}}",
			"launch pod.mount.path spec.driver.configMaps[1].path",
		},
		{"spec: {executor: {sidecars: [" + sidecar + "]}}", ""},
		{
			"spec: {driver: {sidecars: [" + sidecar + "]}}",
			"launch pod.mount.volume spec.driver.sidecars[0].volumeMounts[0].name",
		},
		{
			"spec: {volumes: [{name: scratch, emptyDir: {}, hostPath: {path: /a}}]}",
			"launch pod.volume.source spec.volumes[0].hostPath",
		},
		{
			"spec: {driver: {template: {spec: {containers: [{name: other}, {name: spark-kubernetes-driver}]}}}}",
			"launch pod.container.image spec.driver.template.spec.containers[0].image",
		},
		{
			"spec: {executor: {template: {spec: {containers: [], tolerations: [{operator: Exists}]}}, " +
				"tolerations: [{key: a, operator: Is}]}}",
			"launch pod.toleration spec.executor.tolerations[0].operator",
		},
		{
			"{metadata: {namespace: null}, spec: {sparkConf: {spark.kubernetes.namespace: data}}}",
			"warning spark.conf.managed spec.sparkConf[spark.kubernetes.namespace]",
		},
	})
}

func TestScheduledSparkApplication(t *testing.T) {
	named := func(length int) string { return "metadata: {name: " + strings.Repeat("a", length) + "}" }
	monitored := func(length int) string {
		return named(length) + "\nspec: {template: {monitoring: " +
			"{exposeDriverMetrics: true, exposeExecutorMetrics: true, prometheus: {jmxExporterJar: /a.jar}}}}"
	}
	exposed := func(length int) string {
		return named(length) + "\nspec: {template: {driverIngressOptions: " +
			"[{servicePort: 4041, servicePortName: connect, ingressURLFormat: etl.example.test}]}}"
	}
	kindtest.ExpectAll(t, "ScheduledSparkApplication", []kindtest.Edit{
		{named(43), ""},
		{named(54), "warning spark.scheduled.name metadata.name"},
		{named(55), "launch spark.scheduled.name metadata.name"},
		{named(64), "admission spark.name metadata.name"},
		{"spec: {schedule: '@every 5m', timeZone: Asia/Tokyo}", ""},
		{"spec: {schedule: CRON_TZ=Europe/Paris 0 3 29 2 *}", ""},
		{"spec: {schedule: TZ=UTC}", "launch schedule.syntax spec.schedule"},
		{"spec: {schedule: 0 3 * * 7}", "launch schedule.syntax spec.schedule"},
		{"spec: {schedule: 0 3 31 4 mon}", ""},
		{"spec: {successfulRunHistoryLimit: -1}", "controller spark.scheduled.history spec.successfulRunHistoryLimit"},
		{"spec: {failedRunHistoryLimit: 0}", ""},
		{monitored(29), ""},
		{monitored(30), "warning spark.derived-name metadata.name"},
		{monitored(41), "launch spark.derived-name metadata.name"},
		{exposed(31), ""},
		{exposed(32), "warning spark.service metadata.name"},
		{"spec: {timeZone: Paris}", "launch schedule.syntax spec.timeZone"},
		{"spec: {concurrencyPolicy: forbid}", "warning spark.scheduled.concurrency spec.concurrencyPolicy → Forbid"},
		{
			"spec: {template: {sparkVersion: '2.4', driver: {template: {spec: {containers: []}}}}}",
			"launch spark.template.version spec.template.sparkVersion",
		},
	})
}

func TestSparkPodSizes(t *testing.T) {
	const jar = "mainApplicationFile: 'local:///a.jar', mainClass: a.B"
	for _, edit := range []kindtest.Edit{
		{"{}", "4 × 2 cpu, 5734Mi"},
		{"spec: {type: Scala}", "4 × 2 cpu, 5734Mi"},
		{"spec: {" + jar + "}", "4 × 2 cpu, 4505Mi"},
		{"spec: {executor: {memory: 600m}}", "4 × 2 cpu, 984Mi"},
		{"spec: {memoryOverheadFactor: '0.25'}", "4 × 2 cpu, 5Gi"},
		{"spec: {executor: {memoryOverhead: 2g}}", "4 × 2 cpu, 6Gi"},
	} {
		patch, want := edit[0], edit[1]
		request := new(validatordv1.ValidateJobRequest)
		cases.Set(request, "job", &validatordv1.Manifest{Text: string(cases.Patched("SparkApplication", patch))})
		response, err := kindtest.Validator.ValidateJob(t.Context(), request)
		if err != nil || !response.GetValid() {
			t.Fatalf("%s: %v, %v", patch, response, err)
		}
		role := response.GetRoles()[1]
		got := fmt.Sprintf("%d × %s cpu, %s", role.GetPods(), role.GetRequests()["cpu"], role.GetRequests()["memory"])
		if got != want {
			t.Errorf("%s: got %s, want %s", patch, got, want)
		}
	}
}
