apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "validatord.name" . }}
  labels: {{- include "validatord.labels" . | nindent 4 }}
{{- if .Values.webhook.enforceQuotas }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "validatord.clusterName" . }}
  labels: {{- include "validatord.labels" . | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [resourcequotas], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "validatord.clusterName" . }}
  labels: {{- include "validatord.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ include "validatord.clusterName" . }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "validatord.name" . }}, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
