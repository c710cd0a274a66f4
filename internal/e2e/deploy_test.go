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
	"github.com/validatord/validatord/validators"
)

const chart = "deploy/helm/validatord"

// standIn is a CRD that takes any object, for an add-on that the API server lacks.
func standIn(group, kind string) []byte {
	return fmt.Appendf(nil, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: %[3]ss.%[1]s},
  spec: {group: %[1]s, scope: Namespaced, names: {kind: %[2]s, plural: %[3]ss},
    versions: [{name: v1, served: true, storage: true,
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`,
		group, kind, strings.ToLower(kind))
}

// store applies an object, and deletes it when the test ends.
func store(t *testing.T, object []byte) {
	t.Helper()
	must(t, object, kubectl(t, "apply", "-f", "-")...)
	t.Cleanup(func() { must(t, object, kubectl(t, "delete", "--ignore-not-found", "--wait=false", "-f", "-")...) })
}

func helmTemplate(flags ...string) []string {
	return append([]string{"helm", "template", "e2e", chart, "--namespace=default", "--values=-"}, flags...)
}

// render returns the chart under values that are written as YAML.
func render(t *testing.T, values string, flags ...string) string {
	t.Helper()
	return must(t, []byte(values), helmTemplate(flags...)...)
}

const everyOption = `
webhook:
  {enabled: true, enforceQuotas: true, disable: [spark.file], failurePolicy: Fail, builtInKinds: [Pod, Job],
   matchConditions: [{name: own, expression: "true"}]}
tls: {certManager: true, clientCASecretName: callers}
autoscaling: {enabled: true}
serviceMonitor: {enabled: true, labels: {release: a}}
prometheusRule: {enabled: true, labels: {release: a}}
networkPolicy: {enabled: true, grpcFrom: [{podSelector: {}}], egress: [{ports: [{port: 443}]}]}
podLabels: {team: a, app.kubernetes.io/name: other}
podAnnotations: {owner: a}
extraArgs: [--pprof]
kubernetesVersion: 1.35
`

func TestChartAndSidecarPassADryRun(t *testing.T) {
	store(t, cases.Stream(
		standIn("cert-manager.io", "Issuer"), standIn("cert-manager.io", "Certificate"),
		standIn("monitoring.coreos.com", "ServiceMonitor"), standIn("monitoring.coreos.com", "PrometheusRule")))
	must(t, nil, kubectl(t, "wait", "--for=condition=Established", "crd", "--all")...)
	must(t, nil, "helm", "lint", "--strict", chart)
	help := must(t, nil, program, "serve", "--help")
	for _, values := range []string{"{}", everyOption} {
		rendered := render(t, values)
		must(t, []byte(rendered), kubectl(t, "create", "--dry-run=server", "--validate=strict", "-f", "-")...)
		for _, flag := range regexp.MustCompile(`(?m)^ +- "?(--[a-z-]+)`).FindAllStringSubmatch(rendered, -1) {
			if !strings.Contains(help, flag[1]+" ") {
				t.Errorf("the chart sets %s, which serve does not have", flag[1])
			}
		}
	}
	must(t, nil, kubectl(t, "create", "--dry-run=server", "--validate=strict", "-f", "deploy/sidecar.yaml")...)
}

func TestChartRendersWhatIsAsked(t *testing.T) {
	const webhook = "tls: {certManager: true}\nwebhook: {enabled: true, "
	for _, test := range []struct{ values, has, lacks string }{
		{"image: {tag: 20270104}", `"validatord:20270104"`, "e+07"},
		{"tls: {certManager: true}", "- e2e-validatord-headless.default.svc.cluster.local\n", "kind: Secret"},
		{"podLabels: {team: a, app.kubernetes.io/name: other}", "team: a", "name: other"},
		{"prometheusRule: {enabled: true}", "alert: ValidatordWouldDeny", "kind: NetworkPolicy"},
		{webhook + "mode: warn, failurePolicy: Fail}", "failurePolicy: Ignore", "failurePolicy: Fail"},
		{webhook + "builtInKinds: [Pod]}", "resources: [pods]", "resources: [deployments]"},
	} {
		rendered := render(t, test.values)
		if !strings.Contains(rendered, test.has) || strings.Contains(rendered, test.lacks) {
			t.Errorf("%s: want %q and not %q", test.values, test.has, test.lacks)
		}
	}
	rendered := render(t, webhook+"}")
	for _, kind := range validators.Kinds() {
		if strings.Contains(rendered, "resources: ["+kind.Resource+"]") == kind.BuiltIn {
			t.Errorf("the webhook must take %s unless it is built in", kind.Name)
		}
	}
}

func TestChartRefusesWrongValues(t *testing.T) {
	const webhook = "tls: {certManager: true}\nwebhook: {enabled: true, "
	for values, named := range map[string]string{
		"webhook: {mode: Warn}":               "mode",
		"webhook: {enabeld: true}":            "enabeld",
		"image: {tag: 1.10}":                  "tag",
		"webhook: {enabled: true}":            "the webhook needs",
		webhook + "builtInKinds: [pods]}":     "builtInKinds",
		webhook + "neverFailKinds: [Claims]}": "neverFailKinds",
	} {
		if output, ok := try(t, []byte(values), helmTemplate()...); ok || !strings.Contains(output, named) {
			t.Errorf("%s: %.300s", values, output)
		}
	}
}

func TestChartPassesEachSupportedKubernetesVersionAndNoOther(t *testing.T) {
	for minor := 32; minor <= 42; minor++ {
		version := fmt.Sprint("1.", minor)
		_, err := validators.New(validators.Limits{}).ForKubernetes(version)
		rendered := render(t, "{}", "--kube-version=v"+version+".2-eks-1")
		if strings.Contains(rendered, "--kubernetes-version="+version+"\n") != (err == nil) {
			t.Errorf("the chart and the program disagree on %s: %v", version, err)
		}
	}
}

const deniedReview = `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1",
  "kind": {"version": "v1", "kind": "Pod"}, "operation": "CREATE", "object": {}}}`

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
			query := strings.ReplaceAll(target.Expr, "$__rate_interval", "5m")
			rules += fmt.Sprintf("  - {record: r%d, expr: %q}\n", len(rules), query)
		}
	}
	must(t, []byte(rules), "promtool", "check", "rules", "/dev/stdin")

	p := serve(t)
	_, _, _ = p.send(t.Context(), http.MethodPost, "/v1/manifests:validate", cases.Base("Provisioner"))
	_, _, _ = p.send(t.Context(), http.MethodPost, "/v1/admission", []byte(deniedReview))
	_, page, _ := p.send(t.Context(), http.MethodGet, "/metrics", nil)
	must(t, []byte(page), "promtool", "check", "metrics")
	certFile, keyFile := filepath.Join(t.TempDir(), "tls.crt"), filepath.Join(t.TempDir(), "tls.key")
	testcert.New(t).Write(t, certFile, keyFile)
	secure := serve(t, "--tls-cert-file", certFile, "--tls-key-file", keyFile)
	page += must(t, nil, "curl", "-sk", "--noproxy", "*", "https://"+secure.HTTP+"/metrics")

	for _, path := range []string{alerts, dashboard, "docs/operations.md", "docs/webhook.md"} {
		text, _ := os.ReadFile(path)
		names := regexp.MustCompile(`\b(validatord|grpc_server|process)_[a-z_]+`).FindAllString(string(text), -1)
		for _, name := range names {
			if !regexp.MustCompile(`(?m)^(# TYPE )?` + name + `[{ ]`).MatchString(page) {
				t.Errorf("%s uses %s, which is not exported", path, name)
			}
		}
	}
}
