package main

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/validatord/validatord/cmd/validatord/internal/testfiles"
	"github.com/validatord/validatord/internal/cases"
)

func manifest(kind string, patches ...string) string {
	return string(cases.YAML(cases.Patched(kind, patches...)))
}

const fullQuota = "apiVersion: v1\nkind: ResourceQuota\nspec: {hard: {pods: 0}}\n"

var fileOfError = regexp.MustCompile(`(?m)^(\S+?):\d+:\d+: error`)

// expectErrors runs check, and compares the files of its errors and its exit code.
func expectErrors(t *testing.T, args string, code int, files ...string) outcome {
	t.Helper()
	got := invoke(t, nil, strings.Fields("check "+args)...)
	var faulty []string
	for _, match := range fileOfError.FindAllStringSubmatch(got.stdout, -1) {
		faulty = append(faulty, match[1])
	}
	if got.code != code || !slices.Equal(faulty, files) {
		t.Errorf("check %s: want exit %d and errors in %q, got %+v", args, code, files, got)
	}
	return got
}

func expectText(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
}

func enterRepository(t *testing.T) {
	t.Helper()
	const service = "{apiVersion: v1, kind: Service}"
	testfiles.Enter(t, map[string]string{
		"package.json":             `{"name": "shop"}`,
		"policy.json":              `{"Statement": [${statements}]}`,
		".github/ci.yml":           "kind: Pod\nspec: [",
		"broken.yaml":              "kind: Service\nspec: [",
		"job.yaml":                 manifest("Job"),
		"chart/Chart.yaml":         "apiVersion: v2\nname: shop",
		"chart/values.yaml":        "kind: Deployment\nspec: {}",
		"chart/templates/job.yaml": "kind: Job\nmetadata: {{ .Values.metadata }}",
		"base/kustomization.yaml":  "resources: [web.yaml]",
		"base/web.yaml":            manifest("Deployment", "spec: {selector: null}") + "---\n" + service,
		"prod/kustomization.yaml":  "{resources: [../base], commonLabels: {app: web}, patches: [{path: size.yaml}]}",
		"prod/size.yaml":           "{apiVersion: apps/v1, kind: Deployment, spec: {replicas: 3}}",
	})
}

func TestAFolderHasNoNoiseAndItsSummaryAccountsForAll(t *testing.T) {
	enterRepository(t)
	got := expectErrors(t, ".", exitInvalid, "broken.yaml")
	expectText(t, got.stdout, `
Skipped kinds: 1 Service
Skipped as partial: 1 object that Kustomize or another tool completes
Other files: 5 with no Kubernetes object to apply
Not rendered: 3 files of Helm charts or Kustomize patches; add --render to check what they make
1 document checked: 0 invalid, 0 warnings; 2 skipped; 1 could not be read
`)
	expectText(t, invoke(t, nil, "check", "-o", "json", ".").stdout, `],"valid":false}`)
	expectErrors(t, "chart", exitValid)
	expectErrors(t, "--exclude broken.* .", exitValid)
	expectErrors(t, "--exclude * .", exitFailed)
	expectErrors(t, "--exclude [ .", exitFailed)
}

func TestANamedFileIsReadAsKubectlWould(t *testing.T) {
	enterRepository(t)
	expectErrors(t, "package.json base/web.yaml", exitInvalid, "package.json", "base/web.yaml")
	expectErrors(t, ". broken.yaml package.json", exitInvalid, "broken.yaml", "package.json")
}

func TestTheHookBehavesLikeAFolder(t *testing.T) {
	expectText(t, testfiles.Read(t, "../../.pre-commit-hooks.yaml"), "entry: validatord check --as-folder\n")
	enterRepository(t)
	quiet := "--as-folder package.json .github/ci.yml chart/templates/job.yaml base/web.yaml prod/size.yaml"
	expectErrors(t, quiet, exitValid)
	expectErrors(t, quiet+" broken.yaml", exitInvalid, "broken.yaml")
	write(t, ".validatord.yaml", []byte("exclude: [broken.yaml]"))
	expectErrors(t, "--as-folder broken.yaml", exitValid)
}

