{{- define "validatord.name" -}}
{{- ternary .Release.Name (printf "%s-validatord" .Release.Name) (contains "validatord" .Release.Name) | trunc 54 | trimSuffix "-" -}}
{{- end }}

{{- /* Objects with no namespace must not collide between releases. */}}
{{- define "validatord.clusterName" -}}
{{ include "validatord.name" . }}-{{ .Release.Namespace }}
{{- end }}

{{- define "validatord.selector" -}}
app.kubernetes.io/name: validatord
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "validatord.labels" -}}
{{ include "validatord.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- /* The Secret with the serving certificate, or nothing. */}}
{{- define "validatord.tlsSecret" -}}
{{- if .Values.tls.certManager }}{{ include "validatord.name" . }}-tls{{ else }}{{ .Values.tls.secretName }}{{ end -}}
{{- end }}
