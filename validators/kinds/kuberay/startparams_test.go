package kuberay_test

import (
	"testing"

	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestStartValues(t *testing.T) {
	const refused, doubted = "launch", "warning"
	for _, c := range []struct{ name, value, stage, suggestion string }{
		{"num-cpus", "1_000", "", ""},
		{"num-cpus", "' +4 '", "", ""},
		{"num-cpus", "4 ", "", ""},
		{"num-cpus", "$CPUS", "", ""},
		{"num-cpus", "$(nproc)", "", ""},
		{"num-cpus", "False", "", ""},
		{"num-cpus", "4 --num-gpus=1", "", ""},
		{"num-cpus", " 4", refused, ""},
		{"num-cpus", `a\`, refused, ""},
		{"num-cpus", "0x10", refused, ""},
		{"num-cpus", "1__0", refused, ""},
		{"num-cpus", "true", refused, ""},
		{"num-cpus", "1.0", refused, " → 1"},
		{"memory", "4Gi", refused, " → 4294967296"},
		{"num-cpus", "4 # all", doubted, ""},
		{"num-cpus", "4\n", doubted, ""},
		{"system-reserved-cpu", ".5", "", ""},
		{"system-reserved-cpu", "500m", refused, ""},
		{"block", "", "", ""},
		{"disable-usage-stats", "TRUE", "", ""},
		{"disable-usage-stats", "1", refused, ""},
		{"include-log-monitor", "Off", "", ""},
		{"log-color", "always", refused, ""},
		{"node-name", `my\ node`, "", ""},
		{"node-name", "my node", refused, ""},
		{"node-name", "it's", refused, ""},
		{"node-name", "a&b", doubted, ""},
		{"node-name", "true", doubted, ""},
		{"temp-dir", "true", refused, ""},
		{"resources", "{}", "", ""},
		{"resources", `{\"NPU\":1}`, "", ""},
		{"resources", "'{\"NPU\": 1}'\n", "", ""},
		{"resources", `{"NPU":1}`, refused, ""},
		{"resources", `'[1]'`, refused, ""},
		{"resources", `'{"NPU": "1"}'`, doubted, ""},
		{"resources", `'{"GPU": 1}'`, doubted, ""},
		{"dashboard-agent-listen-port", "0", refused, ""},
	} {
		want := ""
		if c.stage != "" {
			want = c.stage + " kuberay.start.value WORKER.rayStartParams[" + c.name + "]" + c.suggestion
		}
		expectAll(t, "RayCluster", []kindtest.Edit{{inSpec(worker(param(c.name, c.value))), want}})
	}
}

func TestStartParams(t *testing.T) {
	const params, port = " WORKER.rayStartParams", "warning kuberay.start.port WORKER.rayStartParams"
	script := func(line string) string { return template(ray("command: [bash, -c, '" + line + "']")) }
	const tpus = "resources: {limits: {cpu: 1, google.com/tpu: 4}}"
	const overwrite = "metadata: {annotations: {ray.io/overwrite-container-cmd: 'true'}}\n"
	expectAll(t, "RayCluster", []kindtest.Edit{
		{inSpec(worker(param("num_cpus", "1"))), "warning kuberay.start.option" + params + "[num_cpus] → num-cpus"},
		{inSpec(worker(param("port", "6379"))), "warning kuberay.start.option" + params + "[port]"},
		{inSpec(worker(param("retired-flag", "false"))), ""},
		// The operator writes the parameter anew as it adds the TPUs.
		{inSpec(worker(param("resources", `{"slice": 1}`), template(ray(tpus)))), ""},
		{inSpec(worker(param("num-cpus", "0.5"), script("ray start --block"))), ""},
		{
			overwrite + inSpec(worker(param("num-cpus", "0.5"), script("$KUBERAY_GEN_RAY_START_CMD"))),
			"warning kuberay.start.value" + params + "[num-cpus] → 1",
		},
		{inSpec(worker(param("object-store-memory", "78643200"))), ""},
		{
			inSpec(worker(param("object-store-memory", "78643199"))),
			"warning kuberay.start.object-store" + params + "[object-store-memory]",
		},
		{inSpec(worker(param("node-manager-port", "10001"))), ""},
		{inSpec(worker(param("node-manager-port", "10002"))), port + "[node-manager-port]"},
		{inSpec(worker(param("node-manager-port", "8080"))), port + "[node-manager-port]"},
		{inSpec(worker(param("max-worker-port", "65535"))), port + "[max-worker-port]"},
		{inSpec(worker("rayStartParams: {node-manager-port: '12345', min-worker-port: '13000'}")), ""},
	})
}
