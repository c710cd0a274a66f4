apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2027-01-04T17:49:38Z"
  generation: 2
  labels:
    app: serve
    revision: "7"
  name: serve
  namespace: default
  resourceVersion: "447"
  uid: 75df5603-0d96-4186-93a2-5181e5c23c37
spec:
  containers:
  - image: registry.example/serve:1
    imagePullPolicy: IfNotPresent
    name: main
    resources:
      limits:
        memory: 1181116006400m
      requests:
        memory: 1181116006400m
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  ephemeralContainers:
  - image: busybox
    imagePullPolicy: Always
    name: debug
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  nodeName: node-1
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  topologySpreadConstraints:
  - labelSelector:
      matchExpressions:
      - key: revision
        operator: In
        values:
        - "7"
      matchLabels:
        app: serve
    matchLabelKeys:
    - revision
    maxSkew: 1
    topologyKey: zone
    whenUnsatisfiable: DoNotSchedule
status:
  phase: Running
  qosClass: Burstable
