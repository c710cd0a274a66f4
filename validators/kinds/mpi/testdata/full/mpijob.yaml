# Every field of the spec, with containers, probes, scheduling and security.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: train
  namespace: default
  labels: {example.com/team: vision}
  annotations: {example.com/note: any text}
  finalizers: [example.com/keep]
  ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: nightly, uid: a1, controller: true, blockOwnerDeletion: false}]
spec:
  slotsPerWorker: 2
  runLauncherAsWorker: true
  sshAuthMountPath: /home/mpi/.ssh
  launcherCreationPolicy: AtStartup
  mpiImplementation: Intel
  runPolicy:
    cleanPodPolicy: All
    ttlSecondsAfterFinished: 60
    activeDeadlineSeconds: 3600
    backoffLimit: 2
    suspend: false
    managedBy: kubeflow.org/mpi-operator
    schedulingPolicy: {minAvailable: 3, queue: gpu, minResources: {cpu: "8"}, priorityClass: gold, scheduleTimeoutSeconds: 30}
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      restartPolicy: OnFailure
      template:
        metadata: {name: launcher, namespace: default, labels: {role: launcher}, annotations: {note: text}, finalizers: [example.com/keep]}
        spec:
          hostNetwork: true
          activeDeadlineSeconds: 600
          os: {name: linux}
          resources: {requests: {cpu: "2", memory: 2Gi}, limits: {cpu: "4", memory: 4Gi}}
          containers:
          - name: launcher
            image: registry.example/train:1
            command: [mpirun]
            args: [-np, "4", train]
            workingDir: /work
            ports: [{name: web, containerPort: 8080, hostPort: 8080, protocol: TCP}, {containerPort: 8081}]
            resources: {requests: {cpu: 500m}, limits: {cpu: "1", memory: 1Gi}}
            resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
            volumeMounts: [{name: mpi-job-config, mountPath: /hosts}]
    Worker:
      replicas: 2
      restartPolicy: Never
      template:
        metadata:
          labels: {role: worker, tier: batch}
          annotations: {controller.kubernetes.io/pod-deletion-cost: "5"}
        spec:
          serviceAccountName: trainer
          automountServiceAccountToken: false
          priorityClassName: gold
          preemptionPolicy: Never
          runtimeClassName: nvidia
          schedulerName: volcano
          terminationGracePeriodSeconds: 20
          shareProcessNamespace: true
          hostPID: false
          hostIPC: true
          enableServiceLinks: false
          setHostnameAsFQDN: false
          hostname: replaced
          subdomain: replaced
          restartPolicy: Never
          imagePullSecrets: [{name: pull}]
          readinessGates: [{conditionType: example.com/ready}]
          schedulingGates: [{name: example.com/hold}]
          resourceClaims: [{name: fabric, resourceClaimTemplateName: fabric}, {name: shared, resourceClaimName: shared}]
          overhead: {cpu: 100m}
          hostAliases: [{ip: 10.0.0.9, hostnames: [store.example]}]
          dnsPolicy: None
          dnsConfig: {nameservers: [10.0.0.10], searches: [example.test], options: [{name: ndots, value: "2"}]}
          nodeSelector: {kubernetes.io/arch: amd64}
          tolerations:
          - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
          - {key: batch, operator: Equal, value: mpi, effect: NoExecute, tolerationSeconds: 60}
          topologySpreadConstraints:
          - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, minDomains: 2, nodeAffinityPolicy: Honor,
             nodeTaintsPolicy: Ignore, labelSelector: {matchLabels: {role: worker}}, matchLabelKeys: [tier]}
          - {maxSkew: 2, topologyKey: rack, whenUnsatisfiable: ScheduleAnyway}
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions: [{key: zone, operator: In, values: [a, b]}, {key: rack, operator: Gt, values: ["2"]}, {key: spot, operator: DoesNotExist}]
                - matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
              preferredDuringSchedulingIgnoredDuringExecution:
              - {weight: 10, preference: {matchExpressions: [{key: disk, operator: NotIn, values: [slow]}]}}
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: zone, namespaces: [default], namespaceSelector: {matchLabels: {team: vision}},
                 labelSelector: {matchExpressions: [{key: role, operator: Exists}]}, matchLabelKeys: [tier], mismatchLabelKeys: [owner]}
            podAntiAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
              - {weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {role: worker}}}}
          securityContext:
            runAsUser: 1000
            runAsGroup: 1000
            runAsNonRoot: true
            fsGroup: 2000
            fsGroupChangePolicy: OnRootMismatch
            supplementalGroups: [3000]
            supplementalGroupsPolicy: Strict
            seLinuxChangePolicy: Recursive
            seLinuxOptions: {level: "s0:c1"}
            sysctls: [{name: net.core.somaxconn, value: "1024"}]
            seccompProfile: {type: Localhost, localhostProfile: profiles/train.json}
            appArmorProfile: {type: RuntimeDefault}
          initContainers:
          - {name: fetch, image: registry.example/fetch:1, volumeMounts: [{name: data, mountPath: /data, subPathExpr: $(POD)}]}
          - name: proxy
            image: registry.example/proxy:1
            restartPolicy: Always
            startupProbe: {grpc: {port: 9000, service: health}, failureThreshold: 30, terminationGracePeriodSeconds: 5}
            securityContext: {privileged: true, appArmorProfile: {type: Localhost, localhostProfile: proxy}}
            volumeMounts: [{name: data, mountPath: /data, mountPropagation: Bidirectional}]
          containers:
          - name: worker
            image: registry.example/train:1
            imagePullPolicy: IfNotPresent
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: FallbackToLogsOnError
            stdin: true
            stdinOnce: false
            tty: true
            ports: [{name: ssh, containerPort: 22}, {name: stats, containerPort: 9100, hostPort: 9100, hostIP: 10.0.0.1, protocol: UDP}]
            env:
            - {name: DEBUG, value: WARN}
            - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
            - {name: ROLE, valueFrom: {fieldRef: {fieldPath: "metadata.labels['role']"}}}
            - {name: HEAP, valueFrom: {resourceFieldRef: {containerName: worker, resource: limits.memory, divisor: 1Mi}}}
            - {name: MODE, valueFrom: {configMapKeyRef: {name: settings, key: mode, optional: true}}}
            - {name: TOKEN, valueFrom: {secretKeyRef: {name: token, key: value}}}
            envFrom: [{prefix: APP_, configMapRef: {name: settings}}, {secretRef: {name: token, optional: false}}]
            resources:
              requests: {cpu: "4", memory: 8Gi, ephemeral-storage: 1Gi, hugepages-2Mi: 64Mi, nvidia.com/gpu: 2}
              limits: {cpu: "8", memory: 8Gi, hugepages-2Mi: 64Mi, nvidia.com/gpu: 2}
              claims: [{name: fabric, request: link}]
            resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
            livenessProbe:
              httpGet: {path: /live, port: stats, host: localhost, scheme: HTTP, httpHeaders: [{name: X-Probe, value: live}]}
              initialDelaySeconds: 5
              periodSeconds: 10
              timeoutSeconds: 2
              successThreshold: 1
              failureThreshold: 3
            readinessProbe: {tcpSocket: {port: 22}, successThreshold: 2}
            startupProbe: {exec: {command: [ready]}}
            lifecycle: {postStart: {exec: {command: [warm]}}, preStop: {sleep: {seconds: 10}}}
            securityContext:
              runAsUser: 1000
              runAsGroup: 1000
              allowPrivilegeEscalation: false
              readOnlyRootFilesystem: true
              procMount: Default
              capabilities: {add: [IPC_LOCK], drop: [ALL]}
              seccompProfile: {type: RuntimeDefault}
            volumeMounts:
            - {name: data, mountPath: /data, subPath: train, readOnly: true, recursiveReadOnly: IfPossible}
            - {name: shm, mountPath: /dev/shm}
            volumeDevices: [{name: disk, devicePath: /dev/xvdb}]
          - name: exporter
            image: registry.example/exporter:1
            lifecycle: {preStop: {httpGet: {port: 9101}}}
            volumeMounts: [{name: ssh-auth, mountPath: /keys}]
          volumes:
          - {name: data, persistentVolumeClaim: {claimName: images, readOnly: true}}
          - {name: disk, persistentVolumeClaim: {claimName: disk}}
          - {name: shm, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
