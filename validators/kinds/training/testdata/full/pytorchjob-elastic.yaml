apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: elastic}
spec:
  elasticPolicy:
    minReplicas: 1
    maxReplicas: 4
    maxRestarts: 10
    nProcPerNode: 1
    rdzvBackend: c10d
    rdzvConf: [{key: join_timeout, value: "900"}]
    rdzvHost: elastic-worker-0
    rdzvId: run-7
    rdzvPort: 29400
    standalone: false
    metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}
    - type: ContainerResource
      containerResource: {name: memory, container: pytorch, target: {type: AverageValue, averageValue: 4Gi}}
    - type: Pods
      pods:
        metric: {name: steps, selector: {matchLabels: {phase: train}}}
        target: {type: AverageValue, averageValue: "10"}
    - type: Object
      object:
        describedObject: {apiVersion: v1, kind: Service, name: queue}
        metric: {name: depth}
        target: {type: Value, value: "100"}
    - type: External
      external: {metric: {name: backlog}, target: {type: Value, value: "30"}}
  pytorchReplicaSpecs:
    Worker:
      replicas: 2
      template:
        spec:
          containers: [{name: pytorch, image: registry.example/elastic:1}]
