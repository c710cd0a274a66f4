# Written by "make generate" from the list of kinds. Do not edit.
kinds:
  - {kind: Pod, group: "", versions: [v1], resource: pods, builtIn: true}
  - {kind: Job, group: "batch", versions: [v1], resource: jobs, builtIn: true}
  - {kind: CronJob, group: "batch", versions: [v1], resource: cronjobs, builtIn: true}
  - {kind: Deployment, group: "apps", versions: [v1], resource: deployments, builtIn: true}
  - {kind: StatefulSet, group: "apps", versions: [v1], resource: statefulsets, builtIn: true}
  - {kind: DaemonSet, group: "apps", versions: [v1], resource: daemonsets, builtIn: true}
  - {kind: RayCluster, group: "ray.io", versions: [v1, v1alpha1], resource: rayclusters, builtIn: false}
  - {kind: RayJob, group: "ray.io", versions: [v1, v1alpha1], resource: rayjobs, builtIn: false}
  - {kind: RayService, group: "ray.io", versions: [v1, v1alpha1], resource: rayservices, builtIn: false}
  - {kind: SparkApplication, group: "sparkoperator.k8s.io", versions: [v1beta2], resource: sparkapplications, builtIn: false}
  - {kind: ScheduledSparkApplication, group: "sparkoperator.k8s.io", versions: [v1beta2], resource: scheduledsparkapplications, builtIn: false}
  - {kind: MPIJob, group: "kubeflow.org", versions: [v2beta1], resource: mpijobs, builtIn: false}
  - {kind: PyTorchJob, group: "kubeflow.org", versions: [v1], resource: pytorchjobs, builtIn: false}
  - {kind: JobSet, group: "jobset.x-k8s.io", versions: [v1alpha2], resource: jobsets, builtIn: false}
  - {kind: LeaderWorkerSet, group: "leaderworkerset.x-k8s.io", versions: [v1], resource: leaderworkersets, builtIn: false}
  - {kind: NodePool, group: "karpenter.sh", versions: [v1], resource: nodepools, builtIn: false}
  - {kind: NodeClaim, group: "karpenter.sh", versions: [v1], resource: nodeclaims, builtIn: false}
  - {kind: Provisioner, group: "karpenter.sh", versions: [v1alpha5], resource: provisioners, builtIn: false}
