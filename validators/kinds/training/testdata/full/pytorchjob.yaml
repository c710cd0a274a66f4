apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: finetune, labels: {team: speech}}
spec:
  nprocPerNode: "2"
  runPolicy:
    activeDeadlineSeconds: 86400
    backoffLimit: 4
    cleanPodPolicy: Running
    managedBy: kubeflow.org/training-operator
    suspend: false
    ttlSecondsAfterFinished: 600
    schedulingPolicy:
      minAvailable: 3
      minResources: {cpu: "6"}
      priorityClass: research
      queue: gpu
      scheduleTimeoutSeconds: 120
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      restartPolicy: ExitCode
      template:
        metadata:
          labels: {app: finetune}
          annotations: {sidecar.istio.io/inject: "false"}
          finalizers: [example.com/logs]
        spec:
          hostNetwork: true
          dnsPolicy: ClusterFirstWithHostNet
          containers:
          - name: pytorch
            image: registry.example/finetune:2
            command: [torchrun, train.py]
            ports:
            - {name: pytorchjob-port, containerPort: 29500}
            - {name: metrics, containerPort: 9400, protocol: TCP}
            resources:
              limits: {nvidia.com/gpu: 2}
    Worker:
      replicas: 2
      restartPolicy: OnFailure
      template:
        spec:
          initContainers:
          - {name: fetch, image: registry.example/fetch:1}
          containers:
          - name: board
            image: registry.example/board:1
            ports: [{containerPort: 6006}]
          - name: pytorch
            image: registry.example/finetune:2
            env: [{name: NCCL_DEBUG, value: WARN}]
            ports: [{name: metrics, containerPort: 9400}]
            resources:
              requests: {cpu: "2", memory: 8Gi}
              limits: {nvidia.com/gpu: 2}
            volumeMounts: [{name: shm, mountPath: /dev/shm}]
          volumes: [{name: shm, emptyDir: {medium: Memory}}]
