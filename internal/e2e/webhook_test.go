//go:build e2e

package e2e

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/internal/testcert"
	"github.com/validatord/validatord/validators"
)

// startWebhook runs the program, and registers it as the chart does under the given values of `webhook`.
func startWebhook(t *testing.T, values string, flags ...string) process {
	t.Helper()
	certFile, keyFile := filepath.Join(t.TempDir(), "tls.crt"), filepath.Join(t.TempDir(), "tls.key")
	cert := testcert.New(t)
	cert.Write(t, certFile, keyFile)
	p := serve(t, append(flags, "--tls-cert-file", certFile, "--tls-key-file", keyFile)...)
	eventually(t, "ready", func() bool {
		_, ready := try(t, nil, program, "healthcheck", "--tls", "--http-addr", p.HTTP)
		return ready
	})

	const form = "{tls: {secretName: a}, webhook: {enabled: true, failurePolicy: Fail, caBundle: %s, %s}}"
	values = fmt.Sprintf(form, base64.StdEncoding.EncodeToString(cert.PEM), values)
	registration := render(t, values, "--show-only=templates/webhook.yaml", "--namespace=validatord")
	url := "url: https://" + p.HTTP + "/v1/admission"
	store(t, []byte(regexp.MustCompile(`service: .*`).ReplaceAllLiteralString(registration, url)))
	eventually(t, "the API server calls the webhook", func() bool {
		output, _ := dryRun(t, spark("metadata: {name: probe}", badMemory))
		return strings.Contains(output, "[spark.memory.format]")
	})
	return p
}

func spark(patches ...string) []byte { return cases.Patched("SparkApplication", patches...) }

const badMemory, suspend = "spec: {executor: {memory: 4Gi}}", "spec: {suspend: true}"

func dryRun(t *testing.T, object []byte) (output string, allowed bool) {
	t.Helper()
	return try(t, object, kubectl(t, "apply", "--dry-run=server", "-f", "-")...)
}

// expectDenied waits, since a change to a quota takes a moment to arrive.
func expectDenied(t *testing.T, object []byte, words string) {
	t.Helper()
	eventually(t, "denied with "+words, func() bool {
		output, allowed := dryRun(t, object)
		return !allowed && strings.Contains(output, words)
	})
}

func expectAllowed(t *testing.T, object []byte, words string) {
	t.Helper()
	if output, allowed := dryRun(t, object); !allowed || !strings.Contains(output, words) {
		t.Errorf("want it allowed with %q: %s", words, output)
	}
}

// storeUnchecked stores an object once the API server has forgotten the webhook of the test before.
func storeUnchecked(t *testing.T, object []byte) {
	t.Helper()
	eventually(t, "no webhook is called", func() bool {
		_, allowed := dryRun(t, object)
		return allowed
	})
	store(t, object)
}

func TestWebhookDeniesOnlyNewErrors(t *testing.T) {
	broken := "metadata: {name: broken}"
	storeUnchecked(t, spark(broken, badMemory))
	var builtIn []string
	for _, kind := range validators.Kinds() {
		if kind.BuiltIn {
			builtIn = append(builtIn, kind.Name)
		}
	}
	startWebhook(t, "builtInKinds: ["+strings.Join(builtIn, ", ")+"]")

	for _, kind := range validators.Kinds() {
		expectAllowed(t, cases.Base(kind.Name), "created")
	}
	expectDenied(t, spark(badMemory), `spec.executor.memory: "4Gi" is a Kubernetes quantity`)
	for _, test := range []struct{ kind, patch, rule string }{
		{"ScheduledSparkApplication", "spec: {schedule: daily}", "schedule.syntax"},
		{"MPIJob", "spec: {slotsPerWorker: -1}", "mpi.negative"},
		{"NodePool", "spec: {template: {metadata: {labels: {a b: c}}}}", "label.key"},
		{"NodeClaim", "spec: {expireAfter: 9999999h}", "schema.decode"},
		{"Provisioner", "spec: {ttlSecondsAfterEmpty: -1}", "karpenter.provisioner.ttl"},
	} {
		expectDenied(t, cases.Patched(test.kind, test.patch), "["+test.rule+"]")
	}
	expectDenied(t, cases.Patched("StatefulSet", "metadata: {name: "+strings.Repeat("a", 58)+"}"), "metadata.name")
	expectAllowed(t, spark("spec: {mainApplicationFile: /etl.py}"), "Warning: spec.mainApplicationFile: ")
	newLabel := "spec: {requirements: [{key: karpenter.k8s.aws/instance-fabric, operator: Exists}]}"
	expectAllowed(t, cases.Patched("NodeClaim", newLabel), "the cluster's own schema decides")

	expectDenied(t, spark(broken, badMemory, "spec: {driver: {memory: 2Gi}}"), "spec.driver.memory")
	output := must(t, spark(broken, badMemory, suspend), kubectl(t, "apply", "-f", "-")...)
	if !strings.Contains(output, "it was so before this update") {
		t.Error(output)
	}
}

