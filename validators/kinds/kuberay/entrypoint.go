package kuberay

import (
	"maps"
	"strings"

	"github.com/validatord/validatord/validators/internal/demand"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	entrypointRule = report.Declare(report.Rule{
		ID: "kuberay.job.entrypoint",
		Summary: "The entrypoint is one command. " +
			"What follows &&, ;, a pipe or a line break outside quotes runs in the submitter, not on the cluster.",
		Remedy:  "Wrap the commands in bash -c '…', or move them into a script.",
		Example: "# RayJob\nspec: {entrypoint: cd /app && python embed.py}",
	})
	entrypointResourcesRule = report.Declare(report.Rule{
		ID: "kuberay.job.entrypoint-resources",
		Summary: "Some node of the cluster has the resources that the entrypoint asks for. " +
			"Otherwise the job never starts.",
		Remedy:  "Ask for less, or add a group with larger nodes.",
		Example: "# RayJob\nspec: {entrypointNumGpus: 1}",
	})
)

// No message here shows the entrypoint, since a command line may hold a secret.
func (j *job) warnOfEntrypoint() {
	entrypoint := strings.TrimSpace(j.spec.GetEntrypoint())
	at := j.at.Child("entrypoint")
	if entrypoint == "" && (j.runsSubmitCommand() || j.mode == httpMode) {
		at.Report(entrypointRule, "the job has no entrypoint, so its submission fails; add the command to run")
	}
	if isPlain(entrypoint) || !j.runsSubmitCommand() {
		return
	}
	switch _, outcome := paste(entrypoint); outcome {
	case endsLine:
		at.Report(entrypointRule, "only the first command reaches the cluster, and the rest runs in the submitter; "+
			"wrap it all in bash -c '…'")
	case unreadable:
		at.Report(entrypointRule, "the submitter's bash cannot read this; close its quotes, or wrap it in bash -c '…'")
	default:
	}
}

// entrypointNeed is what one field asks for.
type entrypointNeed struct {
	field     string
	resources map[string]float64
}

func (j *job) entrypointNeeds() []entrypointNeed {
	var needs []entrypointNeed
	if cpus := j.spec.GetEntrypointNumCpus(); cpus > 0 {
		needs = append(needs, entrypointNeed{"entrypointNumCpus", map[string]float64{"CPU": cpus}})
	}
	if gpus := j.spec.GetEntrypointNumGpus(); gpus > 0 {
		needs = append(needs, entrypointNeed{"entrypointNumGpus", map[string]float64{"GPU": gpus}})
	}
	text := j.spec.GetEntrypointResources()
	if text == "" {
		return needs
	}
	custom, valid := parseResources(text)
	if !valid {
		j.at.Child("entrypointResources").Report(entrypointResourcesRule,
			"this is not a JSON object of amounts, so the submission fails; write one such as {\"NPU\": 1}")
		return needs
	}
	return append(needs, entrypointNeed{"entrypointResources", custom})
}

// warnOfEntrypointResources blames the first field with which the needs so far fit no node.
func (j *job) warnOfEntrypointResources() {
	if j.mode == interactiveMode {
		return
	}
	needs := j.entrypointNeeds()
	if len(needs) == 0 || !j.makesCluster() || !j.cluster.at.Intact() {
		return
	}
	nodes, resources := j.cluster.nodes(), map[string]float64{}
	for _, need := range needs {
		maps.Copy(resources, need.resources)
		request := demand.NewRequest(resources, nil)
		if request.Steps(nodes) <= maxDemandSteps && request.Fit(nodes) == demand.No {
			j.at.Child(need.field).Report(entrypointResourcesRule,
				"the job never starts: its entrypoint %s", request.Explain(nodes))
			return
		}
	}
}
