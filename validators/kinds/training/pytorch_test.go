package training_test

import (
	"testing"

	"github.com/validatord/validatord/validators/internal/kindtest"
)

func worker(fields string) string { return "spec: {pytorchReplicaSpecs: {Worker: {" + fields + "}}}" }

func workerPod(fields string) string { return worker("template: {spec: {" + fields + "}}") }

func trainer(fields string) string {
	return workerPod("containers: [{name: pytorch, image: bert, " + fields + "}]")
}

func elastic(fields string) string { return "spec: {elasticPolicy: {" + fields + "}}" }

func TestPyTorchJobAtAdmission(t *testing.T) {
	expect(t, "PyTorchJob", []kindtest.Edit{
		{"metadata: {name: 7b}", "admission pytorch.name metadata.name"},
		{"spec: null", "admission pytorch.replicas spec.pytorchReplicaSpecs"},
		{
			"spec: {pytorchReplicaSpecs: {Master: {replicas: null}}}",
			"admission pytorch.replicas spec.pytorchReplicaSpecs[Master].replicas → 1",
		},
		{
			"spec: {pytorchReplicaSpecs: {Worker: null, worker: {}}}",
			"admission pytorch.replicas spec.pytorchReplicaSpecs[worker] → Worker",
		},
		{worker("template: null"), "admission pytorch.container WORKER.template.spec.containers"},
		{trainer("name: main"), "admission pytorch.container WORKER.template.spec.containers[0].name → pytorch"},
		{trainer("image: ''"), "admission pytorch.container WORKER.template.spec.containers[0].image"},
		{
			workerPod("initContainers: [{name: a}]"),
			"launch pod.container.image WORKER.template.spec.initContainers[0].image",
		},
		{"spec: {elasticPolicy: {}, pytorchReplicaSpecs: {Worker: null}}", "admission pytorch.elastic WORKER"},
		{elastic("maxReplicas: 4, nProcPerNode: 8"), "admission pytorch.elastic ELASTIC.nProcPerNode"},
	})
	const queue = "spec: {runPolicy: {schedulingPolicy: {queue: gpu}}}"
	expectUpdates(t, "PyTorchJob", []update{
		{"spec: {runPolicy: null}", queue, ""},
		{queue, "spec: {runPolicy: {schedulingPolicy: {queue: null}}}", ""},
		{queue, "spec: {runPolicy: {managedBy: kueue.x-k8s.io/multikueue}}", ""},
		{
			queue, "spec: {runPolicy: {schedulingPolicy: {queue: ''}}}",
			"admission pytorch.queue spec.runPolicy.schedulingPolicy.queue",
		},
	})
}

func TestPyTorchJobPodsAndServices(t *testing.T) {
	const ports = "WORKER.template.spec.containers[0].ports"
	expect(t, "PyTorchJob", []kindtest.Edit{
		{named(54) + "\n" + worker("replicas: 10"), ""},
		{named(54) + "\n" + worker("replicas: 11"), "launch service.name metadata.name"},
		{worker("restartPolicy: ExitCode"), ""},
		{worker("restartPolicy: Always"), ""},
		{worker("restartPolicy: never"), "launch pytorch.restart-policy WORKER.restartPolicy → Never"},
		{workerPod("restartPolicy: Sometimes"), "warning pytorch.restart-policy WORKER.template.spec.restartPolicy"},
		{trainer("ports: [{containerPort: 6006}]"), "launch service.port " + ports + "[0].name"},
		{trainer("ports: [{name: pytorchjob-port, containerPort: 29500}]"), ""},
		{
			trainer("ports: [{name: ddp, containerPort: 23456}]"),
			"launch pytorch.operator-part " + ports + "[0].name → pytorchjob-port",
		},
		{trainer("ports: [{name: a, containerPort: 0}]"), "launch pod.port " + ports + "[0].containerPort"},
		{
			trainer("ports: [{name: a, containerPort: 53}, {name: b, containerPort: 53, protocol: UDP}]"),
			"launch service.port " + ports + "[1].containerPort",
		},
		{
			workerPod("resources: {requests: {cpu: 10m}}"),
			"launch pod.resources.limit WORKER.template.spec.resources.requests[cpu]",
		},
		{worker("template: {metadata: {labels: {training.kubeflow.org/job-name: a b}}}"), ""},
	})
}

