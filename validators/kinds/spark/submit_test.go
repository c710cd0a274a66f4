package spark_test

import (
	"strings"
	"testing"

	"github.com/validatord/validatord/validators/internal/kindtest"
)

// Each verdict here is what the operator, Spark 4.0 and an API server gave. A warning stands for a refusal
// by the driver's SparkContext, or for a mistake that all of them let through.

// expectSpark takes patches on the spec. In them and in what they draw, K stands for spark.kubernetes.
func expectSpark(t *testing.T, edits []kindtest.Edit) {
	t.Helper()
	long := strings.NewReplacer("K.", "spark.kubernetes.")
	for i, edit := range edits {
		edits[i] = kindtest.Edit{"spec: {" + long.Replace(edit[0]) + "}", long.Replace(edit[1])}
	}
	kindtest.ExpectAll(t, "SparkApplication", edits)
}

func TestSparkCommandLine(t *testing.T) {
	expectSpark(t, []kindtest.Edit{
		{"mainApplicationFile: 'local:///a.jar'", "launch spark.main-class spec.mainClass"},
		{"mainApplicationFile: 'local:///a.PY'", "launch spark.main-class spec.mainClass"},
		{
			"mainApplicationFile: 'local:///a.jar', mainClas: a.B",
			"admission schema.unknown-field spec.mainClas → mainClass",
		},
		{"mainApplicationFile: 'local:///a.jar', mainClass: a.B", ""},
		{"mainApplicationFile: 'local:///a.r'", ""},
		{"mainApplicationFile: ''", "launch spark.main-class spec.mainApplicationFile"},
		{
			"mainApplicationFile: 'file:///a.py'",
			"warning spark.file.no-scheme spec.mainApplicationFile → local:///a.py",
		},
		{"mainApplicationFile: 's3a://b/a b.py'", "launch spark.file.space spec.mainApplicationFile"},
		{"deps: {jars: ['local:///a.jar,local:///b.jar']}", ""},
		{"deps: {jars: ['local:///a.jar, local:///b.jar']}", "launch spark.file.space spec.deps.jars[0]"},
		{"deps: {files: ['local:///a, local:///b']}", "launch spark.file.space spec.deps.files[0]"},
		{"mainApplicationFile: '', mainClass: a.B", "launch spark.main-class spec.mainApplicationFile"},
		{"mainApplicationFile: spark-internal, mainClass: a.B", ""},
		{"deps: {jars: ['local:///a b.jar']}", "launch spark.file.space spec.deps.jars[0]"},
		{"deps: {packages: ['a:b']}", "launch spark.package spec.deps.packages[0]"},
		{"deps: {packages: ['a:b:jar:1']}", "launch spark.package spec.deps.packages[0]"},
		{"pythonVersion: '2'", `warning spark.conf.value spec.pythonVersion → "3"`},
		{"driver: {javaOptions: '-Da=b -Xmx2g'}", "launch spark.java-options spec.driver.javaOptions"},
		{"driver: {javaOptions: '-Xms2g -Dspark.a=b'}", ""},
		{`driver: {javaOptions: '-Da="b'}`, "launch spark.java-options spec.driver.javaOptions"},
		{`driver: {javaOptions: '-Da="b \" '' c" -Db=\"'}`, ""},
		{`driver: {javaOptions: '-Da="b -Xmx2g"'}`, ""},
		{`driver: {javaOptions: '"-Xmx2g"'}`, "launch spark.java-options spec.driver.javaOptions"},
		{
			"sparkConf: {spark.driver.defaultJavaOptions: -Xmx2g}",
			"launch spark.java-options spec.sparkConf[spark.driver.defaultJavaOptions]",
		},
		{"executor: {javaOptions: -Xmx2g}", "warning spark.java-options spec.executor.javaOptions"},
		{"executor: {javaOptions: -Dspark.a=b}", "warning spark.java-options spec.executor.javaOptions"},
		{
			"sparkConf: {spark.driver.bindAddress: 0.0.0.0}",
			"launch spark.conf.value spec.sparkConf[spark.driver.bindAddress]",
		},
	})
}

