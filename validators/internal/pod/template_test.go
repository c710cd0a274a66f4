package pod_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestWhatATemplateLetsThroughIsRefusedAtLaunch(t *testing.T) {
	for _, test := range []struct{ template, inPod, inTemplate string }{
		{"spec: {containers: [{name: a, image: 'a '}]}", "admission", "launch"},
		{"metadata: {finalizers: [keep]}", "admission", "launch"},
		{"spec: {nodeName: a, schedulingGates: [{name: a}]}", "admission", "launch"},
		{
			"spec: {hostNetwork: true, containers: [{name: a, image: a, ports: [{containerPort: 80}, " +
				"{containerPort: 80}]}]}",
			"admission",
			"launch",
		},
		{
			"spec: {containers: [{name: a, image: a, ports: [{containerPort: 1, hostPort: 80}, {containerPort: 2, " +
				"hostPort: 80}]}]}",
			"admission",
			"admission",
		},
		{
			"spec: {resources: {requests: {cpu: 1}}, containers: [{name: a, image: a, resources: {limits: {cpu: " +
				"2}}}]}",
			"admission",
			"launch",
		},
		{
			"spec: {resources: {requests: {cpu: 1}}, containers: [{name: a, image: a, resources: {requests: {cpu: " +
				"2}}}]}",
			"admission",
			"admission",
		},
		{
			"spec: {resources: {limits: {hugepages-2Mi: 2Mi}}, containers: [{name: a, image: a, resources: " +
				"{requests: {cpu: 1}}}]}",
			"valid",
			"admission",
		},
		{
			"spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, " +
				"labelSelector: {matchLabels: {app: a}}, matchLabelKeys: [app]}]}",
			"admission",
			"launch",
		},
		{
			"spec: {terminationGracePeriodSeconds: -1, containers: [{name: a, image: a, lifecycle: {preStop: " +
				"{sleep: {seconds: 1}}}}]}",
			"valid",
			"admission",
		},
		{
			"{metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/main: unconfined}}, spec: " +
				"{securityContext: {appArmorProfile: {type: RuntimeDefault}}}}",
			"valid",
			"admission",
		},
	} {
		inDaemonSet := `{"spec": {"template": ` + string(cases.JSON(test.template)) + "}}"
		inPod := stageOf(t, cases.Patched("Pod", test.template))
		inTemplate := stageOf(t, cases.Patched("DaemonSet", inDaemonSet))
		if inPod != test.inPod || inTemplate != test.inTemplate {
			t.Errorf("%+v: got %s and %s", test, inPod, inTemplate)
		}
	}
}

// stageOf returns the stage of a manifest's one violation, or "valid".
func stageOf(t *testing.T, manifest []byte) string {
	t.Helper()
	found := kindtest.Brief(kindtest.Check(t, manifest).GetDocuments()[0].GetViolations())
	if len(found) > 1 {
		t.Errorf("one mistake draws %q", found)
	}
	stage, _, _ := strings.Cut(strings.Join(found, ""), " ")
	return cmp.Or(stage, "valid")
}
