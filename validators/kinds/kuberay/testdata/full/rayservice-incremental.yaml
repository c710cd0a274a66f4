apiVersion: ray.io/v1
kind: RayService
metadata: {name: ranker}
spec:
  upgradeStrategy:
    type: NewClusterWithIncrementalUpgrade
    clusterUpgradeOptions: {gatewayClassName: istio, intervalSeconds: 10, maxSurgePercent: 20, stepSizePercent: 5}
  serveConfigV2: "applications: [{import_path: rank.app}]"
  rayClusterConfig:
    enableInTreeAutoscaling: true
    headGroupSpec:
      template:
        spec:
          containers: [{name: head, image: "rayproject/ray:2.54.0", resources: {limits: {cpu: "2"}}}]
