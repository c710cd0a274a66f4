package report

import (
	"strings"
	"testing"

	"github.com/validatord/validatord/validators/internal/kubeversion"
)

var (
	errorRule   = &Rule{ID: "test.error", Stage: Launch}
	warningRule = &Rule{ID: "test.warning"}
)

// expect compares what a function reports with lines of "stage rule field: message → suggestion".
func expect(t *testing.T, options Options, want string, check func(root Field)) {
	t.Helper()
	options.MaxViolations = 10
	r := New(options)
	check(r.Root())
	var lines []string
	for _, v := range r.Finish(nil).Violations {
		line := strings.TrimPrefix(v.GetStage().String(), "STAGE_") + " " + v.GetRule() + " " + v.GetField()
		lines = append(lines, strings.TrimSuffix(line+": "+v.GetMessage()+" → "+v.GetSuggestion(), " → "))
	}
	if got := strings.Join(lines, "\n"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestARefusedValueDrawsNothingMore(t *testing.T) {
	expect(t, Options{}, "LAUNCH test.error a.b: first", func(root Field) {
		root.Child("a").Child("b").Refuse(errorRule, "", "first")
		root.Child("a").Child("b").Index(0).Report(errorRule, "under it")
		root.Child("a").Report(errorRule, "above it")
	})
}

func TestADerivedFieldIsReportedWhereItWasWritten(t *testing.T) {
	expect(t, Options{}, "CONTROLLER test.error sidecars[0].name: wrong", func(root Field) {
		container := root.Derived().Child("containers").Index(1)
		container.From(root.Child("sidecars").Index(0))
		container.In(Controller).Child("name").Report(errorRule, "wrong")
	})
}

func TestAnObjectMayBeDerivedFromADerivedOne(t *testing.T) {
	expect(t, Options{}, "LAUNCH test.error group.volumes[1].name: wrong", func(root Field) {
		set := root.Derived()
		set.Child("template").From(root.Child("group"))
		volumes := set.Child("template").Child("volumes")
		volumes.Index(1).From(volumes.Index(0))
		volumes.Index(2).From(volumes.Index(1))
		volumes.Index(2).Child("name").Report(errorRule, "wrong")
	})
}

func TestWhatOnlySomeReleasesRefuse(t *testing.T) {
	for version, want := range map[string]string{
		"":     "UNSPECIFIED test.error ip: wrong (on Kubernetes 1.36 and 1.37)",
		"1.35": "",
		"1.36": "LAUNCH test.error ip: wrong",
	} {
		releases, _ := kubeversion.Parse(version)
		expect(t, Options{Kubernetes: releases}, want, func(root Field) {
			root.OnlyIn(kubeversion.Since(36)).Child("ip").Report(errorRule, "wrong")
		})
	}
}

func TestAPlaceholderTakesThePlaceOfAnError(t *testing.T) {
	for text, placeholder := range map[string]string{
		"${A}": "${A}", "a-$AZ": "$AZ", "$zone": "$zone", "<<AZ>>": "<<AZ>>", "x{{ y }}": "{{ y }}", "<name>": "<name>",
		"{REGISTRY}/app": "{REGISTRY}",
	} {
		check := func(root Field) {
			root.Child("a").Suggest(errorRule, "AZ", "100%% of %d: %q", 1, text)
			root.Child("a").Report(errorRule, "a consequence")
		}
		want := `LAUNCH manifest.template a: "` + placeholder +
			`" is an unexpanded placeholder, so render the file first`
		expect(t, Options{}, want, check)
		expect(t, Options{Disabled: []string{"manifest.template"}}, "", check)
	}
	for _, text := range []string{"$(HOME)", "Outer$inner", "a<b>c", "5$"} {
		if found := Placeholder(text); found != "" {
			t.Errorf("%s holds no placeholder, and %s was found", text, found)
		}
	}
}

func TestASecretIsInNeitherMessageNorSuggestion(t *testing.T) {
	expect(t, Options{}, `UNSPECIFIED test.warning env[0].value: "***" is odd`, func(root Field) {
		root.Child("env").Index(0).Child("value").Suggest(warningRule, "abd", "%q is %s", "abc", "odd")
	})
	expect(t, Options{}, `LAUNCH test.error url: "http://****@h" is odd`, func(root Field) {
		root.Child("url").Suggest(errorRule, "http-a-bc-h", "%q is odd", "http://a:bc@h")
	})
}

func TestACommandLineIsNotQuoted(t *testing.T) {
	expect(t, Options{}, `LAUNCH test.error command: "***" is a string`, func(root Field) {
		root.Child("command").Report(errorRule, "%q is a string", "mysql -pabc")
	})
}

func TestNearest(t *testing.T) {
	for word, want := range map[string]string{
		"wihgt": "", "weihgt": "weight", "Node_Selector": "nodeSelector", "": "",
	} {
		if got := Nearest(word, []string{"weight", "nodeSelector"}); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}
