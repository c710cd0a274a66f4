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

{{- /* Helm reads an unquoted 20270104 as a float, and would print it with an exponent. */}}
{{- define "validatord.tag" -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion }}
{{- if kindIs "float64" $tag }}{{ int64 $tag }}{{ else }}{{ $tag }}{{ end -}}
{{- end }}

{{- /* The Kubernetes version to check for, or nothing if the server would refuse to start with it. */}}
{{- define "validatord.kubernetesVersion" -}}
{{- $version := .Values.kubernetesVersion | default .Capabilities.KubeVersion.Version | toString | semver }}
{{- $release := printf "%d.%d" $version.Major $version.Minor }}
{{- if semverCompare ">=1.34 <=1.37" $release }}{{ $release }}{{ end -}}
{{- end }}
