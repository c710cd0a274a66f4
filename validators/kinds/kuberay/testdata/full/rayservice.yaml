apiVersion: ray.io/v1
kind: RayService
metadata:
  name: ranker
  annotations: {ray.io/initializing-timeout: 30m}
spec:
  managedBy: ray.io/kuberay-operator
  suspend: false
  excludeHeadPodFromServeSvc: true
  rayClusterDeletionDelaySeconds: 30
  deploymentUnhealthySecondThreshold: 300
  serviceUnhealthySecondThreshold: 900
  upgradeStrategy: {type: NewCluster}
  serveService:
    metadata: {name: ranker-front, labels: {tier: front}}
    spec:
      type: NodePort
      ports: [{name: serve, port: 80, targetPort: 8000, nodePort: 30080}]
  serveConfigV2: |
    http_options: {port: 8000}
    applications:
    - name: rank
      import_path: rank.app:graph
      route_prefix: /rank
      deployments:
      - {name: Ranker, num_replicas: 2, ray_actor_options: {num_cpus: 2}}
  rayClusterConfig:
    headGroupSpec:
      serviceType: ClusterIP
      template:
        spec:
          containers:
          - name: head
            image: rayproject/ray:2.54.0
            ports:
            - {name: dashboard, containerPort: 8265}
            - {name: serve, containerPort: 8000}
            - {name: serve-grpc, containerPort: 9000}
    workerGroupSpecs:
    - groupName: cpu
      replicas: 2
      template:
        spec:
          containers: [{name: worker, image: "rayproject/ray:2.54.0", resources: {limits: {cpu: "4"}}}]