func TestElasticPolicy(t *testing.T) {
	metric := func(fields string) string { return elastic("metrics: [{" + fields + "}]") }
	const (
		refused = "launch pytorch.autoscaler ELASTIC."
		backlog = "{type: External, external: {metric: {name: backlog}, target: {type: Value, value: 1}}}"
	)
	expect(t, "PyTorchJob", []kindtest.Edit{
		{elastic("minReplicas: 2, maxReplicas: 4"), ""},
		{elastic("minReplicas: 5"), "warning pytorch.rendezvous ELASTIC.minReplicas"},
		{elastic(""), "warning pytorch.rendezvous ELASTIC.maxReplicas"},
		{elastic("minReplicas: 4, maxReplicas: 2"), "warning pytorch.rendezvous ELASTIC.maxReplicas"},
		{elastic("maxReplicas: 4, rdzvBackend: C10d"), "warning pytorch.rendezvous ELASTIC.rdzvBackend → c10d"},
		{elastic("maxReplicas: 4, standalone: true"), "warning pytorch.rendezvous ELASTIC.standalone"},
		{elastic("maxReplicas: 4, rdzvConf: []"), "controller pytorch.rendezvous-conf ELASTIC.rdzvConf"},
		{elastic("metrics: [], minReplicas: 4, maxReplicas: 2"), refused + "maxReplicas"},
		{elastic("metrics: [], minReplicas: 0, maxReplicas: 2"), refused + "minReplicas"},
		{elastic("metrics: [" + backlog + "]"), ""},
		{
			elastic("metrics: [" + backlog + "], minReplicas: 0, maxReplicas: 2"),
			"warning pytorch.autoscaler ELASTIC.minReplicas",
		},
		{metric("type: resource"), refused + "metrics[0].type → Resource"},
		{
			metric("type: Resource, resource: {name: cpu, target: {type: Utilization}}"),
			refused + "metrics[0].resource.target",
		},
		{
			metric("type: Pods, pods: {metric: {name: a}, target: {type: Value, averageValue: 0}}"),
			refused + "metrics[0].pods.target.averageValue",
		},
		{
			metric("type: Pods, pods: {metric: {name: a/b}, target: {type: Value, averageValue: 1}}"),
			refused + "metrics[0].pods.metric.name",
		},
	})
}

func TestPyTorchJobAdvice(t *testing.T) {
	const (
		twoGPUs = "resources: {limits: {nvidia.com/gpu: 2}}"
		first   = "WORKER.template.spec.containers[0]"
	)
	alone := func(command string) string {
		return "spec: {pytorchReplicaSpecs: {Master: null, Worker: {template: {spec: " +
			"{containers: [{name: pytorch, image: bert, command: " + command + "}]}}}}}"
	}
	expect(t, "PyTorchJob", []kindtest.Edit{
		{"spec: {nprocPerNode: gpu}", ""},
		{"spec: {nprocPerNode: Auto}", "warning pytorch.processes spec.nprocPerNode → auto"},
		{"spec: {nprocPerNode: '0'}", "warning pytorch.processes spec.nprocPerNode"},
		{trainer(twoGPUs), "warning pytorch.processes spec.nprocPerNode"},
		{trainer(twoGPUs + ", command: [torchrun, --nproc_per_node=2, a.py]"), ""},
		{trainer(twoGPUs + ", command: [sh, -c, 'torchrun --nproc-per-node $GPUS a.py']"), ""},
		{
			trainer(twoGPUs + ", command: [torchrun], args: [--nproc_per_node, '4']"),
			"warning pytorch.processes " + first + ".args[1]",
		},
		{trainer("command: [torchrun, '--nnodes=4:8']"), ""},
		{trainer("command: [torchrun, --nnodes=5]"), "warning pytorch.nodes " + first + ".command[1]"},
		{alone("[torchrun, a.py]"), "warning pytorch.nodes WORKER"},
		{alone("[torchrun, --rdzv_endpoint=a, a.py]"), ""},
		{alone("[python, a.py]"), ""},
		{
			"spec: {pytorchReplicaSpecs: {Master: {restartPolicy: Always}}}",
			"warning pytorch.restart-policy spec.pytorchReplicaSpecs[Master].restartPolicy → OnFailure",
		},
		{"spec: {runPolicy: {backoffLimit: -1}}", "warning pytorch.run-policy spec.runPolicy.backoffLimit"},
		{
			"spec: {runPolicy: {activeDeadlineSeconds: 0}}",
			"warning pytorch.run-policy spec.runPolicy.activeDeadlineSeconds",
		},
		{
			"spec: {runPolicy: {schedulingPolicy: {minAvailable: 5}}}",
			"warning pytorch.run-policy spec.runPolicy.schedulingPolicy.minAvailable → 4",
		},
	})
}
