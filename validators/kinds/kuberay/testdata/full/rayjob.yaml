apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: embed
  annotations: {ray.io/ft-enabled: "true", ray.io/external-storage-namespace: embed}
spec:
  managedBy: ray.io/kuberay-operator
  submissionMode: K8sJobMode
  entrypoint: python embed.py --batch 64
  entrypointNumCpus: 0.5
  entrypointNumGpus: 0
  entrypointResources: '{"TPU": 1}'
  jobId: embed-1
  metadata: {owner: search}
  runtimeEnvYAML: |
    pip: [pandas]
    env_vars: {STAGE: prod}
  suspend: true
  shutdownAfterJobFinishes: true
  ttlSecondsAfterFinished: 60
  activeDeadlineSeconds: 7200
  preRunningDeadlineSeconds: 600
  backoffLimit: 1
  deletionStrategy:
    onSuccess: {policy: DeleteSelf}
    onFailure: {policy: DeleteWorkers}
  submitterConfig: {backoffLimit: 2}
  submitterPodTemplate:
    metadata: {labels: {team: search}}
    spec:
      restartPolicy: Never
      containers:
      - {name: submitter, image: "rayproject/ray:2.54.0", resources: {requests: {cpu: 100m}}}
  rayClusterSpec:
    rayVersion: 2.54.0
    headGroupSpec:
      rayStartParams: {redis-password: $REDIS_PASSWORD}
      template:
        spec:
          containers:
          - name: head
            image: rayproject/ray:2.54.0
            env: [{name: RAY_REDIS_ADDRESS, value: "redis:6379"}]
            ports: [{name: dashboard, containerPort: 8265}, {name: metrics, containerPort: 8080}]
    workerGroupSpecs:
    - groupName: tpu
      replicas: 2
      rayStartParams: {resources: '{"slice": 1}'}
      template:
        spec:
          containers:
          - {name: worker, image: "rayproject/ray:2.54.0", resources: {limits: {cpu: "4", google.com/tpu: 4}}}
