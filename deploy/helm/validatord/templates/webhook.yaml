{{- if .Values.webhook.enabled }}
{{- if not (or .Values.tls.certManager (and .Values.tls.secretName .Values.webhook.caBundle)) }}
{{- fail "the webhook needs tls.certManager, or tls.secretName with webhook.caBundle" }}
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
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ .Values.webhook.failurePolicy }}
    timeoutSeconds: {{ .Values.webhook.timeoutSeconds }}
    namespaceSelector: {{- toYaml .Values.webhook.namespaceSelector | nindent 6 }}
    objectSelector: {{- toYaml .Values.webhook.objectSelector | nindent 6 }}
    clientConfig:
      service: {name: {{ include "validatord.name" . }}, namespace: {{ .Release.Namespace | quote }}, port: 8080, path: /v1/admission}
      {{- with .Values.webhook.caBundle }}
      caBundle: {{ . }}
      {{- end }}
    rules:
      - {operations: [CREATE, UPDATE], apiGroups: [kubeflow.org], apiVersions: [v2beta1], resources: [mpijobs]}
      - {operations: [CREATE, UPDATE], apiGroups: [sparkoperator.k8s.io], apiVersions: [v1beta2], resources: [sparkapplications, scheduledsparkapplications]}
      - {operations: [CREATE, UPDATE], apiGroups: [karpenter.sh], apiVersions: [v1], resources: [nodepools, nodeclaims]}
      - {operations: [CREATE, UPDATE], apiGroups: [karpenter.sh], apiVersions: [v1alpha5], resources: [provisioners]}
{{- end }}
