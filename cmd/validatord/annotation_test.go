package main

import (
	"path/filepath"
	"testing"

	"github.com/validatord/validatord/cmd/validatord/internal/testfiles"
)

func TestAnnotationsNameTheFileBehindALink(t *testing.T) {
	testfiles.Enter(t, map[string]string{"base/pod.yaml": fixablePod, "prod/pod.yaml": "-> ../base/pod.yaml"})
	absolute, err := filepath.Abs("prod")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"prod", "./prod/pod.yaml", absolute} {
		expectText(t, invoke(t, nil, "check", "-o", "sarif", path).stdout, `"uri": "base/pod.yaml"`)
		expectText(t, invoke(t, nil, "check", "-o", "github", path).stdout, "file=base/pod.yaml,line=5,col=18,")
	}
}

func TestARenderedLineIsNotTakenForALineOfTheSource(t *testing.T) {
	testfiles.Enter(t, map[string]string{"kustomization.yaml": "resources: []", "output.txt": fixablePod})
	testfiles.Program(t, "kubectl", "cat output.txt")
	for format, position := range map[string]string{
		"github": "file=kustomization.yaml,line=1,col=1,title=pod.setting",
		"junit":  "kustomization.yaml:1:1: error[pod.setting]",
		"sarif":  `"startLine": 1,`,
	} {
		got := invoke(t, nil, "check", "--render", "-o", format, ".")
		expectText(t, got.stdout, position, "See line 5 of the object as `kubectl kustomize .` prints it")
	}
}

func TestEachRuleHasTheTextsThatCodeScanningRequires(t *testing.T) {
	const longestDescription = 1024
	for _, rule := range allRules() {
		summary := plainText(rule.GetSummary()).Text
		if summary == "" || len(summary) > longestDescription || rule.GetRemedy() == "" {
			t.Error(rule.GetId())
		}
	}
}
