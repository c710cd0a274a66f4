# Every default of the operator's webhook is written out, so that the CRD sees the object as it stands here.
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: serve
  annotations: {leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology: example.com/rack}
spec:
  replicas: 2
  startupPolicy: LeaderCreated
  networkConfig: {subdomainPolicy: UniquePerReplica}
  rolloutStrategy:
    type: RollingUpdate
    rollingUpdateConfiguration: {maxSurge: 50%, maxUnavailable: 0, partition: 0}
  leaderWorkerTemplate:
    size: 3
    restartPolicy: RecreateGroupAfterStart
    subGroupPolicy: {subGroupPolicyType: LeaderExcluded, subGroupSize: 2}
    persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
    volumeClaimTemplates:
    - metadata: {name: weights}
      spec:
        accessModes: [ReadWriteOnce]
        storageClassName: fast
        volumeMode: Filesystem
        resources: {requests: {storage: 200Gi}, limits: {storage: 400Gi}}
    leaderTemplate:
      metadata: {labels: {role: leader}, annotations: {example.com/owner: speech}}
      spec:
        containers:
        - name: router
          image: registry.example/router:5
          ports: [{name: http, containerPort: 8080}]
          readinessProbe: {httpGet: {path: /health, port: http}}
    workerTemplate:
      spec:
        restartPolicy: Always
        containers:
        - name: shard
          image: registry.example/shard:5
          env: [{name: MODEL, value: large}]
          resources: {requests: {cpu: "2"}, limits: {nvidia.com/gpu: 8}}
          volumeMounts: [{name: weights, mountPath: /weights}, {name: shm, mountPath: /dev/shm}]
        volumes: [{name: shm, emptyDir: {medium: Memory, sizeLimit: 16Gi}}]
