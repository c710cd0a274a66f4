{{- $tls := include "validatord.tlsSecret" . }}
{{- $scheme := ternary "HTTP" "HTTPS" (empty $tls) }}
{{- if and .Values.tls.clientCASecretName (not $tls) }}
{{- fail "tls.clientCASecretName needs tls.certManager or tls.secretName" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "validatord.name" . }}
  labels: {{- include "validatord.labels" . | nindent 4 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels: {{- include "validatord.selector" . | nindent 6 }}
  template:
    metadata:
      {{- /* The chart's own labels win, since the selector depends on them. */}}
      {{- $labels := merge (include "validatord.labels" . | fromYaml) (.Values.podLabels | default dict) }}
      labels: {{- toYaml $labels | nindent 8 }}
      annotations: {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      serviceAccountName: {{ include "validatord.name" . }}
      automountServiceAccountToken: {{ .Values.webhook.enforceQuotas }}
      enableServiceLinks: false
      imagePullSecrets: {{- toYaml .Values.image.pullSecrets | nindent 8 }}
      priorityClassName: {{ .Values.priorityClassName | quote }}
      nodeSelector: {{- toYaml .Values.nodeSelector | nindent 8 }}
      tolerations: {{- toYaml .Values.tolerations | nindent 8 }}
      affinity: {{- toYaml .Values.affinity | nindent 8 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "validatord.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: validatord
          image: "{{ .Values.image.repository }}:{{ include "validatord.tag" . }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --grpc-addr=:9090
            - --http-addr=:8080
            {{- with include "validatord.kubernetesVersion" . }}
            - --kubernetes-version={{ . }}
            {{- end }}
            - --admission-mode={{ .Values.webhook.mode }}
            {{- range .Values.webhook.disable }}
            - --admission-disable={{ . }}
            {{- end }}
            {{- if .Values.webhook.enforceQuotas }}
            - --enforce-quotas
            {{- end }}
            {{- if $tls }}
            - --tls-cert-file=/tls/tls.crt
            - --tls-key-file=/tls/tls.key
            {{- end }}
            {{- if .Values.tls.clientCASecretName }}
            - --tls-client-ca-file=/client-ca/ca.crt
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ . | quote }}
            {{- end }}
          env: {{- toYaml .Values.extraEnv | nindent 12 }}
          ports:
            - {name: grpc, containerPort: 9090}
            - {name: http, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: http, scheme: {{ $scheme }}}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            timeoutSeconds: 5
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      {{- if $tls }}
          volumeMounts:
            - {name: tls, mountPath: /tls, readOnly: true}
            {{- if .Values.tls.clientCASecretName }}
            - {name: client-ca, mountPath: /client-ca, readOnly: true}
            {{- end }}
      volumes:
        - name: tls
          secret: {secretName: {{ $tls }}}
        {{- with .Values.tls.clientCASecretName }}
        - name: client-ca
          secret: {secretName: {{ . }}, items: [{key: ca.crt, path: ca.crt}]}
        {{- end }}
      {{- end }}
