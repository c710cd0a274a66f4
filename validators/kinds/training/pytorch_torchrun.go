package training

import (
	"slices"
	"strconv"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

// This file holds warnings about torchrun, PyTorch's launcher. The operator sets it up through variables,
// and an option on its command line overrides them.

var (
	processesRule = report.Declare(report.Rule{
		ID: "pytorch.processes",
		Summary: "The number of processes for each node is auto, a kind of device or a positive number, " +
			"and no more than a pod that has GPUs is given.",
		Remedy:  "Write the number of GPUs in each pod, or auto.",
		Example: "# PyTorchJob\nspec: {nprocPerNode: '16'}",
	})
	nodesRule = report.Declare(report.Rule{
		ID:      "pytorch.nodes",
		Summary: "torchrun waits for no more nodes than the job has pods, and is told where to meet them.",
		Remedy:  "Remove --nnodes, which the operator sets. Give a job of several pods a Master or an elasticPolicy.",
		Example: "# PyTorchJob\nspec: {pytorchReplicaSpecs: {Worker: {template: {spec: " +
			"{containers: [{name: pytorch, image: bert, command: [torchrun, --nnodes=8, train.py]}]}}}}}",
	})
)

// option is a value that torchrun is given, with the field that holds it.
type option struct {
	value string
	at    report.Field
}

func (j *pytorchJob) warnOfTorchrun() {
	processes := j.processes()
	for _, role := range [...]string{pytorchMaster, pytorchWorker} {
		containers := j.spec.GetPytorchReplicaSpecs()[role].GetTemplate().GetSpec().GetContainers()
		index := indexOfTrainer(containers)
		if index < 0 {
			continue
		}
		trainer := containers[index]
		at := j.replicasAt.Key(role).Child("template").Child("spec").Child("containers").Index(index)
		own, overridden := findOption(at, trainer, "--nproc_per_node", "--nproc-per-node")
		if !overridden {
			own = processes
		}
		warnOfSharedGPUs(own, trainer)
		if j.replicasAt.Intact() {
			j.warnOfNodes(at, trainer)
		}
	}
}

// processes returns what the spec says of the processes for each node.
func (j *pytorchJob) processes() option {
	policy := pod.OrEmpty(j.spec.GetElasticPolicy())
	var given option
	switch {
	case policy.NProcPerNode != nil:
		given = option{strconv.Itoa(int(policy.GetNProcPerNode())), j.at.Child("elasticPolicy").Child("nProcPerNode")}
	case j.spec.NprocPerNode != nil:
		given = option{j.spec.GetNprocPerNode(), j.at.Child("nprocPerNode")}
	default:
		return given
	}
	words := []string{"auto", "cpu", "gpu", "xpu", "npu"}
	count, _ := strconv.Atoi(strings.TrimSpace(given.value))
	if count < 1 && !slices.Contains(words, given.value) {
		given.at.Suggest(processesRule, given.at.Nearest(given.value, words),
			"torchrun cannot start %q processes; write a positive number, auto, cpu or gpu", given.value)
	}
	return given
}

func warnOfSharedGPUs(processes option, trainer *kubev1.Container) {
	count, err := strconv.ParseInt(processes.value, 10, 32)
	if err != nil {
		return
	}
	var gpus int64
	for _, name := range [...]string{"nvidia.com/gpu", "amd.com/gpu"} {
		if text, given := trainer.GetResources().GetLimits()[name]; given {
			amount := quantity.Of(text)
			gpus = max(gpus, amount.Value())
		}
	}
	if gpus > 0 && count > gpus {
		processes.at.Report(processesRule,
			"each of %d processes takes a GPU of its own, and a pod is given %d; lower this, or raise the limit",
			count, gpus)
	}
}

func (j *pytorchJob) warnOfNodes(at report.Field, trainer *kubev1.Container) {
	if given, found := findOption(at, trainer, "--nnodes"); found {
		least, _, _ := strings.Cut(given.value, ":")
		awaited, _ := strconv.ParseInt(least, 10, 32)
		if awaited > j.nodes() && len(j.spec.GetElasticPolicy().GetMetrics()) == 0 {
			given.at.Report(nodesRule,
				"torchrun waits for %d nodes, and the job has %d pods; remove --nnodes, or add workers",
				awaited, j.nodes())
		}
		return
	}
	isToldByOperator := j.has(pytorchMaster) || j.spec.GetElasticPolicy() != nil
	if !isToldByOperator && j.nodes() > 1 && runsTorchrun(trainer) && !namesMeetingPlace(trainer) {
		j.replicasAt.Key(pytorchWorker).OnKey().Report(nodesRule,
			"with no Master and no elasticPolicy, the workers get no rank or address, so each waits for ever; add one")
	}
}

func runsTorchrun(trainer *kubev1.Container) bool {
	return pod.CommandMentions(trainer, "torchrun") || pod.CommandMentions(trainer, "torch.distributed.")
}

// namesMeetingPlace reports whether the user may have told torchrun where to find the other nodes.
func namesMeetingPlace(trainer *kubev1.Container) bool {
	isSetting := func(variable *kubev1.EnvVar) bool { return strings.HasPrefix(variable.GetName(), "PET_") }
	return pod.CommandMentions(trainer, "--rdzv") || pod.CommandMentions(trainer, "--master") ||
		pod.CommandMentions(trainer, "--standalone") || pod.CommandMentions(trainer, "PET_") ||
		slices.ContainsFunc(trainer.GetEnv(), isSetting) || len(trainer.GetEnvFrom()) > 0
}

// findOption returns the first value of an option in a container's command and arguments, which may hold a script.
func findOption(at report.Field, container *kubev1.Container, names ...string) (option, bool) {
	isNext := false
	for _, list := range [...]struct {
		field string
		items []string
	}{{"command", container.GetCommand()}, {"args", container.GetArgs()}} {
		for i, item := range list.items {
			for word := range strings.FieldsSeq(item) {
				name, value, hasValue := strings.Cut(word, "=")
				switch {
				case isNext:
					return option{strings.Trim(word, `"'`), at.Child(list.field).Index(i)}, true
				case !slices.Contains(names, name):
				case hasValue:
					return option{strings.Trim(value, `"'`), at.Child(list.field).Index(i)}, true
				default:
					isNext = true
				}
			}
		}
	}
	return option{}, false
}
