{{- if .Values.webhook.enabled }}
{{- $webhook := .Values.webhook }}
{{- if not (or .Values.tls.certManager (and .Values.tls.secretName $webhook.caBundle)) }}
{{- fail "the webhook needs tls.certManager, or tls.secretName with webhook.caBundle" }}
{{- end }}

{{- /* Each kind that is checked goes into the list of its failure policy. */}}
{{- $policy := ternary "Ignore" $webhook.failurePolicy (eq $webhook.mode "warn") }}
{{- $askedFor := $webhook.builtInKinds | default list }}
{{- $neverFail := $webhook.neverFailKinds | default list }}
{{- $names := list }}
{{- $builtInNames := list }}
{{- $usual := list }}
{{- $spared := list }}
{{- range (.Files.Get "kinds.yaml" | fromYaml).kinds }}
  {{- $names = append $names .kind }}
  {{- if .builtIn }}
    {{- $builtInNames = append $builtInNames .kind }}
  {{- end }}
  {{- if and .builtIn (not (has .kind $askedFor)) }}
    {{- continue }}
  {{- end }}
  {{- if and (eq $policy "Fail") (has .kind $neverFail) }}
    {{- $spared = append $spared . }}
  {{- else }}
    {{- $usual = append $usual . }}
  {{- end }}
{{- end }}
{{- range $askedFor }}
  {{- if not (has . $builtInNames) }}
    {{- fail (printf "webhook.builtInKinds has %q; write some of %s" . (join ", " $builtInNames)) }}
  {{- end }}
{{- end }}
{{- range $neverFail }}
  {{- if not (has . $names) }}
    {{- fail (printf "webhook.neverFailKinds has %q; write some of %s" . (join ", " $names)) }}
  {{- end }}
{{- end }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ include "validatord.clusterName" . }}
  labels: {{- include "validatord.labels" . | nindent 4 }}
  {{- if .Values.tls.certManager }}
  annotations:
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/{{ include "validatord.name" . }}
  {{- end }}
webhooks:
  - name: admission.validatord.local
    failurePolicy: {{ $policy }}
    {{- include "validatord.webhook" (dict "chart" . "kinds" $usual) | nindent 4 }}
  {{- if $spared }}
  - name: never-fail.validatord.local
    failurePolicy: Ignore
    {{- include "validatord.webhook" (dict "chart" . "kinds" $spared) | nindent 4 }}
  {{- end }}
{{- end }}