func TestWhatCouldNotBeReadIsNeverCountedAsChecked(t *testing.T) {
	testfiles.Enter(t, map[string]string{"job.yaml": "kind: Job\nspec: ["})
	got := invoke(t, nil, "check", "--disable", "manifest", ".")
	expectText(t, got.stdout, "0 documents checked: 0 invalid, 0 warnings; 0 skipped; 1 could not be read")
}

func TestTheSummarySaysWhatToDoAboutPlaceholders(t *testing.T) {
	testfiles.Enter(t, map[string]string{"web.yaml": manifest("Deployment", "spec: {replicas: $REPLICAS}")})
	got := expectErrors(t, "--fix .", exitInvalid, "web.yaml")
	expectText(t, got.stdout, "Placeholders: 1; if a script fills them in, add --disable manifest.template")
	expectErrors(t, "--disable manifest.template .", exitValid)
}

func TestSettingsApplyByPathAndFlagsWin(t *testing.T) {
	bad := manifest("NodePool", "spec: {weight: 0}")
	testfiles.Enter(t, map[string]string{
		"repo/.validatord.yaml": "{exclude: [old], namespace: ml, overrides: [{paths: [lax/], disable: [schema]}]}",
		"repo/old/pool.yaml":    bad,
		"repo/lax/pool.yaml":    bad,
		"repo/pool.yaml":        bad,
		"repo/lax/quota.yaml":   fullQuota + "metadata: {namespace: ml}",
		"repo/pod.yaml":         manifest("Pod", "metadata: {namespace: null}"),
	})
	expectErrors(t, "repo", exitInvalid, "repo/pod.yaml", "repo/pool.yaml")
	expectErrors(t, "-n other repo", exitInvalid, "repo/pool.yaml")
	expectErrors(t, "repo/lax/pool.yaml repo/old/pool.yaml", exitInvalid, "repo/old/pool.yaml")
	for settings, want := range map[string]string{
		"excludes: []":           `.validatord.yaml: line 1: "excludes" is an unknown key`,
		"exclude:\n- *.tpl.yaml": "put a glob that starts with * or { in quotes",
		"overrides: [{paths: [none], disable: [nothing]}]": `yaml: disable: no rule is or starts with "nothing"`,
		"kubernetes-version: 1.2":                          `yaml: kubernetes-version: "1.2" is not supported`,
	} {
		write(t, "repo/.validatord.yaml", []byte(settings))
		expectText(t, expectErrors(t, "repo", exitFailed).stderr, want)
	}
}

func TestAQuotaStaysInTheNamespaceOfItsKustomization(t *testing.T) {
	pod := manifest("Pod", "metadata: {namespace: null}")
	testfiles.Enter(t, map[string]string{
		"a/kustomization.yaml": "{namespace: a, resources: [quota.yaml, pod.yaml]}",
		"a/quota.yaml":         fullQuota,
		"b/kustomization.yaml": "{namespace: b, resources: [pod.yaml]}",
		"a/pod.yaml":           pod, "b/pod.yaml": pod, "pod.yaml": pod,
	})
	expectErrors(t, ".", exitInvalid, "a/pod.yaml")
}

