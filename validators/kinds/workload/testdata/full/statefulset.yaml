apiVersion: apps/v1
kind: StatefulSet
metadata: {name: store}
spec:
  replicas: 3
  serviceName: store
  ordinals: {start: 1}
  minReadySeconds: 5
  revisionHistoryLimit: 3
  podManagementPolicy: Parallel
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1, maxUnavailable: 2}}
  selector: {matchLabels: {app: store}}
  template:
    metadata: {labels: {app: store}}
    spec:
      hostname: replaced
      containers:
      - name: main
        image: registry.example/store:1
        volumeMounts: [{name: data, mountPath: /data}, {name: cache, mountPath: /cache}]
        volumeDevices: [{name: raw, devicePath: /dev/raw}]
      volumes: [{name: data, emptyDir: {}}, {name: cache}]
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, labels: {use: data}, annotations: {note: text}, finalizers: [example.com/keep]}
    spec:
      accessModes: [ReadWriteOnce]
      storageClassName: fast
      volumeAttributesClassName: gold
      volumeName: disk-1
      selector: {matchLabels: {disk: fast}}
      resources: {requests: {storage: 10Gi}, limits: {storage: 20Gi}}
      dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: seed}
      dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: seed}
    status: {phase: Pending}
  - metadata: {name: raw}
    spec:
      accessModes: [ReadWriteOncePod]
      volumeMode: Block
      resources: {requests: {storage: 1Gi}}
      dataSourceRef: {kind: PersistentVolumeClaim, name: seed, namespace: data}
