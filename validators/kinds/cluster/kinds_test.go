package cluster_test

import (
	"testing"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestAQuotaIsSkippedAndAppliesOnlyToItsNamespace(t *testing.T) {
	quota := []byte(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: a, namespace: full},
  spec: {hard: {pods: 0}, future: 1}}`)
	podIn := func(namespace string) []byte { return cases.Patched("Pod", "metadata: {namespace: "+namespace+"}") }
	documents := kindtest.Check(t, podIn("full"), podIn("other"), quota).GetDocuments()
	if documents[0].GetValid() || !documents[1].GetValid() || !documents[2].GetSkipped() {
		t.Error(documents)
	}
}

func TestANodeIsSkipped(t *testing.T) {
	node := []byte("{apiVersion: v1, kind: Node, metadata: {name: a}, spec: {podCIDR: 10.0.0.0/24}}")
	if document := kindtest.Check(t, node).GetDocuments()[0]; !document.GetSkipped() {
		t.Error(document)
	}
}
