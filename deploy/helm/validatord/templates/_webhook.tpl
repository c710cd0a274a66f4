{{- /* A webhook for some kinds, but for its name and its failure policy. */}}
{{- define "validatord.webhook" -}}
{{- $webhook := .chart.Values.webhook }}
{{- $name := include "validatord.name" .chart }}
{{- $namespace := .chart.Release.Namespace -}}
admissionReviewVersions: [v1]
sideEffects: None
timeoutSeconds: {{ $webhook.timeoutSeconds }}
namespaceSelector: {{- toYaml $webhook.namespaceSelector | nindent 2 }}
objectSelector: {{- toYaml $webhook.objectSelector | nindent 2 }}
clientConfig:
  service: {name: {{ $name }}, namespace: {{ quote $namespace }}, port: 8080, path: /v1/admission}
  {{- with $webhook.caBundle }}
  caBundle: {{ nospace . }}
  {{- end }}
rules:
  {{- range .kinds }}
  - operations: [CREATE, UPDATE]
    apiGroups: [{{ quote .group }}]
    apiVersions: {{ toJson .versions }}
    resources: [{{ .resource }}]
  {{- end }}
# The API server applies these itself, so they hold while validatord is down.
matchConditions:
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  - name: writes-the-spec
    expression: >-
      oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec != oldObject.spec
  # Karpenter names a NodePool as the owner of a NodeClaim, but not as its controller.
  - name: not-made-by-a-controller
    expression: >-
      !has(object.metadata.ownerReferences) || !object.metadata.ownerReferences.exists(owner,
      has(owner.controller) && owner.controller || owner.apiVersion.startsWith(request.kind.group + '/'))
  {{- with $webhook.builtInKinds }}
  - name: not-needed-to-run-validatord
    expression: >-
      !(request.kind.kind in {{ toJson . }} && request.namespace in ["kube-system", {{ quote $namespace }}])
  {{- end }}
  {{- with $webhook.matchConditions }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}