func TestSparkValuesAsSparkReadsThem(t *testing.T) {
	expectSpark(t, []kindtest.Edit{
		{"memoryOverheadFactor: '', imagePullPolicy: ''", ""},
		{"memoryOverheadFactor: 0.2f", ""},
		{"memoryOverheadFactor: 0.2dd", "launch spark.conf.value spec.memoryOverheadFactor"},
		{"memoryOverheadFactor: '1_0'", "launch spark.conf.value spec.memoryOverheadFactor"},
		{
			"sparkConf: {K.container.image.pullPolicy: ''}",
			"launch spark.conf.value spec.sparkConf[K.container.image.pullPolicy]",
		},
		{"driver: {memoryLimit: ' 4g ', coreRequest: ' 1', coreLimit: '2 '}", ""},
		{"executor: {memory: 0g}", "launch spark.memory.format spec.executor.memory → 512m"},
		{"executor: {memory: '2048'}", "warning spark.memory.too-small spec.executor.memory → 2048m"},
		{"executor: {labels: {a: 'b '}}", ""},
		{"driver: {labels: {a: 'b '}}", "launch label.value spec.driver.labels[a] → b"},
		{"executor: {labels: {spark-version: a}}", "launch spark.label.reserved spec.executor.labels[spark-version]"},
		{
			"sparkConf: {spark.memory.offHeap.enabled: 'on'}",
			"warning spark.conf.value spec.sparkConf[spark.memory.offHeap.enabled]",
		},
		{"sparkConf: {spark.task.cpus: '2'}", ""},
		{"sparkConf: {spark.task.cpus: '3'}", "warning spark.cores.task spec.sparkConf[spark.task.cpus]"},
		{
			"sparkConf: {spark.executor.resource.gpu.amount: '1'}",
			"launch spark.conf.value spec.sparkConf[spark.executor.resource.gpu.amount]",
		},
		{
			"sparkConf: {spark.driver.resource.gpu.vendor: nvidia.com}",
			"launch spark.conf.value spec.sparkConf[spark.driver.resource.gpu.vendor]",
		},
		{"sparkConf: {spark.executor.resource.gpu.amount: '0'}", ""},
	})
}

func TestSparkExecutors(t *testing.T) {
	expectSpark(t, []kindtest.Edit{
		{"executor: {instances: null}, sparkConf: {spark.executor.instances: ''}", ""},
		{
			"executor: {instances: null}, sparkConf: {spark.executor.instances: '0'}",
			"launch spark.conf.value spec.sparkConf[spark.executor.instances]",
		},
		{
			"executor: {instances: null}, sparkConf: {spark.executor.instances: '0'}, dynamicAllocation: " +
				"{enabled: true}",
			"",
		},
		{
			"executor: {instances: null}, dynamicAllocation: {enabled: true, maxExecutors: 0}",
			"warning spark.executors.order spec.dynamicAllocation.maxExecutors",
		},
		{
			"dynamicAllocation: {enabled: true, shuffleTrackingEnabled: false}",
			"warning spark.executors.shuffle spec.dynamicAllocation.shuffleTrackingEnabled",
		},
		{
			"dynamicAllocation: {enabled: true, shuffleTrackingEnabled: false}, sparkConf: " +
				"{spark.shuffle.service.enabled: 'true'}",
			"warning spark.executors.shuffle spec.sparkConf[spark.shuffle.service.enabled]",
		},
		{"sparkConf: {spark.shuffle.service.enabled: 'true'}, executor: {hostNetwork: true}", ""},
		{"sparkConf: {spark.shuffle.service.enabled: 'false'}", ""},
		{"sparkVersion: 3.4.0, sparkConf: {spark.dynamicAllocation.enabled: 'true'}", ""},
		{
			"sparkVersion: 3.3.2, sparkConf: {spark.dynamicAllocation.enabled: 'true'}",
			"warning spark.executors.shuffle spec.sparkConf[spark.dynamicAllocation.enabled]",
		},
		{"sparkConf: {K.executor.podNamePrefix: etl-1}", ""},
		{
			"sparkConf: {K.executor.podNamePrefix: ETL}",
			"launch spark.derived-name spec.sparkConf[K.executor.podNamePrefix] → etl",
		},
		{
			"sparkConf: {K.executor.podNamePrefix: etl.v2}",
			"launch spark.derived-name spec.sparkConf[K.executor.podNamePrefix] → etl-v2",
		},
		{"executor: {template: {spec: {serviceAccountName: A, containers: [{name: a}]}}}", ""},
		{
			"executor: {template: {spec: {serviceAccount: A, containers: [{name: a}]}}}",
			"launch pod.reference spec.executor.template.spec.serviceAccount → a",
		},
	})
}