func TestFixWritesOnlyManifestsInTheFolder(t *testing.T) {
	before, after := manifest("Deployment", `spec: {replicas: "2"}`), manifest("Deployment", "spec: {replicas: 2}")
	testfiles.Enter(t, map[string]string{
		"repo/web.yaml": before, "repo/link.yaml": "-> ../outside.yaml", "outside.yaml": before,
		"repo/chart/Chart.yaml": "", "repo/chart/templates/web.yaml": before,
	})
	got := expectErrors(t, "--fix --diff repo", exitInvalid)
	expectText(t, got.stdout, "--- repo/web.yaml\n", "\n-  replicas: \"2\"\n+  replicas: 2\n")
	if testfiles.Read(t, "repo/web.yaml") != before {
		t.Error("--diff wrote")
	}
	got = expectErrors(t, "--fix repo", exitInvalid, "repo/link.yaml")
	expectText(t, got.stdout+got.stderr, "Fixed: 1 mistake in 1 file", "repo/link.yaml is not fixed")
	expectErrors(t, "--fix repo/chart/templates/web.yaml", exitInvalid, "repo/chart/templates/web.yaml")
	expectText(t, invoke(t, []byte(before), "check", "--fix", "-").stderr, "<stdin> is not fixed")
	for name, want := range map[string]string{
		"repo/web.yaml": after, "outside.yaml": before, "repo/chart/templates/web.yaml": before,
	} {
		if testfiles.Read(t, name) != want {
			t.Error(name)
		}
	}
	expectErrors(t, "--fix repo/link.yaml", exitValid)
}

func TestNoToolRunsUnlessAskedAndAFailureIsNoPass(t *testing.T) {
	enterRepository(t)
	testfiles.Program(t, "helm", "touch ran; exit 1")
	testfiles.Program(t, "kubectl", "cat job.yaml")
	expectErrors(t, "--exclude broken.yaml .", exitValid)
	if _, err := os.Stat("ran"); err == nil {
		t.Error("helm ran")
	}
	got := expectErrors(t, "--render --exclude broken.yaml .", exitFailed)
	expectText(t, got.stderr, "helm template chart failed")
	expectText(t, got.stdout, "Not rendered: 2 files", "2 documents checked: 0 invalid, 0 warnings; 0 skipped")
}

func TestRenderWithTheRealTools(t *testing.T) {
	for _, tool := range []string{"helm", "kubectl"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip(err)
		}
	}
	example := t.TempDir()
	if err := os.CopyFS(example, os.DirFS("../../examples/repository")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(example)
	write(t, "web/production/replicas.yaml",
		[]byte("{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: '3'}}"))
	expectErrors(t, "--render --fix .", exitInvalid, "chart/templates/job.yaml", "web/production/kustomization.yaml")
	if sarif := invoke(t, nil, "check", "--render", "-o", "sarif", ".").stdout; strings.Contains(sarif, `"fixes"`) {
		t.Error("a fix is offered for rendered text")
	}
}

func TestARefusalNamesWhatTheUserWrote(t *testing.T) {
	enterRepository(t)
	expectText(t, expectErrors(t, "--kubernetes-version 1.2 .", exitFailed).stderr, `: --kubernetes-version: "1.2"`)
	expectText(t, expectErrors(t, "-n My_Team .", exitFailed).stderr, `: --namespace: "My_Team" contains`)
	expectText(t, invoke(t, nil, "rules", "nothing").stderr, `validatord: no rule is or starts with "nothing"`)
}

func TestAnImageThatKustomizeReplacesIsNoPlaceholder(t *testing.T) {
	withImage := func(image string) string {
		return manifest("Pod", "spec: {containers: [{name: a, image: '"+image+"'}]}")
	}
	testfiles.Enter(t, map[string]string{
		"kustomization.yaml": "{resources: [a.yaml, b.yaml], images: [{name: <app>, newName: shop}]}",
		"a.yaml":             withImage("<app>:1"),
		"b.yaml":             withImage("<app>-proxy"),
	})
	got := expectErrors(t, ".", exitValid)
	expectText(t, got.stdout, "b.yaml:", "2 documents checked: 0 invalid, 1 warning;",
		"Placeholders: 1; if a script fills them in, add --disable pod.container.image-placeholder\n")
}

func TestAYttTemplateIsPartial(t *testing.T) {
	testfiles.Enter(t, map[string]string{"pod.yaml": "apiVersion: v1\nkind: Pod\nmetadata: #@ data.values.metadata\n"})
	expectText(t, expectErrors(t, ".", exitValid).stdout, "Skipped as partial: 1 object")
}
