//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/internal/testcert"
)

const chart = "deploy/helm/validatord"

// standIn is a CRD that takes any object, for an add-on that the API server lacks.
func standIn(group, kind string) []byte {
	return fmt.Appendf(nil, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[3]ss.%[1]s},
  spec: {group: %[1]s, scope: Namespaced, names: {kind: %[2]s, plural: %[3]ss}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`, group, kind, strings.ToLower(kind))
}

func TestChartAndSidecarPassADryRun(t *testing.T) {
	for _, crd := range [][]byte{standIn("cert-manager.io", "Issuer"), standIn("cert-manager.io", "Certificate"), standIn("monitoring.coreos.com", "ServiceMonitor")} {
		must(t, crd, kubectl(t, "apply", "-f", "-")...)
		t.Cleanup(func() { must(t, crd, kubectl(t, "delete", "-f", "-")...) })
	}
	must(t, nil, kubectl(t, "wait", "--for=condition=Established", "crd", "--all")...)
	must(t, nil, "helm", "lint", "--strict", chart)
	for _, values := range []string{
		"replicas=1",
		"webhook.enabled=true,webhook.enforceQuotas=true,webhook.disable={spark.file},tls.certManager=true,tls.clientCASecretName=callers," +
			"autoscaling.enabled=true,serviceMonitor.enabled=true,serviceMonitor.labels.release=a,extraArgs={--pprof}",
	} {
		rendered := must(t, nil, "helm", "template", "e2e", chart, "--set", values)
		must(t, []byte(rendered), kubectl(t, "create", "--dry-run=server", "--validate=strict", "-f", "-")...)
		for _, flag := range regexp.MustCompile(`(?m)^ +- "?(--[a-z-]+)`).FindAllStringSubmatch(rendered, -1) {
			if !strings.Contains(must(t, nil, program, "serve", "--help"), flag[1]+" ") {
				t.Errorf("the chart sets %s, which serve does not have", flag[1])
			}
		}
	}
	if output, ok := try(t, nil, "helm", "template", chart, "--set", "webhook.enabled=true"); ok || !strings.Contains(output, "the webhook needs") {
		t.Error(output)
	}
	must(t, nil, kubectl(t, "create", "--dry-run=server", "--validate=strict", "-f", "deploy/sidecar.yaml")...)
}

func TestAlertsAndDashboardUseOnlyExportedSeries(t *testing.T) {
	const alerts, dashboard = "deploy/monitoring/alerts.yaml", "deploy/monitoring/dashboard.json"
	must(t, nil, "promtool", "check", "rules", alerts)

	var panels struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	text, _ := os.ReadFile(dashboard)
	if err := yaml.Unmarshal(text, &panels); err != nil || len(panels.Panels) == 0 {
		t.Fatal(err)
	}
	rules := "groups:\n- name: dashboard\n  rules:\n"
	for _, panel := range panels.Panels {
		for _, target := range panel.Targets {
			rules += fmt.Sprintf("  - {record: r%d, expr: %q}\n", len(rules), strings.ReplaceAll(target.Expr, "$__rate_interval", "5m"))
		}
	}
	must(t, []byte(rules), "promtool", "check", "rules", "/dev/stdin")

	p := serve(t)
	_, _, _ = p.send(t.Context(), http.MethodPost, "/v1/manifests:validate", cases.Base("Provisioner"))
	_, page, _ := p.send(t.Context(), http.MethodGet, "/metrics", nil)
	must(t, []byte(page), "promtool", "check", "metrics")
	certFile, keyFile := filepath.Join(t.TempDir(), "tls.crt"), filepath.Join(t.TempDir(), "tls.key")
	testcert.New(t).Write(t, certFile, keyFile)
	page += must(t, nil, "curl", "-sk", "--noproxy", "*", "https://"+serve(t, "--tls-cert-file", certFile, "--tls-key-file", keyFile).HTTP+"/metrics")

	for _, path := range []string{alerts, dashboard, "docs/operations.md"} {
		text, _ := os.ReadFile(path)
		names := regexp.MustCompile(`\b(validatord|grpc_server|process)_[a-z_]+`).FindAllString(string(text), -1)
		for _, name := range names {
			if !regexp.MustCompile(`(?m)^(# TYPE )?` + name + `[{ ]`).MatchString(page) {
				t.Errorf("%s uses %s, which is not exported", path, name)
			}
		}
	}
}
