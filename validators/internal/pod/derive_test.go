package pod_test

import (
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kindtest"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

// deriveAll adds one part of each kind to the first container's pod.
func deriveAll(template *kubev1.PodTemplateSpec) (*pod.Draft, report.Result) {
	r := report.New(report.Options{MaxViolations: 10})
	operator := pod.Operator{Name: "the operator", Collision: &report.Rule{ID: "taken", Stage: report.Launch}}
	draft := operator.Derive(r.Root(), template)
	draft.SetLabel("role", "own")
	draft.AddVolume(&kubev1.Volume{Name: new("own")})
	draft.AddInitContainer(&kubev1.Container{Name: new("own"), Image: new("own")})
	draft.Container(0).AddMount(&kubev1.VolumeMount{Name: new("own"), MountPath: new("/own")})
	draft.Container(0).AddPort(&kubev1.ContainerPort{Name: new("own"), ContainerPort: new(int32(80))})
	draft.Container(0).AddEnv(&kubev1.EnvVar{Name: new("OWN")})
	draft.Validate()
	return draft, r.Finish(nil)
}

func TestDraftReportsEachCollisionOnce(t *testing.T) {
	const app, taken = "containers: [{name: app, image: app", "launch taken spec."
	for _, c := range []struct{ spec, want string }{
		{app + ", ports: [{containerPort: 80}], env: [{name: OWN}]}]", ""},
		{"containers: [{name: own, image: app}]", taken + "containers[0].name"},
		{app + "}], volumes: [{name: own}]", taken + "volumes[0].name"},
		{app + ", volumeMounts: [{name: own, mountPath: /own}]}]", taken + "containers[0].volumeMounts[0].mountPath"},
		{app + ", ports: [{name: own, containerPort: 81}]}]", taken + "containers[0].ports[0].name"},
		{app + ", ports: [{containerPort: 80}]}], hostNetwork: true", taken + "containers[0].ports[0].containerPort"},
		{app + ", ports: [{containerPort: 80, protocol: UDP}]}], hostNetwork: true", ""},
	} {
		_, result := deriveAll(kindtest.Parse(t, "spec: {"+c.spec+"}", new(kubev1.PodTemplateSpec)))
		kindtest.Expect(t, c.spec, result.Violations, c.want)
	}
}

func TestDraftLeavesTheTemplateAlone(t *testing.T) {
	const text = "{metadata: {labels: {role: mine}}, spec: {containers: [{name: a, image: a}, {name: b, image: b}]}}"
	template := kindtest.Parse(t, text, new(kubev1.PodTemplateSpec))
	// An append must not write into spare room either.
	spare := make([]*kubev1.EnvVar, 1)
	template.Spec.Containers[0].Env = spare[:0]
	before := proto.Clone(template)

	draft, _ := deriveAll(template)
	if !proto.Equal(template, before) || spare[0] != nil {
		t.Errorf("the template became %v", template)
	}
	first := draft.Spec.GetContainers()[0]
	parts := []int{len(first.GetEnv()), len(first.GetPorts()), len(first.GetVolumeMounts())}
	if !slices.Equal(parts, []int{1, 1, 1}) || draft.Labels["role"] != "own" {
		t.Errorf("the pod is %v", draft.Pod)
	}
	if draft.Spec.GetContainers()[1] != template.GetSpec().GetContainers()[1] {
		t.Error("a container that was not edited was copied")
	}
}
