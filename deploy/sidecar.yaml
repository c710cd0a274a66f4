# validatord beside a scheduler, on Unix sockets that nothing outside the pod can reach.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: scheduler
spec:
  selector:
    matchLabels: {app: scheduler}
  template:
    metadata:
      labels: {app: scheduler}
    spec:
      securityContext:
        runAsNonRoot: true
        # The sockets are open to their group, which both containers then have.
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        # With restartPolicy Always it is ready before the scheduler starts, and stops after it.
        - name: validatord
          image: validatord:0.3.0
          restartPolicy: Always
          env:
            - {name: VALIDATORD_GRPC_ADDR, value: "unix:/run/validatord/grpc.sock"}
            - {name: VALIDATORD_HTTP_ADDR, value: "unix:/run/validatord/http.sock"}
            - {name: VALIDATORD_SHUTDOWN_DELAY, value: 0s}
            # Small requests only, so that a small memory limit holds.
            - {name: VALIDATORD_MAX_REQUEST_BYTES, value: 256Ki}
            - {name: VALIDATORD_MAX_IN_FLIGHT_BYTES, value: 1Mi}
            - {name: VALIDATORD_MAX_LARGE_REQUESTS, value: "1"}
          startupProbe:
            exec: {command: [/validatord, healthcheck]}
            periodSeconds: 1
            failureThreshold: 30
          livenessProbe:
            exec: {command: [/validatord, healthcheck]}
            timeoutSeconds: 3
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 192Mi}
          securityContext: &restricted
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: &sockets
            - {name: validatord, mountPath: /run/validatord}
      containers:
        - name: scheduler
          image: your-scheduler:1.0
          env:
            - {name: VALIDATORD_TARGET, value: "unix:/run/validatord/grpc.sock"}
          securityContext: *restricted
          volumeMounts: *sockets
      volumes:
        - name: validatord
          emptyDir: {}
