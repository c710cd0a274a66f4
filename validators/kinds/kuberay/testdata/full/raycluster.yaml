apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: tuning
  labels: {team: vision}
  annotations:
    kubernetes.io/ingress.class: nginx
    ray.io/enable-serve-service: "true"
spec:
  rayVersion: 2.56.0
  managedBy: ray.io/kuberay-operator
  suspend: false
  upgradeStrategy: {type: Recreate}
  authOptions: {mode: token, secretName: tuning-token, enableK8sTokenAuth: false}
  enableInTreeAutoscaling: true
  autoscalerOptions:
    version: v2
    upscalingMode: Conservative
    idleTimeoutSeconds: 120
    image: rayproject/ray:2.56.0
    imagePullPolicy: Always
    command: [/bin/bash, -c]
    args: [$KUBERAY_GEN_AUTOSCALER_START_CMD]
    env: [{name: AUTOSCALER_UPDATE_INTERVAL_S, value: "10"}]
    envFrom: [{configMapRef: {name: autoscaler}}]
    volumeMounts: [{name: scratch, mountPath: /scratch}]
    securityContext: {runAsUser: 1000}
    resources: {requests: {cpu: 250m, memory: 256Mi}, limits: {cpu: "1", memory: 1Gi}}
  gcsFaultToleranceOptions:
    backend: redis
    redisAddress: redis:6379
    externalStorageNamespace: tuning
    redisUsername: {value: ray}
    redisPassword: {valueFrom: {secretKeyRef: {name: redis, key: password}}}
  headServiceAnnotations: {example.com/owner: vision}
  headGroupSpec:
    serviceType: NodePort
    enableIngress: true
    ingressOptions:
      host: ray.example.com
      path: /tuning
      pathType: Prefix
      tls: [{hosts: [ray.example.com, "*.ray.example.com"], secretName: ray-tls}]
    headService:
      apiVersion: v1
      kind: Service
      metadata:
        name: tuning-front
        labels: {tier: front}
        annotations: {example.com/probe: http}
        finalizers: [example.com/dns]
      spec:
        type: LoadBalancer
        ports:
        - {name: debug, port: 5678, targetPort: debugger, nodePort: 30678, protocol: TCP, appProtocol: tcp}
        selector: {tier: front}
        externalIPs: [192.0.2.10]
        sessionAffinity: ClientIP
        sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
        loadBalancerIP: 192.0.2.11
        loadBalancerClass: example.com/internal
        loadBalancerSourceRanges: [10.0.0.0/8]
        allocateLoadBalancerNodePorts: true
        externalTrafficPolicy: Local
        internalTrafficPolicy: Cluster
        healthCheckNodePort: 30500
        publishNotReadyAddresses: true
        ipFamilies: [IPv4]
        ipFamilyPolicy: SingleStack
        trafficDistribution: PreferSameZone
    labels: {pool: head}
    resources: {CPU: "0"}
    rayStartParams:
      dashboard-host: 0.0.0.0
      dashboard-agent-listen-port: "52365"
      port: "6379"
      include-dashboard: "true"
      disable-usage-stats: "true"
      log-style: record
      system-config: "'{\"object_timeout_milliseconds\": 200}'"
    template:
      metadata:
        name: tuning-head
        labels: {team: vision}
        annotations: {example.com/scrape: "true"}
      spec:
        serviceAccountName: tuning
        restartPolicy: Never
        containers:
        - name: head
          image: rayproject/ray:2.56.0
          ports:
          - {name: gcs-server, containerPort: 6379}
          - {name: dashboard, containerPort: 8265}
          - {name: serve, containerPort: 8000}
          - {containerPort: 9000}
          env: [{name: STAGE, value: prod}]
          resources: {limits: {cpu: "2", memory: 8Gi}}
          volumeMounts: [{name: scratch, mountPath: /scratch}]
        volumes: [{name: scratch, emptyDir: {}}]
  workerGroupSpecs:
  - groupName: gpu
    replicas: 1
    minReplicas: 1
    maxReplicas: 4
    numOfHosts: 2
    priority: 5
    idleTimeoutSeconds: 30
    suspend: false
    scaleStrategy: {workersToDelete: [tuning-gpu-worker-abcde]}
    labels: {pool: vision}
    rayStartParams:
      num-gpus: "1"
      object-store-memory: "4000000000"
      resources: '"{\"NPU\": 2}"'
      system-reserved-cpu: "0.5"
      temp-dir: /scratch/ray
    template:
      metadata: {labels: {team: vision}}
      spec:
        hostNetwork: true
        initContainers:
        - {name: fetch, image: busybox, resources: {requests: {cpu: 100m}}}
        containers:
        - name: worker
          image: rayproject/ray:2.56.0-gpu
          ports: [{name: profiler, containerPort: 9100}]
          securityContext: {runAsUser: 1000}
          resources: {limits: {cpu: "8", memory: 32Gi, nvidia.com/gpu: 1}}
          volumeMounts: [{name: scratch, mountPath: /scratch}]
        - {name: logs, image: fluent/fluent-bit, ports: [{containerPort: 2020}]}
        volumes: [{name: scratch, emptyDir: {sizeLimit: 10Gi}}]
