package claim_test

import (
	"testing"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/claim"
	"github.com/validatord/validatord/validators/internal/kindtest"
	"github.com/validatord/validatord/validators/internal/report"
)

func TestClaims(t *testing.T) {
	const valid = "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}"
	for text, want := range map[string]string{
		"spec: {" + valid + "}": "",
		"spec: {accessModes: [ReadWriteOncePod, ReadOnlyMany]}": "launch claim.spec spec.accessModes; " +
			"launch claim.spec spec.resources.requests[storage]",
		"{metadata: {finalizers: [keep]}, spec: {" + valid + "}}": "launch metadata.finalizers " +
			"metadata.finalizers[0]",
		"spec: {" + valid + ", dataSource: {kind: Dropped}}":           "",
		"spec: {" + valid + ", dataSourceRef: {kind: Other, name: a}}": "launch claim.spec spec.dataSourceRef.kind",
	} {
		found := report.New(report.Options{MaxViolations: 10})
		claim.Validate(found.Root(), report.Launch, kindtest.Parse(t, text, new(kubev1.PersistentVolumeClaim)))
		kindtest.Expect(t, text, found.Finish(nil).Violations, want)
	}
}