func TestSparkPodPartsFromProperties(t *testing.T) {
	const sidecar = "sidecars: [{name: a, image: a, volumeMounts: [{mountPath: /a, name: "
	expectSpark(t, []kindtest.Edit{
		{"driver: {envVars: {a=b: c, 2FA: c}}", ""},
		{"executor: {envVars: {é: c}}", "warning spark.env.dropped spec.executor.envVars[é]"},
		{"sparkConf: {K.driverEnv.é: c}", "launch pod.env.name spec.sparkConf[K.driverEnv.é]"},
		{"sparkConf: {K.driver.secretKeyRef.A: 'a:b', K.driver.secretKeyRef.B: 'a:b:'}", ""},
		{"sparkConf: {K.driver.secretKeyRef.A: a}", "launch spark.conf.value spec.sparkConf[K.driver.secretKeyRef.A]"},
		{"sparkConf: {K.driver.secrets.a.b: /a}", "launch spark.derived-name spec.sparkConf[K.driver.secrets.a.b]"},
		{"sparkConf: {K.driver.secrets.a: /a}, driver: {" + sidecar + "a-volume}]}]}", ""},
		{
			"sparkConf: {K.driver.service.label.a: b c}",
			"launch label.value spec.sparkConf[K.driver.service.label.a] → b-c",
		},
		{
			"sparkConf: {K.driver.service.annotation.a b: c}",
			"launch metadata.annotations spec.sparkConf[K.driver.service.annotation.a b]",
		},
		{
			"sparkConf: {spark.ui.port: '4045'}, driver: {hostNetwork: true, ports: [{name: a, protocol: TCP, " +
				"containerPort: 4040}]}",
			"",
		},
		{"sparkConf: {spark.ui.port: '0'}", "launch spark.conf.value spec.sparkConf[spark.ui.port]"},
		{"sparkConf: {spark.driver.port: '4040'}", "launch spark.conf.value spec.sparkConf[spark.driver.port]"},
		{"sparkConf: {spark.blockManager.port: '4040'}", ""},
		{"sparkConf: {spark.driver.port: ' 5000'}", "launch spark.conf.value spec.sparkConf[spark.driver.port] → 5000"},
		{"sparkConf: {K.executor.node.selector.a: 'b '}", ""},
		{
			"sparkConf: {spark.blockManager.port: '80'}",
			"launch spark.conf.value spec.sparkConf[spark.blockManager.port]",
		},
		{"sparkConf: {spark.blockManager.port: '0', spark.driver.blockManager.port: '80'}", ""},
	})
}

