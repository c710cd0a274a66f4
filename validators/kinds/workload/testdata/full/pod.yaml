# Every field of a container, and of where a pod may run.
apiVersion: v1
kind: Pod
metadata:
  name: probe
  labels: {app: probe, revision: "7"}
  annotations:
    controller.kubernetes.io/pod-deletion-cost: "10"
    container.apparmor.security.beta.kubernetes.io/main: localhost/probe
    seccomp.security.alpha.kubernetes.io/pod: runtime/default
  finalizers: [example.com/keep]
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: probe, uid: "1", controller: true}]
spec:
  restartPolicy: OnFailure
  terminationGracePeriodSeconds: 20
  activeDeadlineSeconds: 600
  serviceAccountName: probe
  serviceAccount: probe
  automountServiceAccountToken: false
  enableServiceLinks: false
  imagePullSecrets: [{name: registry}]
  schedulerName: batch
  priorityClassName: high
  priority: 10
  preemptionPolicy: Never
  runtimeClassName: sandbox
  overhead: {cpu: 100m}
  os: {name: linux}
  hostname: probe
  subdomain: probes
  hostnameOverride: probe.example
  setHostnameAsFQDN: false
  hostNetwork: false
  hostPID: false
  hostIPC: false
  shareProcessNamespace: true
  hostAliases: [{ip: 10.0.0.7, hostnames: [store.example]}]
  dnsPolicy: None
  dnsConfig: {nameservers: [10.0.0.10], searches: [svc.example], options: [{name: ndots, value: "2"}]}
  readinessGates: [{conditionType: example.com/warm}]
  schedulingGates: [{name: example.com/quota}]
  resourceClaims: [{name: gpu, resourceClaimName: shared-gpu}, {name: link, resourceClaimTemplateName: link}]
  resources: {requests: {cpu: "2"}, limits: {cpu: "4", memory: 4Gi}}
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    runAsNonRoot: true
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [3000]
    supplementalGroupsPolicy: Strict
    seLinuxOptions: {user: system_u, role: system_r, type: container_t, level: s0}
    seLinuxChangePolicy: Recursive
    seccompProfile: {type: RuntimeDefault}
    appArmorProfile: {type: RuntimeDefault}
    sysctls: [{name: net.core.somaxconn, value: "1024"}, {name: kernel.shmmax, value: "1"}]
  nodeSelector: {pool: gpu}
  tolerations:
  - {key: gpu, operator: Equal, value: "true", effect: NoExecute, tolerationSeconds: 60}
  - {key: spot, operator: Exists}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: zone, operator: In, values: [a, b]}, {key: cores, operator: Gt, values: ["4"]}]
          matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 10, preference: {matchExpressions: [{key: disk, operator: Exists}]}}
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: zone
        labelSelector: {matchLabels: {app: store}, matchExpressions: [{key: tier, operator: NotIn, values: [test]}]}
        namespaces: [data]
        namespaceSelector: {matchLabels: {team: data}}
        matchLabelKeys: [revision]
        mismatchLabelKeys: [tenant]
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 5, podAffinityTerm: {topologyKey: rack}}]
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: {matchLabels: {app: probe}}}]
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 5, podAffinityTerm: {topologyKey: zone}}]
  topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: zone
    whenUnsatisfiable: DoNotSchedule
    minDomains: 2
    nodeAffinityPolicy: Honor
    nodeTaintsPolicy: Ignore
    labelSelector: {matchLabels: {app: probe}}
    matchLabelKeys: [revision]
  volumes:
  - {name: cache, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
  - {name: disk, persistentVolumeClaim: {claimName: disk, readOnly: true}}
  initContainers:
  - name: fetch
    image: registry.example/fetch:1
    resizePolicy: [{resourceName: memory, restartPolicy: NotRequired}]
    restartPolicy: Never
    restartPolicyRules: [{action: Restart, exitCodes: {operator: NotIn, values: [0]}}]
  - name: proxy
    image: registry.example/proxy:1
    restartPolicy: Always
    startupProbe: {grpc: {port: 9000, service: proxy}, failureThreshold: 30}
    securityContext: {privileged: true}
    volumeMounts: [{name: cache, mountPath: /cache, mountPropagation: Bidirectional, subPathExpr: $(MODE)}]
  containers:
  - name: main
    image: registry.example/probe:1
    imagePullPolicy: IfNotPresent
    command: [probe]
    args: [--fast]
    workingDir: /work
    stdin: true
    stdinOnce: true
    tty: true
    terminationMessagePath: /work/last
    terminationMessagePolicy: FallbackToLogsOnError
    ports: [{name: http, containerPort: 8080, hostPort: 80, hostIP: 10.0.0.1, protocol: TCP}]
    envFrom: [{prefix: APP_, configMapRef: {name: settings, optional: true}}, {secretRef: {name: keys, optional: true}}]
    env:
    - {name: MODE, value: fast}
    - {name: NODE, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}
    - {name: CORES, valueFrom: {resourceFieldRef: {containerName: main, resource: limits.cpu, divisor: 1m}}}
    - {name: LEVEL, valueFrom: {configMapKeyRef: {name: settings, key: level, optional: true}}}
    - name: KEY
      valueFrom:
        secretKeyRef: {name: keys, key: key, optional: true}
    resources:
      requests: {cpu: 500m, memory: 1Gi, ephemeral-storage: 1G}
      limits: {memory: 1Gi, nvidia.com/gpu: 1, hugepages-2Mi: 4Mi}
      claims: [{name: gpu, request: first}]
    resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]
    volumeMounts: [{name: cache, mountPath: /cache, subPath: main, readOnly: true, recursiveReadOnly: IfPossible}]
    volumeDevices: [{name: disk, devicePath: /dev/disk}]
    livenessProbe:
      httpGet: {path: /live, port: http, host: localhost, scheme: HTTPS, httpHeaders: [{name: Accept, value: text}]}
      initialDelaySeconds: 5
      timeoutSeconds: 2
      periodSeconds: 10
      failureThreshold: 3
      terminationGracePeriodSeconds: 10
    readinessProbe: {tcpSocket: {port: 8080, host: localhost}, successThreshold: 2}
    startupProbe: {exec: {command: [ready]}}
    lifecycle: {postStart: {exec: {command: [warm]}}, preStop: {sleep: {seconds: 5}}, stopSignal: SIGINT}
    securityContext:
      capabilities: {add: [NET_ADMIN], drop: [ALL]}
      runAsUser: 1001
      runAsGroup: 1001
      runAsNonRoot: true
      readOnlyRootFilesystem: true
      allowPrivilegeEscalation: false
      procMount: Default
      seLinuxOptions: {level: s0}
      seccompProfile: {type: Localhost, localhostProfile: probe.json}
      appArmorProfile: {type: Localhost, localhostProfile: probe}
