apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: vision
spec:
  rayVersion: 2.54.0
  enableInTreeAutoscaling: true
  headGroupSpec:
    rayStartParams:
      num-cpus: "0"
    template:
      spec:
        containers:
          - name: head
            image: rayproject/ray:2.54.0
            resources:
              limits: {cpu: 2, memory: 8Gi}
  workerGroupSpecs:
    - groupName: gpu
      replicas: 1
      minReplicas: 1
      maxReplicas: 4
      labels:
        pool: vision
      template:
        spec:
          containers:
            - name: worker
              image: rayproject/ray:2.54.0-gpu
              resources:
                limits: {cpu: 8, memory: 32Gi, nvidia.com/gpu: 1}
