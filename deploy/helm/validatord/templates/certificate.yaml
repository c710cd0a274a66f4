{{- if .Values.tls.certManager }}
{{- $name := include "validatord.name" . }}
# A CA of long life signs the serving certificate, so that renewing it does not change what callers trust.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-root
  labels: {{- include "validatord.labels" . | nindent 4 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}-ca
  labels: {{- include "validatord.labels" . | nindent 4 }}
spec:
  isCA: true
  commonName: {{ $name }}-ca
  secretName: {{ $name }}-ca
  duration: 87600h
  issuerRef: {name: {{ $name }}-root}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}
  labels: {{- include "validatord.labels" . | nindent 4 }}
spec:
  ca: {secretName: {{ $name }}-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}
  labels: {{- include "validatord.labels" . | nindent 4 }}
spec:
  secretName: {{ include "validatord.tlsSecret" . }}
  dnsNames:
    {{- range list $name (print $name "-headless") }}
    - {{ . }}
    - {{ . }}.{{ $.Release.Namespace }}
    - {{ . }}.{{ $.Release.Namespace }}.svc
    - {{ . }}.{{ $.Release.Namespace }}.svc.{{ $.Values.tls.clusterDomain | default "cluster.local" }}
    {{- end }}
  issuerRef: {name: {{ $name }}}
{{- end }}
