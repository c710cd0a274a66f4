{{- if (.Values.networkPolicy).enabled }}
{{- $policy := .Values.networkPolicy }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "validatord.name" . }}
  labels: {{- include "validatord.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "validatord.selector" . | nindent 6 }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  ingress:
    - ports: [{port: 9090}]
      from: {{- toYaml $policy.grpcFrom | nindent 8 }}
    - ports: [{port: 8080}]
      from: {{- toYaml $policy.httpFrom | nindent 8 }}
  {{- with $policy.egress }}
  egress: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
