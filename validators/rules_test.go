package validators_test

import (
	"regexp"
	"strings"
	"testing"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
	"github.com/validatord/validatord/validators/internal/report"
)

func TestEachRuleIsBrokenByItsExample(t *testing.T) {
	seen, form := map[string]bool{}, regexp.MustCompile(`^[a-z]+(\.[a-z]+(-[a-z]+)*)+$`)
	for _, rule := range report.Rules("") {
		t.Run(rule.ID, func(t *testing.T) {
			hasSentences := strings.HasSuffix(rule.Summary, ".") && strings.HasSuffix(rule.Remedy, ".")
			if seen[rule.ID] || !form.MatchString(rule.ID) || !hasSentences {
				t.Errorf("the rule is declared twice, or lacks a proper id, summary or remedy: %+v", rule)
			}
			seen[rule.ID] = true
			violations := runExample(t, rule.Example)
			if !kindtest.HasRule(violations, rule.ID) {
				t.Errorf("the example draws only %q", kindtest.Brief(violations))
			}
			checkWording(t, violations)
		})
	}
}

func runExample(t *testing.T, example string) []*validatordv1.Violation {
	t.Helper()
	heading, body, _ := strings.Cut(strings.TrimPrefix(example, "# "), "\n")
	var reply interface {
		GetViolations() []*validatordv1.Violation
	}
	var err error
	switch kind, isUpdate := strings.CutSuffix(heading, " update"); {
	case heading == "/v1/labels:validate":
		request := kindtest.Parse(t, body, new(validatordv1.ValidateLabelsRequest))
		reply, err = kindtest.Validator.ValidateLabels(t.Context(), request)
	case heading == "/v1/selectors:validate":
		request := kindtest.Parse(t, body, new(validatordv1.ValidateSelectorRequest))
		reply, err = kindtest.Validator.ValidateSelector(t.Context(), request)
	case heading == "/v1/selectors:match":
		request := kindtest.Parse(t, body, new(validatordv1.MatchSelectorRequest))
		reply, err = kindtest.Validator.MatchSelector(t.Context(), request)
	case heading == "file":
		reply = kindtest.Check(t, []byte(body)).GetDocuments()[0]
	case isUpdate:
		return kindtest.Update(t, kind, cases.Base(kind), cases.Patched(kind, body))
	default:
		patch, others, _ := strings.Cut(body, "\n---\n")
		var file *validatordv1.ValidateManifestsResponse
		file, err = kindtest.Validator.ValidateManifests(t.Context(), &validatordv1.ValidateManifestsRequest{
			Manifests: cases.Stream(cases.Patched(kind, patch), []byte(others)),
			Placement: strings.Contains(others, "NodePool"),
		})
		if err == nil {
			reply = file.GetDocuments()[0]
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return reply.GetViolations()
}

var jargon = regexp.MustCompile(`\[a-z|\[A-Z|\[0-9|%!|\bint(32|64)\b|\bv1\.[A-Z]|map\[|\bnil\b|strconv|\n`)

func checkWording(t *testing.T, violations []*validatordv1.Violation) {
	t.Helper()
	for _, v := range violations {
		if jargon.MatchString(v.GetMessage()) || len(v.GetMessage()) > 280 {
			t.Errorf("%s prints a pattern or a Go type, or runs on: %s", v.GetRule(), v.GetMessage())
		}
	}
}

func TestMessagesOfRecordedCasesArePlain(t *testing.T) {
	for _, c := range cases.Manifests() {
		checkWording(t, kindtest.Check(t, c.Object).GetDocuments()[0].GetViolations())
	}
}

func TestListRules(t *testing.T) {
	list, err := kindtest.Validator.ListRules(t.Context(), &validatordv1.ListRulesRequest{Prefix: "spark.memory"})
	if err != nil || len(list.GetRules()) != 2 || list.GetRules()[0].GetId() != "spark.memory.format" {
		t.Errorf("got %v, %v", list, err)
	}
	_, err = kindtest.Validator.ListRules(t.Context(), &validatordv1.ListRulesRequest{Prefix: "spark.mem"})
	kindtest.ExpectRefusal(t, err, "prefix", false)
}

func TestSwitchingRulesOff(t *testing.T) {
	const mistakes = "spec: {mainApplicationFile: /etl.py, executor: {memory: 4Gi}}"
	const failure = "launch spark.memory.format spec.executor.memory → 4g"
	const warning = "warning spark.file.no-scheme spec.mainApplicationFile → local:///etl.py"
	for _, test := range []struct{ disable, annotation, want string }{
		{want: failure + "; " + warning},
		{disable: "spark.memory", want: warning},
		{disable: "spark"},
		{annotation: "pod, spark.file.no-scheme", want: failure},
		{annotation: "spark", want: failure},
	} {
		object := cases.Patched("SparkApplication", mistakes,
			"metadata: {annotations: {validatord/disable: '"+test.annotation+"'}}")
		response, err := kindtest.Validator.ValidateManifests(t.Context(), &validatordv1.ValidateManifestsRequest{
			Manifests: object, Disable: strings.Fields(test.disable),
		})
		if err != nil || response.GetValid() == strings.Contains(test.want, failure) {
			t.Fatalf("%+v: got %v, %v", test, response, err)
		}
		kindtest.Expect(t, test.disable+test.annotation, response.GetDocuments()[0].GetViolations(), test.want)
	}
	misspelt := &validatordv1.ValidateLabelsRequest{Disable: []string{"sprak"}}
	_, err := kindtest.Validator.ValidateLabels(t.Context(), misspelt)
	kindtest.ExpectRefusal(t, err, "disable", false)
}
