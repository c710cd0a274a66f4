package kuberay_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

const (
	sidecar  = "submissionMode: SidecarMode, submitterConfig: null"
	selector = "clusterSelector: {ray.io/cluster: shared}, backoffLimit: 0"
)

func TestRayJob(t *testing.T) {
	submitter := func(fields string) string {
		return "submitterPodTemplate: {spec: {restartPolicy: Never, " + fields + "}}"
	}
	expectAll(t, "RayJob", []kindtest.Edit{
		{inSpec(selector, "rayClusterSpec: null"), ""},
		// With a selector, the spec is checked and nothing is made from it.
		{inSpec(selector, inJob(head("serviceType: Internal"))), ""},
		{inSpec(selector, inJob(worker("minReplicas: -1"))), "controller kuberay.range WORKER.minReplicas"},
		{inSpec(selector, "suspend: true"), "controller kuberay.job.cluster spec.suspend"},
		{
			inSpec(inJob("upgradeStrategy: {type: None}")),
			"controller kuberay.upgrade-strategy spec.rayClusterSpec.upgradeStrategy",
		},
		{inSpec(inJob(head(template(ray("ports: [{containerPort: 6379}]")),
			"headService: {spec: {ports: [{name: dashboard, port: 8265}]}}"))), ""},
		{inSpec("submissionMode: ''"), ""},
		{inSpec("submissionMode: K8s Job Mode"), "launch kuberay.job.mode spec.submissionMode → K8sJobMode"},
		{
			inSpec(sidecar, inJob(head(template("restartPolicy: OnFailure")))),
			"controller kuberay.restart-policy HEAD_POD.restartPolicy → Never",
		},
		{
			inSpec(sidecar, inJob(head(template("initContainers: [{name: ray-job-submitter, image: a}]")))),
			"launch kuberay.collision HEAD_POD.initContainers[0].name",
		},
		{
			inSpec(submitter("containers: []")),
			"controller kuberay.containers spec.submitterPodTemplate.spec.containers",
		},
		{inSpec(submitter("containers: []"), "submissionMode: HTTPMode"), ""},
		{
			inSpec(submitter("containers: [{name: a}]")),
			"launch pod.container.image spec.submitterPodTemplate.spec.containers[0].image",
		},
		{inSpec("metadata: {a: b}", inJob("rayVersion: '2.06'")), ""},
		{
			inSpec(inJob(head(template(ray("ports: [{name: Dashboard, containerPort: 8265}]"))))),
			"launch pod.port HEAD_RAY.ports[0].name → dashboard",
		},
		{
			inSpec("metadata: {a: b}", inJob("rayVersion: nightly")),
			"controller kuberay.ray-version spec.rayClusterSpec.rayVersion",
		},
	})
}

func TestDeletion(t *testing.T) {
	rules := func(list string) string {
		return inSpec("shutdownAfterJobFinishes: false, ttlSecondsAfterFinished: 0",
			"deletionStrategy: {deletionRules: ["+list+"]}")
	}
	rule := func(policy, status string, seconds int) string {
		return fmt.Sprintf("{policy: %s, condition: {jobStatus: %s, ttlSeconds: %d}},", policy, status, seconds)
	}
	const policy = "controller kuberay.deletion.policy spec.deletionStrategy"
	expectAll(t, "RayJob", []kindtest.Edit{
		{rules(rule("DeleteSelf", "FAILED", 5) + rule("DeleteCluster", "SUCCEEDED", 9)), ""},
		{
			rules(rule("DeleteSelf", "FAILED", 5) + rule("DeleteWorkers", "FAILED", 9)),
			policy + ".deletionRules[0].condition.ttlSeconds",
		},
		{rules(rule("DeleteSelf", "FAILED", 5) + rule("DeleteSelf", "FAILED", 9)), policy + ".deletionRules[1]"},
		{
			rules("{policy: DeleteSelf, condition: {}}"),
			"admission kuberay.deletion.form spec.deletionStrategy.deletionRules[0].condition",
		},
		{inSpec("deletionStrategy: {onSuccess: {}, onFailure: {policy: DeleteSelf}}"), policy + ".onSuccess.policy"},
	})
}

