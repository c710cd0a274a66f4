{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "validatord.name" . }}
  labels:
    {{- include "validatord.labels" . | nindent 4 }}
    {{- with .Values.serviceMonitor.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "validatord.selector" . | nindent 6 }}
  endpoints:
    - port: http
      interval: {{ .Values.serviceMonitor.interval }}
      {{- with include "validatord.tlsSecret" . }}
      scheme: https
      tlsConfig:
        serverName: {{ include "validatord.name" $ }}.{{ $.Release.Namespace }}.svc
        ca:
          secret: {name: {{ . }}, key: ca.crt}
      {{- end }}
{{- end }}
