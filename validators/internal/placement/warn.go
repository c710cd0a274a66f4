package placement

import (
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

const examplePool = `---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: batch}
spec:
  limits: {cpu: 4}
  template: {spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}, requirements: []}}`

var (
	nowhereRule = report.Declare(report.Rule{
		ID:      "placement.nowhere",
		Summary: "Each role fits one of the NodePools, Provisioners and Nodes given. Checked only on request.",
		Remedy:  "Run `validatord place --matrix` to see why each of them refuses it.",
		Example: "# SparkApplication\nspec: {executor: {nodeSelector: {team: data}}}\n" + examplePool,
	})
	shortfallRule = report.Declare(report.Rule{
		ID:      "placement.shortfall",
		Summary: "All of a job's pods fit under the limits of the pools that admit them. Checked only on request.",
		Remedy:  "Raise the limits, or ask for fewer pods.",
		Example: "# SparkApplication\n{}\n" + examplePool,
	})
)

// Warn reports each role of a job that fits nowhere, or not in full. roles are those that the job was made from.
// A DaemonSet that runs nowhere has no pod that waits, so it draws nothing.
func (e *Explainer) Warn(job Job, roles []pod.Role) error {
	if job.Settled() || job.PerNode() {
		return nil
	}
	placements, err := e.Explain(job, func(*validatordv1.Placement) Lister {
		return func(*validatordv1.Candidate) bool { return false }
	})
	if err != nil {
		return err
	}
	for i, placement := range placements {
		switch at := roles[i].At.OnKey(); {
		case !placement.GetFeasible():
			at.Report(nowhereRule, "%s fits nowhere: %s", placement.GetRole(), placement.GetCause())
		case placement.Shortfall != nil:
			at.Report(shortfallRule, "%s", placement.GetShortfall())
		}
	}
	return nil
}