func TestSparkVolumes(t *testing.T) {
	const (
		sidecar  = "sidecars: [{name: a, image: a, volumeMounts: [{mountPath: /a, name: "
		emptyDir = "sparkConf: {K.driver.volumes.emptyDir.d.mount.path: /d, K.driver.volumes.emptyDir.d."
		claim    = "K.executor.volumes.persistentVolumeClaim.d."
		newClaim = "sparkConf: {" + claim + "mount.path: /d, " + claim + "options.storageClass: a, " +
			claim + "options.sizeLimit: 1Gi, " + claim + "options.claimName: "
		localDir = "volumes: [{name: spark-local-dir-a, emptyDir: {}, hostPath: {path: /a}}], " +
			"executor: {volumeMounts: [{name: spark-local-dir-a, mountPath: /a"
	)
	expectSpark(t, []kindtest.Edit{
		{emptyDir + "options.sizeLimit: 5Gi}, driver: {" + sidecar + "d}]}]}", ""},
		{
			emptyDir + "options.sizeLimit: 5g}",
			"launch spark.conf.volume spec.sparkConf[K.driver.volumes.emptyDir.d.options.sizeLimit] → 5Gi",
		},
		{
			emptyDir + "options.sizeLimit: '100'}",
			"launch spark.conf.volume spec.sparkConf[K.driver.volumes.emptyDir.d.options.sizeLimit]",
		},
		{
			"volumes: [{name: spark-local-dir-a, emptyDir: {sizeLimit: 100}}], executor: {volumeMounts: [{name: " +
				"spark-local-dir-a, mountPath: /a}]}",
			"launch spark.conf.volume spec.volumes[0].emptyDir.sizeLimit",
		},
		{
			"sparkConf: {spark.local.dir: /opt/spark/conf}",
			"launch spark.own-volume spec.sparkConf[spark.local.dir]",
		},
		{
			emptyDir + "mount.readOnly: 'yes'}",
			"launch spark.conf.volume spec.sparkConf[K.driver.volumes.emptyDir.d.mount.readOnly]",
		},
		{
			emptyDir + "mount.subPath: ../a}",
			"launch pod.mount.path spec.sparkConf[K.driver.volumes.emptyDir.d.mount.subPath]",
		},
		{"sparkConf: {" + claim + "mount.path: /d, " + claim + "options.claimName: shared}", ""},
		{
			"sparkConf: {" + claim + "mount.path: /d, " + claim + "options.claimName: OnDemand}",
			"warning spark.claim spec.sparkConf[" + claim + "options.claimName]",
		},
		{newClaim + "spill}", "warning spark.claim spec.sparkConf[" + claim + "options.claimName] → OnDemand"},
		{newClaim + "spill}, executor: {instances: 1}", ""},
		{
			newClaim + "spill}, executor: {instances: 1}, dynamicAllocation: {enabled: true}",
			"warning spark.claim spec.sparkConf[" + claim + "options.claimName] → OnDemand",
		},
		{newClaim + "a-OnDemand-SPARK_EXECUTOR_ID}", ""},
		{
			newClaim + "ondemand_1}",
			"launch spark.conf.volume spec.sparkConf[" + claim + "options.claimName] → ondemand-1",
		},
		{
			"sparkConf: {" + claim + "mount.path: /d}",
			"launch spark.conf.volume spec.sparkConf[" + claim + "mount.path]",
		},
		{
			"sparkConf: {" + claim + "options.claimName: a}",
			"launch spark.conf.volume spec.sparkConf[" + claim + "options.claimName]",
		},
		{
			"sparkConf: {K.driver.volumes.configMap.d.mount.path: /d}",
			"launch spark.conf.volume spec.sparkConf[K.driver.volumes.configMap.d.mount.path]",
		},
		{localDir + ", mountPropagation: Bidirectional}, {name: spark-local-dir-a, mountPath: /a}]}", ""},
		{
			localDir + "}], " + sidecar + "spark-local-dir-1}]}]}",
			"launch pod.mount.volume spec.executor.sidecars[0].volumeMounts[0].name → spark-local-dir-a",
		},
		{"sparkConf: {spark.local.dir: '/a,/b'}, driver: {" + sidecar + "spark-local-dir-2}]}]}", ""},
		{"sparkConf: {spark.local.dir: /scratch}", "launch pod.mount.path spec.sparkConf[spark.local.dir]"},
		{
			"executor: {volumeMounts: [{name: scratch, mountPath: /opt/spark/conf}]}",
			"launch spark.own-volume spec.executor.volumeMounts[0].mountPath",
		},
		{
			"executor: {volumeMounts: [{name: scratch, mountPath: /opt/spark/conf}]}, sparkConf: " +
				"{K.executor.disableConfigMap: 'true'}",
			"",
		},
		{
			"driver: {secrets: [{name: a, path: /opt/spark/pod-template, secretType: Generic}]}",
			"launch spark.own-volume spec.driver.secrets[0].path",
		},
		{
			"driver: {template: {spec: {containers: [{name: a}], volumes: [{name: spark-local-dir-1}]}}}",
			"launch spark.own-volume spec.driver.template.spec.volumes[0].name",
		},
	})
}