func TestWebhookChargesQuotaForPodsThatStartNow(t *testing.T) {
	const paused = "metadata: {name: paused}"
	storeUnchecked(t, cases.Stream(spark(), spark(paused, suspend)))
	store(t, []byte(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: e2e},
  spec: {hard: {requests.memory: 30Gi}}}`))
	must(t, nil, kubectl(t, "patch", "resourcequota", "e2e", "--subresource=status", "--type=merge",
		"-p", `{"status": {"hard": {"requests.memory": "30Gi"}, "used": {"requests.memory": "25803Mi"}}}`)...)
	startWebhook(t, "enforceQuotas: true", "--enforce-quotas", "--kubeconfig", kubeconfig(t))

	const second, grow = "metadata: {name: second}", "spec: {executor: {instances: 5}}"
	const noRoom = "the job needs 25803Mi, 25803Mi is used, and the limit is 30Gi"
	expectDenied(t, spark(second), noRoom)
	expectDenied(t, spark(grow), "the job needs 5734Mi,")
	expectAllowed(t, spark("spec: {arguments: [again]}"), "configured")

	expectDenied(t, spark(paused, suspend, grow), "will never have room")
	expectDenied(t, spark(paused), noRoom)
	expectAllowed(t, spark(second, suspend), "created")
	expectAllowed(t, cases.Base("ScheduledSparkApplication"), "created")
}

func TestWebhookInWarnModeSaysWhatItWouldDeny(t *testing.T) {
	p := startWebhook(t, "mode: warn", "--admission-mode=warn")
	expectAllowed(t, spark(badMemory), "Warning: would be denied: spec.executor.memory")
	const line = `"kind":"SparkApplication","namespace":"default","name":"etl","rules":"spark.memory.format"`
	if !strings.Contains(p.log(), line) {
		t.Error(p.log())
	}
	p.stop(t)
	expectAllowed(t, spark(badMemory), "created")
}

func TestNodesComeAndGoWhileTheWebhookIsDown(t *testing.T) {
	const finalizer = "metadata: {finalizers: [karpenter.sh/termination]}"
	const owner = `metadata: {ownerReferences: [{apiVersion: karpenter.sh/v1, kind: NodePool, name: a, uid: b}]}`
	for name, values := range map[string]string{"by default": "", "by its owner alone": "neverFailKinds: []"} {
		t.Run(name, func(t *testing.T) {
			storeUnchecked(t, cases.Base("NodePool"))
			startWebhook(t, "builtInKinds: [DaemonSet], "+values, "--shutdown-delay=0s").stop(t)
			expectDenied(t, spark(), "failed calling webhook")
			expectDenied(t, cases.Base("DaemonSet"), "failed calling webhook")
			expectAllowed(t, cases.Patched("DaemonSet", "metadata: {namespace: kube-system}"), "created")
			expectAllowed(t, cases.Patched("NodePool", "metadata: {annotations: {hash: a}}"), "configured")
			if values == "" {
				expectAllowed(t, cases.Base("NodeClaim"), "created")
			}

			store(t, cases.Patched("NodeClaim", "metadata: {name: e2e}", owner, finalizer))
			must(t, nil, kubectl(t, "delete", "nodeclaim", "e2e", "--wait=false")...)
			const noFinalizers = `{"metadata": {"finalizers": null}}`
			must(t, nil, kubectl(t, "patch", "nodeclaim", "e2e", "--type=merge", "-p", noFinalizers)...)
			if output, found := try(t, nil, kubectl(t, "get", "nodeclaim", "e2e")...); found {
				t.Error(output)
			}
		})
	}
}
