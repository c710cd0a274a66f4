apiVersion: batch/v1
kind: Job
metadata: {name: shard}
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 2
  backoffLimit: 4
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  activeDeadlineSeconds: 3600
  ttlSecondsAfterFinished: 600
  suspend: true
  managedBy: kueue.x-k8s.io/multikueue
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
    - {action: FailIndex, onExitCodes: {containerName: main, operator: In, values: [1, 42]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  successPolicy: {rules: [{succeededIndexes: "0,2-4", succeededCount: 2}, {succeededCount: 6}]}
  template:
    metadata: {labels: {app: shard}, annotations: {note: text}}
    spec:
      restartPolicy: Never
      nodeSelector: {pool: batch}
      tolerations: [{key: spot, operator: Exists}]
      containers: [{name: main, image: registry.example/shard:1, resources: {requests: {cpu: 1, memory: 1Gi}}}]
