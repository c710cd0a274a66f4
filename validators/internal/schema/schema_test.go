package schema_test

import (
	"strings"
	"testing"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	mpiv1 "github.com/validatord/validatord/gen/validatord/mpi/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestAWrongTypeNamesItsCause(t *testing.T) {
	container := func(fields string) string { return "containers: [{name: app, image: app, " + fields + "}]" }
	for patch, want := range map[string]string{
		"nodeSelector: {matchLabels: {zone: a}}":     "one level too deep: each entry here is a string",
		"priorityClassName: {name: high}":            "a string is needed, and it stands under a key",
		"tolerations: {items: [{operator: Exists}]}": "one level too deep: a list is needed, and it stands under a key",
		"tolerations: {operator: Exists}":            `write a list, with "- " before each item`,
		"securityContext: [{runAsUser: 1}]":          "an object is needed, and it stands in a list",
		container("args: [[a, b]]"):                  "a list inside the list",
		container("args: [{echo a: b}]"):             "quote the whole item",
		"priority: '010'":                            `"010" is a string; write a number`,
	} {
		violations := kindtest.Check(t, cases.Patched("PodSpec", patch)).GetDocuments()[0].GetViolations()
		if len(violations) != 1 || !strings.Contains(violations[0].GetMessage(), want) {
			t.Errorf("%s: got %v, want %q", patch, violations, want)
		}
	}
}

func TestASharedMessageHasOnlyTheFieldsOfTheKindsCRD(t *testing.T) {
	kindtest.ExpectAll(t, "PodSpec", []kindtest.Edit{
		{"workloadRef: {name: a, podGroup: b}", "warning pod.dropped-field POD.workloadRef"},
		{"schedulingGroup: {podGroupName: a}", "admission schema.unknown-field POD.schedulingGroup"},
	})

	message, _ := cases.Typed("MPIJob", cases.Base("MPIJob"))
	job, _ := message.(*mpiv1.MPIJob)
	worker := job.GetSpec().GetMpiReplicaSpecs()["Worker"]
	worker.GetTemplate().GetSpec().SchedulingGroup = new(kubev1.PodSchedulingGroup)
	request := &validatordv1.ValidateJobRequest{Job: &validatordv1.ValidateJobRequest_MpiJob{MpiJob: job}}
	reply, err := kindtest.Validator.ValidateJob(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	kindtest.Expect(t, "typed", reply.GetViolations(), "admission schema.unknown-field POD.schedulingGroup")
}

func TestAFieldIsNotSentToAnotherSourceOfAVolume(t *testing.T) {
	kindtest.ExpectAll(t, "PodSpec", []kindtest.Edit{{
		"volumes: [{name: data, storageos: {volumeName: a, pool: b}}]",
		"admission schema.unknown-field POD.volumes[0].storageos.pool",
	}})
}

func TestANameInBracesIsAPlaceholder(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: {IMAGE}}]}}"
	found := kindtest.Check(t, []byte(pod)).GetDocuments()[0].GetViolations()
	kindtest.Expect(t, pod, found, "admission manifest.template spec.containers[0].image")
}

func TestAStatusDrawsNothing(t *testing.T) {
	kindtest.ExpectAll(t, "NodePool", []kindtest.Edit{
		{"status: {nodes: many, conditions: [{}, 7], newer: true}", ""},
		{"status: 7", ""},
	})
}
