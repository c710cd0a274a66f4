# Every field of the spec.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: etl, namespace: default, labels: {team: data}}
spec:
  suspend: false
  type: Python
  pythonVersion: "3"
  sparkVersion: 4.0.0
  mode: cluster
  proxyUser: etl
  image: registry.example/spark:4
  imagePullPolicy: Always
  imagePullSecrets: [pull]
  mainClass: example.Main
  mainApplicationFile: local:///opt/etl.py
  arguments: [--day, monday]
  sparkConf:
    spark.executor.pyspark.memory: 512m
    spark.kubernetes.driver.label.source: conf
    spark.kubernetes.node.selector.pool: batch
  hadoopConf: {fs.defaultFS: "s3a://data"}
  sparkConfigMap: spark
  hadoopConfigMap: hadoop
  memoryOverheadFactor: "0.2"
  failureRetries: 1
  retryInterval: 10
  timeToLiveSeconds: 600
  batchScheduler: volcano
  batchSchedulerOptions: {queue: batch, priorityClassName: gold, resources: {cpu: 8}}
  driverPodDisruptionBudget: true
  deps: {jars: ["local:///a.jar"], files: ["local:///a"], pyFiles: ["local:///a.py"], packages: ["a:b:1"], excludePackages: ["a:c"],
         repositories: ["https://repository.example"], archives: ["local:///a.zip"]}
  restartPolicy: {type: OnFailure, onFailureRetries: 2, onFailureRetryInterval: 10, onSubmissionFailureRetries: 2, onSubmissionFailureRetryInterval: 10}
  dynamicAllocation: {enabled: true, initialExecutors: 2, minExecutors: 1, maxExecutors: 8, shuffleTrackingEnabled: true, shuffleTrackingTimeout: 1000}
  monitoring:
    exposeDriverMetrics: true
    exposeExecutorMetrics: false
    metricsProperties: "*.sink.jmx.class=Sink"
    metricsPropertiesFile: ""
    prometheus: {jmxExporterJar: /jmx.jar, port: 8090, portName: metrics, configFile: /jmx.yaml, configuration: "rules: []"}
  sparkUIOptions: {servicePort: 80, servicePortName: ui, serviceType: ClusterIP, serviceAnnotations: {note: text}, serviceLabels: {team: data},
                   ingressAnnotations: {note: text}, ingressTLS: [{hosts: [ui.example], secretName: tls}]}
  driverIngressOptions:
  - {servicePort: 4041, servicePortName: connect, serviceType: NodePort, serviceAnnotations: {note: text}, serviceLabels: {team: data},
     ingressURLFormat: connect.example, ingressAnnotations: {note: text}, ingressTLS: [{hosts: [connect.example], secretName: tls}]}
  volumes:
  - {name: data, hostPath: {path: /data, type: Directory}}
  - {name: spark-local-dir-1, emptyDir: {sizeLimit: 8Gi}}
  driver:
    <<: &role
      cores: 2
      coreRequest: 1500m
      coreLimit: "2"
      memory: 2g
      memoryOverhead: 512m
      memoryLimit: 4g
      gpu: {name: nvidia.com/gpu, quantity: 1}
      image: registry.example/spark:4
      javaOptions: -Dlog=warn
      serviceAccount: spark
      schedulerName: volcano
      priorityClassName: gold
      hostNetwork: false
      shareProcessNamespace: true
      terminationGracePeriodSeconds: 20
      labels: {tier: batch}
      annotations: {note: text}
      nodeSelector: {zone: a}
      configMaps: [{name: settings, path: /settings}]
      secrets: [{name: token, path: /token, secretType: Generic}]
      env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
      envVars: {MODE: fast}
      envFrom: [{secretRef: {name: token}}]
      envSecretKeyRefs: {TOKEN: {name: token, key: value}}
      volumeMounts: [{name: data, mountPath: /data}, {name: spark-local-dir-1, mountPath: /scratch}]
      ports: [{name: extra, protocol: TCP, containerPort: 9000}]
      tolerations: [{key: batch, value: spark, effect: NoSchedule}]
      affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: In, values: [fast]}]}]}}}
      podSecurityContext: {fsGroup: 185}
      securityContext: {runAsUser: 185}
      lifecycle: {preStop: {exec: {command: [stop]}}}
      dnsConfig: {nameservers: [10.0.0.10]}
      hostAliases: [{ip: 10.0.0.9, hostnames: [store.example]}]
      initContainers: [{name: fetch, image: registry.example/fetch:1, volumeMounts: [{name: data, mountPath: /data}]}]
      sidecars: [{name: logs, image: registry.example/logs:1, resources: {limits: {cpu: 100m}}, readinessProbe: {tcpSocket: {port: 80}}}]
    podName: etl-driver
    kubernetesMaster: https://cluster.example
    serviceAnnotations: {note: text}
    serviceLabels: {team: data}
    template:
      metadata: {labels: {source: template}}
      spec:
        containers:
        - {name: proxy, image: registry.example/proxy:1, ports: [{containerPort: 81}]}
        - {name: spark-kubernetes-driver, env: [{name: A, value: b}], volumeMounts: [{name: cache, mountPath: /cache}], resources: {limits: {ephemeral-storage: 1Gi}}}
        volumes: [{name: cache, emptyDir: {}}]
        topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]
  executor:
    <<: *role
    instances: 2
    deleteOnTermination: true
    template: {spec: {containers: [{name: spark-kubernetes-executor}], tolerations: [{operator: Exists}], activeDeadlineSeconds: 600}}
