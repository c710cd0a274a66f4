# A Deployment with the volumes that files are made from, and with what later releases added.
apiVersion: apps/v1
kind: Deployment
metadata: {name: serve, annotations: {deprecated.deployment.rollback.to: "1"}}
spec:
  replicas: 2
  paused: false
  minReadySeconds: 5
  progressDeadlineSeconds: 300
  revisionHistoryLimit: 3
  selector: {matchLabels: {app: serve}, matchExpressions: [{key: tier, operator: In, values: [web, api]}]}
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 25%}}
  template:
    metadata:
      labels: {app: serve, tier: web}
      annotations: {container.apparmor.security.beta.kubernetes.io/main: runtime/default}
      finalizers: [example.com/keep]
    spec:
      restartPolicy: Always
      hostUsers: false
      hostnameOverride: serve
      terminationGracePeriodSeconds: 10
      securityContext: {appArmorProfile: {type: RuntimeDefault}}
      resources: {requests: {memory: 2Gi}, limits: {cpu: 2}}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: ScheduleAnyway
        labelSelector: {matchLabels: {app: serve}}
        matchLabelKeys: [pod-template-hash]
      containers:
      - name: main
        image: registry.example/serve:1
        restartPolicy: OnFailure
        restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]
        resources: {requests: {cpu: 0.5}, limits: {memory: 1Gi}}
        lifecycle: {postStart: {httpGet: {port: 80}}, preStop: {tcpSocket: {port: 80}}}
        volumeMounts: [{name: model, mountPath: /model, subPath: weights}, {name: all, mountPath: /all}]
      volumes:
      - {name: model, image: {reference: registry.example/model:1, pullPolicy: Always}}
      - {name: settings, configMap: {name: settings, defaultMode: 420, optional: true, items: [{key: a, path: a, mode: 256}]}}
      - {name: keys, secret: {secretName: keys, defaultMode: 256, optional: true, items: [{key: a, path: a}]}}
      - name: facts
        downwardAPI:
          defaultMode: 420
          items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}}
          - {path: cpu, mode: 420, resourceFieldRef: {containerName: main, resource: requests.cpu}}
      - name: all
        projected:
          defaultMode: 420
          sources:
          - serviceAccountToken: {audience: store, expirationSeconds: 3600, path: token}
          - configMap: {name: settings, optional: true, items: [{key: mode, path: mode}]}
          - secret: {name: keys, optional: true, items: [{key: value, path: value}]}
          - downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}
          - clusterTrustBundle: {name: "example.com:signer:ca", optional: true, path: ca}
          - clusterTrustBundle: {signerName: example.com/signer, labelSelector: {matchLabels: {use: web}}, path: roots}
          - podCertificate:
              signerName: example.com/signer
              keyType: ED25519
              maxExpirationSeconds: 7200
              credentialBundlePath: bundle
              keyPath: key
              certificateChainPath: chain
      - name: scratch
        ephemeral:
          volumeClaimTemplate:
            metadata: {labels: {use: scratch}}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
