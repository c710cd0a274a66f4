//go:build e2e

package e2e

import (
	"encoding/base64"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/internal/testcert"
)

func TestWebhookWithARealAPIServer(t *testing.T) {
	cert, certFile, keyFile := testcert.New(t), filepath.Join(t.TempDir(), "tls.crt"), filepath.Join(t.TempDir(), "tls.key")
	cert.Write(t, certFile, keyFile)
	p := serve(t, "--tls-cert-file", certFile, "--tls-key-file", keyFile, "--enforce-quotas", "--kubeconfig", kubeconfig(t))
	eventually(t, "ready", func() bool {
		_, ready := try(t, nil, program, "healthcheck", "--tls", "--http-addr", p.HTTP)
		return ready
	})

	// The chart's own registration, with a URL in place of its Service.
	registration := regexp.MustCompile(`service: .*`).ReplaceAllLiteralString(must(t, nil, "helm", "template", "e2e", chart, "-s", "templates/webhook.yaml",
		"--set", "webhook.enabled=true,webhook.failurePolicy=Fail,tls.secretName=a,webhook.caBundle="+base64.StdEncoding.EncodeToString(cert.PEM)),
		"url: https://"+p.HTTP+"/v1/admission")
	create := func(object []byte) {
		must(t, object, kubectl(t, "apply", "-f", "-")...)
		t.Cleanup(func() { must(t, object, kubectl(t, "delete", "-f", "-")...) })
	}
	create([]byte(registration))
	apply := func(kind, patch string) (string, bool) {
		return try(t, cases.Patched(kind, patch), kubectl(t, "apply", "--dry-run=server", "-f", "-")...)
	}
	denied := func(kind, patch, words string) {
		eventually(t, "denied with "+words, func() bool {
			output, ok := apply(kind, patch)
			return !ok && strings.Contains(output, words)
		})
	}

	denied("SparkApplication", "spec: {executor: {memory: 4Gi}}", `spec.executor.memory: "4Gi" is a Kubernetes quantity; Spark takes a whole number and a JVM unit (try 4g)`)
	denied("ScheduledSparkApplication", "spec: {schedule: daily}", "[schedule.syntax]")
	denied("MPIJob", "spec: {slotsPerWorker: -1}", "[mpi.negative]")
	denied("NodePool", "spec: {template: {metadata: {labels: {a b: c}}}}", "[label.key]")
	denied("NodeClaim", "spec: {expireAfter: 9999999h}", "[schema.decode]")
	denied("Provisioner", "spec: {ttlSecondsAfterEmpty: -1}", "[karpenter.provisioner.ttl]")
	if output, ok := apply("SparkApplication", "spec: {mainApplicationFile: /etl.py}"); !ok || !strings.Contains(output, "Warning: spec.mainApplicationFile: ") {
		t.Error(output)
	}
	create(cases.Base("SparkApplication"))

	create([]byte("{apiVersion: v1, kind: ResourceQuota, metadata: {name: e2e}, spec: {hard: {requests.memory: 30Gi}}}"))
	must(t, nil, kubectl(t, "patch", "resourcequota", "e2e", "--subresource=status", "--type=merge",
		"-p", `{"status": {"hard": {"requests.memory": "30Gi"}, "used": {"requests.memory": "25803Mi"}}}`)...)
	denied("SparkApplication", "metadata: {name: second}", "the job needs 25803Mi, 25803Mi is used, and the limit is 30Gi")
	denied("SparkApplication", "spec: {executor: {instances: 5}}", "the job needs 5734Mi,")
	if output, ok := apply("SparkApplication", "spec: {arguments: [again]}"); !ok {
		t.Error("an update was charged for the pods that it has: ", output)
	}
}
