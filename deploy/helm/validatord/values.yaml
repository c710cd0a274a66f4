image:
  # No image is published: build deploy/Dockerfile, and push it where your nodes can pull it.
  repository: validatord
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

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

webhook:
  enabled: false
  # warn lets everything through, and shows what would be denied.
  mode: deny
  # With Fail, nothing of the six kinds can be created while validatord is down.
  failurePolicy: Ignore
  timeoutSeconds: 5
  namespaceSelector: {}
  objectSelector: {}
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

extraArgs: []
extraEnv: []
podAnnotations: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