func TestEntrypoint(t *testing.T) {
	const split = "warning kuberay.job.entrypoint spec.entrypoint"
	const large = "warning kuberay.job.entrypoint-resources spec."
	entrypoint := func(text string, more ...string) string {
		return inSpec(append(more, "entrypoint: "+strconv.Quote(text))...)
	}
	expectAll(t, "RayJob", []kindtest.Edit{
		{entrypoint(`python -c "import a; a.run()"`), ""},
		{entrypoint("python a.py \\\n  --day $(date | cut -c1-3) 2>&1\n"), ""},
		{entrypoint("a && b", "submissionMode: HTTPMode"), ""},
		{entrypoint("a && b", "submitterPodTemplate: {spec: {restartPolicy: Never, "+
			"containers: [{name: a, image: a, command: [submit]}]}}"), ""},
		{entrypoint("a | tee log", sidecar), split},
		{entrypoint("pip install a\npython a.py"), split},
		{entrypoint("python a.py;"), split},
		{entrypoint("python a.py # daily"), split},
		{entrypoint("python 'a.py"), split},
		{entrypoint(""), split},
		{inSpec(`entrypointResources: '{"NPU": 1}'`), large + "entrypointResources"},
		{inSpec(`entrypointResources: 'NPU=1'`), large + "entrypointResources"},
		{inSpec(`entrypointResources: '{"NPU": 1}'`, inJob(worker("replicas: 1, resources: {NPU: '1'}"))), ""},
		{inSpec("entrypointNumGpus: 1", selector), ""},
	})
}

func TestRuntimeEnv(t *testing.T) {
	env := func(text string) string { return inSpec("runtimeEnvYAML: " + strconv.Quote(text)) }
	const refused = "controller kuberay.embedded-yaml spec.runtimeEnvYAML"
	const variable = "warning kuberay.runtime-env.variable spec.runtimeEnvYAML.env_vars"
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 20; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 8))
	}
	expectAll(t, "RayJob", []kindtest.Edit{
		{env("# nothing"), ""},
		{env("pip: [a]\n---\n["), ""},
		{env("- pip"), refused},
		{env("pip: .inf"), refused},
		{env("env_vars: {DEBUG: on}"), variable + "[DEBUG]"},
		{env("env_vars: [DEBUG=1]"), variable},
		{env("workingDir: ."), "warning kuberay.runtime-env.key spec.runtimeEnvYAML.workingDir → working_dir"},
		{env(bomb), "controller manifest.limit spec.runtimeEnvYAML"},
	})
}

func TestFindingInsideAStringHasItsOwnLine(t *testing.T) {
	const job = `apiVersion: ray.io/v1
kind: RayJob
metadata: {name: embed}
spec:
  entrypoint: python embed.py
  clusterSelector: {ray.io/cluster: shared}
  runtimeEnvYAML: |
    pip: [pandas]
    env_vars:
`
	for last, want := range map[string][2]int32{"      RATE: 0.01": {10, 13}, "      RATE: a: b": {10, 14}} {
		found := kindtest.Check(t, []byte(job+last)).GetDocuments()[0].GetViolations()
		if len(found) != 1 || [2]int32{found[0].GetLine(), found[0].GetColumn()} != want {
			t.Errorf("%q: got %v, want one finding at %v", last, found, want)
		}
	}
}

func TestSecretsAreNotShown(t *testing.T) {
	for _, patch := range []string{
		inSpec(`entrypoint: "login HUSH && run"`),
		inSpec(`entrypoint: "login 'HUSH"`),
		inSpec(`runtimeEnvYAML: "env_vars: {PIN: 70707070}"`),
		inSpec(`runtimeEnvYAML: "env_vars: {PIN: !!int HUSH}"`),
		inSpec(`runtimeEnvYAML: "env_vars: {PIN: *HUSH}"`),
		inSpec(`runtimeEnvYAML: "HUSH"`),
		inSpec(inJob(head(param("redis-password", "HUSH HUSH")))),
		inSpec(inJob(head(param("redis_password", "HUSH")))),
		inSpec(inJob(head(param("system-config", `{"token": "HUSH"}`)))),
		inSpec(inJob(head(template(ray("command: [bash, -c, 'login HUSH']"))))),
	} {
		document := kindtest.Check(t, cases.Patched("RayJob", patch)).GetDocuments()[0]
		text := document.String()
		if len(document.GetViolations()) == 0 || strings.Contains(text, "HUSH") || strings.Contains(text, "70707070") {
			t.Errorf("%s: want a finding that hides the secret, got %s", patch, text)
		}
	}
}
