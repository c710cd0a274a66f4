package mpi

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/validatord/validatord/validators/internal/report"
)

var (
	creationPolicyRule = report.Declare(report.Rule{
		ID: "mpi.launcher-creation-policy",
		Summary: "launcherCreationPolicy is AtStartup or WaitForWorkersReady. " +
			"The operator takes any other word as the latter.",
		Remedy:  "Write one of the two.",
		Example: "# MPIJob\nspec: {launcherCreationPolicy: OnStartup}",
	})
	gangRule = report.Declare(report.Rule{
		ID: "mpi.gang-deadlock",
		Summary: "A gang is no larger than the job. A launcher that waits for its workers is not counted in it, " +
			"or each waits for the other.",
		Remedy: "Set schedulingPolicy.minAvailable to the number of workers, or create the launcher AtStartup.",
		Example: "# MPIJob\nspec: {launcherCreationPolicy: WaitForWorkersReady, " +
			"runPolicy: {schedulingPolicy: {queue: gpu}}}",
	})
	ranksRule = report.Declare(report.Rule{
		ID:      "mpi.ranks",
		Summary: "mpirun asks for no more ranks than the hostfile has slots.",
		Remedy:  "Lower -np, or raise slotsPerWorker or the number of workers.",
		Example: "# MPIJob\nspec: {mpiReplicaSpecs: {Launcher: {template: {spec: " +
			"{containers: [{name: app, image: app, command: [mpirun, -np, '64', app]}]}}}}}",
	})
)

func (j *job) warnOfCreationPolicy() {
	policy, known := j.spec.GetLauncherCreationPolicy(), []string{"AtStartup", "WaitForWorkersReady"}
	if slices.Contains(known, policy) {
		return
	}
	at := j.at.Child("launcherCreationPolicy")
	at.Suggest(creationPolicyRule, at.Nearest(policy, known),
		"%q is not a policy, so the launcher waits for the workers; write AtStartup or WaitForWorkersReady", policy)
}

func (j *job) warnOfGang() {
	gang := j.spec.GetRunPolicy().GetSchedulingPolicy()
	if gang == nil || j.workers == 0 {
		return
	}
	at := j.at.Child("runPolicy").Child("schedulingPolicy").Child("minAvailable")
	launcherWaits := j.spec.GetLauncherCreationPolicy() != "AtStartup"
	countsLauncher := gang.MinAvailable == nil || gang.GetMinAvailable() > j.workers
	switch pods := int64(j.workers) + 1; {
	case launcherWaits && countsLauncher:
		at.Suggest(gangRule, strconv.Itoa(int(j.workers)),
			"the gang counts the launcher, which is created only once the workers run, so nothing starts; write %d",
			j.workers)
	case int64(gang.GetMinAvailable()) > pods:
		at.Suggest(gangRule, strconv.FormatInt(pods, 10),
			"the gang waits for %d pods, and the job has %d, so nothing starts", gang.GetMinAvailable(), pods)
	}
}

func (j *job) warnOfRanks() {
	containers := j.spec.GetMpiReplicaSpecs()[launcher].GetTemplate().GetSpec().GetContainers()
	if len(containers) == 0 || j.workers == 0 {
		return
	}
	hosts := int64(j.workers)
	if j.spec.GetRunLauncherAsWorker() {
		hosts++
	}
	slots := hosts * int64(j.spec.GetSlotsPerWorker())
	command, args := containers[0].GetCommand(), containers[0].GetArgs()
	ranks, item := findRanks(slices.Concat(command, args))
	if ranks <= slots || slots < 0 || !j.at.Child("slotsPerWorker").Intact() {
		return
	}
	field := "command"
	if item >= len(command) {
		field, item = "args", item-len(command)
	}
	podAt := j.at.Child("mpiReplicaSpecs").Key(launcher).Child("template").Child("spec")
	podAt.Child("containers").Index(0).Child(field).Index(item).Report(ranksRule,
		"mpirun asks for %d ranks, and %d hosts with %d slots each offer %d",
		ranks, hosts, j.spec.GetSlotsPerWorker(), slots)
}

// findRanks returns the number after mpirun's -np, and the item that holds it. It returns 0
// if there is none, or if the hostfile's slots do not bind.
func findRanks(line []string) (ranks int64, item int) {
	started, inProgram, previous := false, false, ""
	for i, text := range line {
		for word := range strings.FieldsSeq(text) {
			followsCountOption := previous == "-np" || previous == "--np" || previous == "-n" && !inProgram
			switch {
			case !started:
				started = path.Base(word) == "mpirun" || path.Base(word) == "mpiexec"
			case overridesSlots(word):
				return 0, 0
			case ranks == 0 && followsCountOption:
				ranks, _ = strconv.ParseInt(word, 10, 32)
				item = i
			case word[0] != '-' && previous[0] != '-':
				// From here on, -n may be the program's own option.
				inProgram = true
			}
			previous = word
		}
	}
	return ranks, item
}

// overridesSlots reports whether a word lets mpirun pass the slots, or gives it other hosts.
func overridesSlots(word string) bool {
	namesHosts := word == "-H" || strings.HasPrefix(word, "-host") || strings.HasPrefix(word, "--host")
	return namesHosts || strings.Contains(strings.ToLower(word), "oversubscribe")
}
