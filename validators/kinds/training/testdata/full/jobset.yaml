# Every default of the operator's webhook is written out, so that the CRD sees the object as it stands here.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: pretrain}
spec:
  managedBy: jobset.sigs.k8s.io/jobset-controller
  suspend: false
  ttlSecondsAfterFinished: 600
  coordinator: {replicatedJob: workers, jobIndex: 1, podIndex: 1}
  network: {enableDNSHostnames: true, publishNotReadyAddresses: true, subdomain: mesh}
  startupPolicy: {startupPolicyOrder: AnyOrder}
  successPolicy: {operator: All, targetReplicatedJobs: [workers]}
  failurePolicy:
    maxRestarts: 3
    restartStrategy: BlockingRecreate
    rules:
    - name: badCode
      action: FailJobSet
      onJobFailureReasons: [PodFailurePolicy]
      onJobFailureMessagePatterns: ["exit code 4[0-9]"]
      targetReplicatedJobs: [workers]
    - {name: other, action: RestartJobSet}
  volumeClaimPolicies:
  - retentionPolicy: {whenDeleted: Retain}
    templates:
    - metadata: {name: checkpoints, labels: {tier: fast}, annotations: {example.com/owner: speech}}
      spec:
        accessModes: [ReadWriteMany]
        storageClassName: shared
        volumeMode: Filesystem
        resources: {requests: {storage: 100Gi}}
  replicatedJobs:
  - name: workers
    groupName: train
    replicas: 2
    template:
      metadata: {labels: {tier: train}, annotations: {example.com/owner: speech}}
      spec:
        completionMode: Indexed
        completions: 2
        parallelism: 2
        backoffLimit: 0
        activeDeadlineSeconds: 86400
        podReplacementPolicy: Failed
        podFailurePolicy:
          rules: [{action: FailJob, onExitCodes: {containerName: main, operator: In, values: [42]}}]
        template:
          metadata: {labels: {app: pretrain}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/pretrain:3
              env: [{name: STEPS, value: "1000"}]
              ports: [{name: mesh, containerPort: 8471}]
              resources: {requests: {cpu: "2"}, limits: {google.com/tpu: 4}}
              volumeMounts: [{name: checkpoints, mountPath: /checkpoints}]
  - name: export
    dependsOn: [{name: workers, status: Complete}]
    template:
      spec:
        completionMode: NonIndexed
        template:
          spec:
            restartPolicy: OnFailure
            containers: [{name: main, image: registry.example/export:1}]
