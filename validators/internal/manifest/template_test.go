package manifest_test

import (
	"testing"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestATemplateIsNamedAndWithThatRuleOffTheRestIsChecked(t *testing.T) {
	const head = "apiVersion: v1\nkind: Pod\n"
	const spec = "spec:\n  containers: [{name: app, image: app, imagePullPolicy: always}]\n"
	const policy = "admission pod.container.image spec.containers[0].imagePullPolicy → Always"
	for _, test := range []struct {
		text, withRuleOff string
		skipped           bool
	}{
		{text: head + "metadata:\n  name: {{ .Release.Name }}\n" + spec, withRuleOff: policy},
		{text: head + "metadata: {name: ${NAME}}\n" + spec + "  priority: {{ .p }}", withRuleOff: policy},
		{text: head + "metadata:\n  name: a\n  labels: {{ toYaml . | nindent 4 }}\n" + spec, withRuleOff: policy},
		{text: "{{- if .Values.on }}\n" + head + "{{- end }}", skipped: true},
		{text: "{{$a := 1}}\n{{$b := 2}}\n", skipped: true},
		{text: "{{/*\nA comment.\n*/}}\n" + head, skipped: true},
	} {
		found := kindtest.Check(t, []byte(test.text)).GetDocuments()[0].GetViolations()
		kindtest.Expect(t, test.text, found, "admission manifest.template")

		request := &validatordv1.ValidateManifestsRequest{
			Manifests: []byte(test.text), Disable: []string{"manifest.template"},
		}
		reply, err := kindtest.Validator.ValidateManifests(t.Context(), request)
		if err != nil || reply.GetDocuments()[0].GetSkipped() != test.skipped {
			t.Fatalf("%s: got %v, %v", test.text, reply, err)
		}
		kindtest.Expect(t, test.text, reply.GetDocuments()[0].GetViolations(), test.withRuleOff)
	}
}

func TestWhatWasNeverReadIsNotCalledValid(t *testing.T) {
	for _, text := range []string{"kind: Pod\nspec: &loop [*loop]", "kind: Pod\nspec: [a"} {
		request := &validatordv1.ValidateManifestsRequest{Manifests: []byte(text), Disable: []string{"manifest"}}
		reply, err := kindtest.Validator.ValidateManifests(t.Context(), request)
		if err != nil || !reply.GetDocuments()[0].GetSkipped() {
			t.Errorf("%s: got %v, %v", text, reply, err)
		}
	}
}
