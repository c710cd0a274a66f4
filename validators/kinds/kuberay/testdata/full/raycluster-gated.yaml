# Each feature here needs a feature gate of the operator.
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: guarded}
spec:
  rayVersion: 2.56.0
  enableInTreeAutoscaling: true
  authOptions: {mode: token, enableK8sTokenAuth: true}
  tlsOptions: {enabled: true}
  gcsFaultToleranceOptions:
    backend: rocksdb
    storage:
      claimName: ""
      size: 5Gi
      storageClassName: fast
      accessModes: [ReadWriteOnce]
      subPath: gcs
      deletionPolicy: Retain
  historyServerOptions:
    collectorOptions:
      image: example.com/collector:1
      imagePullPolicy: IfNotPresent
      env: [{name: STORAGE_BACKEND, value: s3}, {name: S3_REGION, value: us-east-1}]
      resources: {requests: {cpu: 100m}}
  networkPolicy:
    mode: DenyAll
    head:
      ingressRules:
      - from:
        - {podSelector: {matchLabels: {app: notebook}}, namespaceSelector: {matchLabels: {team: vision}}}
        ports: [{port: 8265, protocol: TCP}]
    worker:
      egressRules:
      - to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]
        ports: [{port: 9000, endPort: 9100}]
    workerGroups:
    - groupName: cpu
      ingressRules: [{ports: [{port: metrics}]}]
      egressRules: [{ports: [{port: 53, protocol: UDP}]}]
  headGroupSpec:
    headService:
      spec: {clusterIP: None, clusterIPs: [None], externalName: ray.example.com}
      status:
        loadBalancer:
          ingress:
          - {ip: 192.0.2.1, hostname: lb.example.com, ipMode: VIP, ports: [{port: 80, protocol: TCP, error: Busy}]}
        conditions:
        - type: Ready
          status: "True"
          reason: Ready
          message: ready
          observedGeneration: 1
          lastTransitionTime: "2027-01-01T00:00:00Z"
    template:
      spec:
        containers:
        - name: head
          image: rayproject/ray:2.56.0
          env: [{name: RAY_enable_autoscaler_v2, value: "1"}]
          resources: {limits: {cpu: "1"}}
          volumeMounts: [{name: data, mountPath: /data}]
        volumes: [{name: data, emptyDir: {}}]
  workerGroupSpecs:
  - groupName: cpu
    idleTimeoutSeconds: 60
    resources: {CPU: "4", memory: 8Gi, NPU: "1"}
    template:
      spec:
        resources: {limits: {cpu: "8", memory: 16Gi}}
        containers: [{name: worker, image: "rayproject/ray:2.56.0"}]
