image:
  # No image is published: build deploy/Dockerfile, and push it where your nodes can pull it.
  repository: validatord
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The Kubernetes version whose rules apply, such as "1.35". If empty, it is the cluster's at the time of the install or
# upgrade. For a version that validatord does not support, an error is what all the supported ones refuse.
kubernetesVersion: ""

replicas: 2
autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 10
  targetCPUUtilization: 70
disruptionBudget:
  enabled: true
  maxUnavailable: 1

resources:
  requests: {cpu: 250m, memory: 128Mi}
  limits: {memory: 1536Mi}

# With a certificate, both listeners speak only TLS. The webhook needs one.
tls:
  # Have cert-manager issue it, from a CA that the chart makes.
  certManager: false
  # Or name a Secret with tls.crt, tls.key and ca.crt.
  secretName: ""
  # A Secret whose ca.crt signs the certificates that callers must then have.
  clientCASecretName: ""
  # The cluster's DNS domain, for the names in cert-manager's certificate.
  clusterDomain: cluster.local

# docs/webhook.md explains these.
webhook:
  enabled: false
  # deny or warn. warn lets everything through, and shows what would be denied.
  mode: deny
  # With Fail, no one can create an object of a checked kind, or change its spec, while validatord is down.
  # Warn mode always uses Ignore.
  failurePolicy: Ignore
  # Kinds that go through while validatord is down, even with Fail. A node may be needed to run it again.
  neverFailKinds: [NodeClaim]
  # Those of Kubernetes' own kinds to check too, such as [Deployment, CronJob]. kinds.yaml lists them.
  builtInKinds: []
  timeoutSeconds: 5
  namespaceSelector: {}
  objectSelector: {}
  # More conditions that a request must meet to be checked, each with a name and a CEL expression.
  matchConditions: []
  # Rules that it does not apply, by id or dotted prefix.
  disable: []
  # Base64 of the PEM of the CA, if you bring your own Secret.
  caBundle: ""
  # Watch ResourceQuotas, and deny a job that does not fit. This is all that needs RBAC.
  enforceQuotas: false

serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

# The alerts of alerts.yaml, for the Prometheus operator.
prometheusRule:
  enabled: false
  labels: {}

networkPolicy:
  enabled: false
  # Who may call each port, as the peers of a NetworkPolicy. An empty list lets anyone in.
  grpcFrom: []
  # The API server calls the webhook on this port, and Prometheus reads the metrics there.
  httpFrom: []
  # If there are any, only these connections may be made. The quota watch needs the API server.
  egress: []

extraArgs: []
extraEnv: []
podLabels: {}
podAnnotations: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
