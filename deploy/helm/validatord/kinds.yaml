# Written by "make generate" from the list of kinds. Do not edit.
kinds:
  - {kind: SparkApplication, group: "sparkoperator.k8s.io", versions: [v1beta2], resource: sparkapplications, builtIn: false}
  - {kind: ScheduledSparkApplication, group: "sparkoperator.k8s.io", versions: [v1beta2], resource: scheduledsparkapplications, builtIn: false}
  - {kind: MPIJob, group: "kubeflow.org", versions: [v2beta1], resource: mpijobs, builtIn: false}
  - {kind: NodePool, group: "karpenter.sh", versions: [v1], resource: nodepools, builtIn: false}
  - {kind: NodeClaim, group: "karpenter.sh", versions: [v1], resource: nodeclaims, builtIn: false}
  - {kind: Provisioner, group: "karpenter.sh", versions: [v1alpha5], resource: provisioners, builtIn: false}
