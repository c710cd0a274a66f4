apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: "2027-01-04T17:48:09Z"
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 8a2725b2-c48a-4ac7-942f-7d11cb5cbb77
    batch.kubernetes.io/job-name: shard
    controller-uid: 8a2725b2-c48a-4ac7-942f-7d11cb5cbb77
    job-name: shard
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:backoffLimit: {}
        f:completionMode: {}
        f:completions: {}
        f:manualSelector: {}
        f:parallelism: {}
        f:podReplacementPolicy: {}
        f:suspend: {}
        f:template:
          f:spec:
            f:containers:
              k:{"name":"shard"}:
                .: {}
                f:image: {}
                f:imagePullPolicy: {}
                f:name: {}
                f:resources: {}
                f:terminationMessagePath: {}
                f:terminationMessagePolicy: {}
            f:dnsPolicy: {}
            f:restartPolicy: {}
            f:schedulerName: {}
            f:securityContext: {}
            f:terminationGracePeriodSeconds: {}
    manager: kubectl-create
    operation: Update
    time: "2027-01-04T17:48:09Z"
  name: shard
  namespace: default
  resourceVersion: "434"
  uid: 8a2725b2-c48a-4ac7-942f-7d11cb5cbb77
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 8a2725b2-c48a-4ac7-942f-7d11cb5cbb77
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 8a2725b2-c48a-4ac7-942f-7d11cb5cbb77
        batch.kubernetes.io/job-name: shard
        controller-uid: 8a2725b2-c48a-4ac7-942f-7d11cb5cbb77
        job-name: shard
    spec:
      containers:
      - image: registry.example/shard:1
        imagePullPolicy: IfNotPresent
        name: shard
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {}