func TestSparkTemplates(t *testing.T) {
	expectSpark(t, []kindtest.Edit{
		{
			"driver: {template: {metadata: {labels: {a: b}}}}",
			"launch spark.template.container spec.driver.template.spec.containers",
		},
		{"driver: {template: {spec: {containers: []}}}", ""},
		{"driver: {template: {spec: {containers: [{name: a}]}}}", ""},
		{
			"driver: {template: {spec: {containers: [{workingDir: /a}]}}}",
			"launch pod.container.name spec.driver.template.spec.containers[0].name",
		},
		{
			"driver: {template: {spec: {containers: [{name: a}, {name: b, image: b}]}}}",
			"warning spark.template.container spec.driver.template.spec.containers[0].name → spark-kubernetes-driver",
		},
		{
			"driver: {template: {metadata: {finalizers: [orphan, a.b/c, cleanup]}, spec: {containers: []}}}",
			"launch metadata.finalizers spec.driver.template.metadata.finalizers[2]",
		},
	})
}

func TestSparkReadOnlyRoot(t *testing.T) {
	const (
		readOnly = "securityContext: {readOnlyRootFilesystem: true}"
		field    = "securityContext.readOnlyRootFilesystem"
	)
	expectSpark(t, []kindtest.Edit{
		{"driver: {" + readOnly + "}", "warning spark.read-only-root spec.driver." + field},
		{"executor: {" + readOnly + ", volumeMounts: [{name: scratch, mountPath: /tmp/}]}", ""},
		{"executor: {" + readOnly + ", javaOptions: -Djava.io.tmpdir=/scratch}", ""},
		{
			"executor: {" + readOnly + ", volumeMounts: [{name: scratch, mountPath: /tmp, readOnly: true}]}",
			"warning spark.read-only-root spec.executor." + field,
		},
		{
			"driver: {template: {spec: {containers: [{name: a, " + readOnly + "}]}}}",
			"warning spark.read-only-root spec.driver.template.spec.containers[0]." + field,
		},
	})
}

func TestSparkServices(t *testing.T) {
	const ranges = "service.beta.kubernetes.io/load-balancer-source-ranges"
	expectSpark(t, []kindtest.Edit{
		{"driver: {serviceLabels: {a: b c}}", "launch label.value spec.driver.serviceLabels[a] → b-c"},
		{"sparkUIOptions: {serviceLabels: {a: b c}}", "warning label.value spec.sparkUIOptions.serviceLabels[a] → b-c"},
		{"sparkUIOptions: {serviceType: nodeport}", "warning spark.service spec.sparkUIOptions.serviceType → NodePort"},
		{"sparkUIOptions: {serviceType: LoadBalancer, serviceAnnotations: {" + ranges + ": 10.0.0.0/8}}", ""},
		{
			"sparkUIOptions: {serviceAnnotations: {" + ranges + ": 10.0.0.0/8}}",
			"warning service.type spec.sparkUIOptions.serviceAnnotations[" + ranges + "]",
		},
	})
}
