package kuberay_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/validatord/validatord/validators/internal/kindtest"
)

// expectAll is kindtest.ExpectAll, with capitals that stand for long paths in what an edit must draw.
func expectAll(t *testing.T, kind string, edits []kindtest.Edit) {
	t.Helper()
	cluster := map[string]string{
		"RayCluster": "spec", "RayJob": "spec.rayClusterSpec", "RayService": "spec.rayClusterConfig",
	}[kind]
	paths := strings.NewReplacer(
		"HEAD_RAY", cluster+".headGroupSpec.template.spec.containers[0]",
		"HEAD_POD", cluster+".headGroupSpec.template.spec",
		"HEAD", cluster+".headGroupSpec",
		"WORKER_RAY", cluster+".workerGroupSpecs[0].template.spec.containers[0]",
		"WORKER_POD", cluster+".workerGroupSpecs[0].template.spec",
		"WORKER", cluster+".workerGroupSpecs[0]",
		"APP", "spec.serveConfigV2.applications[0]",
	)
	for i := range edits {
		edits[i][1] = paths.Replace(edits[i][1])
	}
	kindtest.ExpectAll(t, kind, edits)
}

// The functions below write patches. Those for a cluster give the fields of its spec, for inSpec and the like.

func inSpec(fields ...string) string { return "spec: {" + strings.Join(fields, ", ") + "}" }

func inJob(fields ...string) string { return "rayClusterSpec: {" + strings.Join(fields, ", ") + "}" }

func inService(fields ...string) string {
	return "rayClusterConfig: {" + strings.Join(fields, ", ") + "}"
}

func head(fields ...string) string { return "headGroupSpec: {" + strings.Join(fields, ", ") + "}" }

// worker replaces the worker groups with one named cpu.
func worker(fields ...string) string {
	if !strings.Contains(strings.Join(fields, ""), "template:") {
		fields = append(fields, template(ray()))
	}
	if !strings.Contains(strings.Join(fields, ""), "groupName:") {
		fields = append(fields, "groupName: cpu")
	}
	return "workerGroupSpecs: [{" + strings.Join(fields, ", ") + "}]"
}

func template(fields ...string) string {
	return "template: {spec: {" + strings.Join(fields, ", ") + "}}"
}

// ray gives a pod one container, with 2 CPUs and 8 GiB unless the fields have resources.
func ray(fields ...string) string {
	if !strings.Contains(strings.Join(fields, ""), "resources:") {
		fields = append(fields, "resources: {limits: {cpu: 2, memory: 8Gi}}")
	}
	return "containers: [{name: ray, image: ray, " + strings.Join(fields, ", ") + "}]"
}

func param(name, value string) string {
	return "rayStartParams: {" + name + ": " + strconv.Quote(value) + "}"
}

const noAutoscaler = "enableInTreeAutoscaling: false, autoscalerOptions: null"
