package kuberay_test

import (
	"strings"
	"testing"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestGroups(t *testing.T) {
	named := func(name string, more ...string) string { return inSpec(worker(append(more, "groupName: "+name)...)) }
	expectAll(t, "RayCluster", []kindtest.Edit{
		{"spec: null", "controller kuberay.containers HEAD_POD.containers"},
		{
			"apiVersion: ray.io/v1alpha1\n" + inSpec(noAutoscaler, worker("replicas: 1, rayStartParams: {}")),
			"warning manifest.deprecated-version apiVersion → ray.io/v1",
		},
		{named("GPU.large"), ""},
		{named("a..b"), "launch kuberay.group.name WORKER.groupName → a-b"},
		// A pod's name keeps only the start of the group's.
		{named(strings.Repeat("a", 60) + "_b"), ""},
		{named(strings.Repeat("a", 57), "numOfHosts: 2"), ""},
		{named(strings.Repeat("a", 58), "numOfHosts: 2"), "launch kuberay.group.name WORKER.groupName"},
		{inSpec(worker("minReplicas: 2")), ""},
		{inSpec(worker("minReplicas: 2, replicas: 0")), "warning kuberay.replicas.clamped WORKER.replicas"},
		{inSpec(worker("maxReplicas: -1")), "controller kuberay.range WORKER.maxReplicas"},
		{inSpec(noAutoscaler, worker()), "warning kuberay.replicas.none WORKER.replicas"},
		{inSpec(noAutoscaler, worker("suspend: true")), ""},
		{inSpec(noAutoscaler, worker("replicas: 1, numOfHosts: -1")), "controller kuberay.range WORKER.numOfHosts"},
		{
			inSpec(worker("labels: {Example.com/pool: a}")),
			"controller label.key WORKER.labels[Example.com/pool] → example.com/pool",
		},
		{
			inSpec(worker("labels: {ray.io/acelerator-type: a}")),
			"warning ray.label.misspelt WORKER.labels[ray.io/acelerator-type] → ray.io/accelerator-type",
		},
		{inSpec(worker("resources: {CPU: '2'}", param("num-cpus", ""))), ""},
		{inSpec(worker("resources: {CPU: '2'}", template("containers: [{name: ray, image: ray}]"))), ""},
	})
}

func TestAutoscaler(t *testing.T) {
	const second = "env: [{name: RAY_enable_autoscaler_v2, value: '1'}]"
	expectAll(t, "RayCluster", []kindtest.Edit{
		{inSpec("autoscalerOptions: null", head(template(ray(second))), worker("idleTimeoutSeconds: 5")), ""},
		{inSpec(noAutoscaler, head(template(ray(second)))), "controller kuberay.managed-variable HEAD_RAY.env[0].name"},
		{inSpec(worker("priority: 1")), "controller kuberay.ray-version spec.rayVersion"},
		{inSpec("rayVersion: null", worker("priority: 1")), "controller kuberay.ray-version WORKER.priority"},
		{inSpec("rayVersion: 2.56.0rc1", worker("priority: 1")), ""},
		{
			inSpec("autoscalerOptions: {version: V2}", worker("idleTimeoutSeconds: 5")),
			"admission schema.enum spec.autoscalerOptions.version → v2",
		},
		{inSpec("autoscalerOptions: {image: ''}"), "launch pod.container.image spec.autoscalerOptions.image"},
		{inSpec("autoscalerOptions: {volumeMounts: [{name: ray-logs, mountPath: /logs}]}"), ""},
		{
			inSpec("autoscalerOptions: {volumeMounts: [{name: data, mountPath: /data}]}"),
			"launch pod.mount.volume spec.autoscalerOptions.volumeMounts[0].name",
		},
	})
}

func TestFaultToleranceAndSecurity(t *testing.T) {
	const options, gate = "spec.gcsFaultToleranceOptions", "; warning kuberay.feature-gate "
	rocksDB := func(fields string) string {
		return inSpec("gcsFaultToleranceOptions: {backend: rocksdb, " + fields + "}")
	}
	const redis = "env: [{name: RAY_REDIS_ADDRESS, value: 'redis:6379'}]"
	expectAll(t, "RayCluster", []kindtest.Edit{
		{"metadata: {annotations: {ray.io/ft-enabled: 'TRUE'}}\n" + inSpec(head(template(ray(redis)))), ""},
		{
			"metadata: {annotations: {ray.io/ft-enabled: 'false'}}\n" + inSpec("gcsFaultToleranceOptions: {}"),
			"controller kuberay.fault-tolerance metadata.annotations[ray.io/ft-enabled]",
		},
		{
			inSpec("gcsFaultToleranceOptions: {redisPassword: {valueFrom: {secretKeyRef: {key: a}}}}"),
			"launch pod.env.source " + options + ".redisPassword.valueFrom.secretKeyRef.name",
		},
		{
			rocksDB("redisAddress: redis"),
			"controller kuberay.fault-tolerance " + options + ".redisAddress" + gate + options + ".backend",
		},
		{
			rocksDB("storage: {subPath: /gcs}"),
			"launch pod.mount.path " + options + ".storage.subPath → gcs" + gate + options + ".backend",
		},
		{
			rocksDB("storage: {size: '0'}"),
			"launch claim.spec " + options + ".storage.size" + gate + options + ".backend",
		},
		{
			inSpec("authOptions: {mode: token, secretName: My_Token}"),
			"launch pod.env.source spec.authOptions.secretName → my-token",
		},
		{
			inSpec("authOptions: {mode: token, enableK8sTokenAuth: true}"),
			"controller kuberay.ray-version spec.rayVersion",
		},
		{
			inSpec("tlsOptions: {enabled: true}", worker(template(ray("env: [{name: RAY_USE_TLS}]")))),
			"controller kuberay.managed-variable WORKER_RAY.env[0].name" + gate + "spec.tlsOptions",
		},
		{
			inSpec("networkPolicy: {workerGroups: [{groupName: Gpu}]}"),
			"controller kuberay.network-policy spec.networkPolicy.workerGroups[0].groupName → gpu" +
				gate + "spec.networkPolicy",
		},
		{
			inSpec("historyServerOptions: {collectorOptions: {image: a, env: [{name: STORAGE_BACKEND, value: gcs}]}}"),
			"controller kuberay.history-server spec.historyServerOptions.collectorOptions.env" +
				gate + "spec.historyServerOptions",
		},
	})
}

func TestPods(t *testing.T) {
	const sharedMemory = "volumeMounts: [{name: shared-mem, mountPath: /a}]"
	const metrics = "ports: [{name: app, containerPort: 8080}]"
	expectAll(t, "RayCluster", []kindtest.Edit{
		{inSpec(worker(template(ray(metrics)))), ""},
		{
			inSpec(worker(template("hostNetwork: true", ray(metrics)))),
			"launch kuberay.collision WORKER_RAY.ports[0].containerPort",
		},
		{
			inSpec(worker(param("plasma-directory", "/tmp"), template(ray(sharedMemory)))),
			"launch pod.mount.volume WORKER_RAY.volumeMounts[0].name",
		},
		// The init container shares this mistake, which is still one.
		{
			inSpec(worker(template(ray("securityContext: {runAsUser: -1}")))),
			"launch pod.security.context WORKER_RAY.securityContext.runAsUser",
		},
		{inSpec(head("template: {metadata: {labels: {ray.io/group: any text}}}")), ""},
		{
			inSpec(worker(template("restartPolicy: never", ray()))),
			"controller kuberay.restart-policy WORKER_POD.restartPolicy → Never",
		},
	})
}

func TestServices(t *testing.T) {
	ports := func(list string) string { return template(ray("ports: " + list)) }
	service := func(spec string) string { return "headService: {spec: {" + spec + "}}" }
	const spec = "HEAD.headService.spec"
	expectAll(t, "RayCluster", []kindtest.Edit{
		{
			inSpec(head(ports("[{name: app, containerPort: 8080}]"))),
			"launch kuberay.collision HEAD_RAY.ports[0].containerPort",
		},
		{inSpec(head(ports("[{name: app, containerPort: 8080}, {name: metrics, containerPort: 8081}]"))), ""},
		{
			inSpec(head(ports("[{name: a, containerPort: 53}, {name: b, containerPort: 53, protocol: UDP}]"))),
			"launch service.port HEAD_RAY.ports[1].containerPort",
		},
		{inSpec(head(ports("[{containerPort: 53}, {containerPort: 53, protocol: UDP}]"))), ""},
		{inSpec(head(ports("[{name: metrics, containerPort: 0}]"))), "launch pod.port HEAD_RAY.ports[0].containerPort"},
		{
			inSpec(head(service("ports: [{name: dashboard, port: 8265}]"))),
			"launch kuberay.collision " + spec + ".ports[0]",
		},
		{inSpec(head("serviceType: Internal", service("type: NodePort"))), ""},
		{inSpec(head("serviceType: ExternalName")), "launch service.type HEAD.serviceType"},
		{inSpec(head(service("selector: {a: any text}"))), ""},
		{
			inSpec("headServiceAnnotations: {owned by: a}"),
			"launch metadata.annotations spec.headServiceAnnotations[owned by]",
		},
		{
			"metadata: {annotations: {ray.io/enable-serve-service: 'true'}}",
			"controller kuberay.head-port HEAD_RAY.ports",
		},
		{inSpec(head("ingressOptions: {host: 10.0.0.1}")), ""},
		{
			inSpec(head("enableIngress: true, ingressOptions: {host: 10.0.0.1}")),
			"launch service.ingress HEAD.ingressOptions.host",
		},
	})
}

func TestContainers(t *testing.T) {
	const command = "warning kuberay.container.command WORKER_RAY.command"
	runs := func(fields string) string { return inSpec(worker(template(ray(fields)))) }
	containers := func(list string) string {
		return inSpec(worker("resources: {CPU: '1'}", template("containers: "+list)))
	}
	const order = "warning kuberay.container.order WORKER_RAY"
	image := func(image string) string { return containers("[{name: ray, image: '" + image + "'}]") }
	expectAll(t, "RayCluster", []kindtest.Edit{
		{runs("command: [pip, install, pandas]"), ""},
		{runs("command: [sleep, '30']"), ""},
		{runs("command: ['sleep infinity & true']"), ""},
		{runs("command: ['while true; do test -e /ready && break; done']"), ""},
		{runs("command: [bash, -c, 'ray start --block; sleep infinity']"), ""},
		{runs("command: [bash, /setup.sh, 'two words']"), ""},
		{runs("command: ['echo up && tail -f /dev/null']"), command},
		{runs("command: ['while :; do sleep 1; done']"), command},
		{runs("command: ['sleep infinity & wait']"), command},
		{runs("command: ['sleep 5 & wait']"), ""},
		{runs("command: [sleep, 90m]"), command},
		{runs("command: [sleep, 5m]"), ""},
		{runs("command: [tail, --follow=name, /log]"), command},
		{runs("command: ['while sleep 5; do date; done']"), command},
		{runs("command: ['while sleep 5 && test ! -e /ready; do date; done']"), ""},
		{runs("command: ['until false; do date; done']"), command},
		{runs("command: ['until test -e /ready; do sleep 1; done']"), ""},
		{runs("command: [/usr/sbin/sshd, -D]"), command},
		{runs("command: [jupyter, lab, --no-browser]"), command},
		{runs("command: [jupyter, lab, build]"), ""},
		{runs("command: [python, -m, http.server]"), command},
		{runs("command: [bash, -c, --], args: [pip install pandas]"), command},
		{runs(`args: ["pip install pandas\n"]`), "warning kuberay.container.command WORKER_RAY.args"},
		{image("mirror.example.com:5000/ray-ml:2.54.0.a1b2c3-py311-gpu"), ""},
		{image("example.com/trainer:2.1.0"), ""},
		{image("rayproject/ray:nightly"), ""},
		{image("rayproject/ray-ml:2.53.0.a1b2c3"), "warning kuberay.container.ray-version WORKER_RAY.image"},
		{containers("[{name: app, image: mine}, {name: ui, image: 'rayproject/ray:2.54.0', command: [ui]}]"), ""},
		{containers("[{name: ray-worker, image: mine}, {name: ui, image: 'rayproject/ray:2.54.0'}]"), ""},
		{containers("[{name: ray-logs, image: shipper}, {name: app, image: 'rayproject/ray:2.54.0'}]"), order},
		{containers("[{name: logs, image: shipper}, {name: ray-worker, image: mine}]"), order},
		{image("rayproject/ray:1.13.0"), "warning kuberay.container.ray-version WORKER_RAY.image"},
	})
}

func TestReleasesInTheTagsOfOwnImages(t *testing.T) {
	images := func(headImage, workerImage string) string {
		running := func(image string) string { return template("containers: [{name: ray, image: '" + image + "'}]") }
		return inSpec("headGroupSpec: {"+running(headImage)+"}", worker("resources: {CPU: '1'}", running(workerImage)))
	}
	expectAll(t, "RayCluster", []kindtest.Edit{
		{images("ml/app:2.54.0", "ml/app:2.41.0-gpu"), "warning kuberay.container.ray-version WORKER_RAY.image"},
		{images("ml/app:2.54.0", "ml/app:2.54.0-gpu"), ""},
		{images("ml/app:2.54.0", "ml/other:2.41.0"), ""},
		{images("ml/app:1.4.0", "ml/app:1.5.0"), ""},
	})
}

func TestUpdates(t *testing.T) {
	const redis, rocksDB = "gcsFaultToleranceOptions: {backend: redis}", "gcsFaultToleranceOptions: {backend: rocksdb}"
	const own, kueue = "managedBy: ray.io/kuberay-operator", "managedBy: kueue.x-k8s.io/multikueue"
	for _, update := range []struct{ kind, stored, changed, want string }{
		{"RayCluster", "", kueue, ""},
		{"RayCluster", own, "", ""},
		{"RayCluster", own, kueue, "admission kuberay.immutable spec.managedBy → ray.io/kuberay-operator"},
		{"RayService", kueue, own, "admission kuberay.immutable spec.managedBy → kueue.x-k8s.io/multikueue"},
		{
			"RayJob", inJob(rocksDB), inJob(redis),
			"admission kuberay.immutable spec.rayClusterSpec.gcsFaultToleranceOptions.backend → rocksdb",
		},
	} {
		stored := cases.Patched(update.kind, inSpec(update.stored))
		found := kindtest.Update(t, update.kind, stored, cases.Patched(update.kind, inSpec(update.changed)))
		kindtest.Expect(t, update.stored+" to "+update.changed, found, update.want)
	}
}
