package meta_test

import (
	"slices"
	"strings"
	"testing"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kindtest"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
)

func TestMetadata(t *testing.T) {
	kindtest.ExpectAll(t, "Deployment", []kindtest.Edit{
		{"metadata: {name: null, generateName: serve-}", ""},
		{"metadata: {name: null}", "admission metadata.name metadata.name"},
		{"metadata: {finalizers: [keep]}", "admission metadata.finalizers metadata.finalizers[0]"},
		{"metadata: {finalizers: [orphan, foregroundDeletion]}", "admission metadata.finalizers metadata.finalizers"},
		{"metadata: {annotations: {Example.com/Note: any text}}", ""},
		{
			"metadata: {ownerReferences: [{apiVersion: v1, kind: Event, name: a, uid: a}]}",
			"admission metadata.owner-references metadata.ownerReferences[0].kind",
		},
	})
}

func TestChanged(t *testing.T) {
	for _, test := range []struct{ stored, changed, want string }{
		{"{}", "{dnsPolicy: ClusterFirst, hostNetwork: false, securityContext: {}, hostname: ''}", ""},
		{"serviceAccount: a", "serviceAccountName: a", ""},
		{"overhead: {memory: 1Ki, cpu: '0.5'}", "overhead: {memory: '1024', cpu: 500m}", ""},
		{"volumes: [{name: a}]", "volumes: [{name: a, emptyDir: {}}]", ""},
		{"containers: [{image: 'host:5000/a'}]", "containers: [{image: 'host:5000/a', imagePullPolicy: Always}]", ""},
		{
			"containers: [{image: 'a:1'}]",
			"containers: [{image: 'a:1', imagePullPolicy: Always}]",
			"containers[0].imagePullPolicy",
		},
		{"{}", "securityContext: {runAsUser: 0}", "securityContext"},
		{"{}", "hostUsers: false", "hostUsers"},
		{"nodeSelector: {a: b}", "nodeSelector: {c: d}", "nodeSelector[c] nodeSelector[a]"},
		{"containers: [{}]", "containers: [{}, {}]", "containers"},
	} {
		stored := kindtest.Parse(t, test.stored, new(kubev1.PodSpec))
		changed := kindtest.Parse(t, test.changed, new(kubev1.PodSpec))
		var fields []string
		scratch := report.New(report.Options{})
		meta.Changed(scratch.Root(), stored, changed, func(at report.Field) { fields = append(fields, at.String()) })
		scratch.Finish(nil)
		if got := strings.Join(fields, " "); got != test.want || meta.Same(stored, changed) != (got == "") {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestADefaultIsAChangeInACustomObject(t *testing.T) {
	changed := kindtest.Parse(t, "{dnsPolicy: ClusterFirst, hostNetwork: false}", new(kubev1.PodSpec))
	var fields []string
	scratch := report.New(report.Options{})
	defer scratch.Finish(nil)
	meta.ChangedAsDecoded(scratch.Root(), nil, changed, func(at report.Field) { fields = append(fields, at.String()) })
	if !slices.Equal(fields, []string{"dnsPolicy"}) {
		t.Errorf("got %q", fields)
	}
}
