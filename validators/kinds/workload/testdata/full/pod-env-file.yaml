# Kubernetes 1.34 refuses this pod, and later releases take it.
apiVersion: v1
kind: Pod
metadata: {name: settings}
spec:
  volumes: [{name: settings}, {name: keys, secret: {secretName: keys}}]
  containers:
  - name: main
    image: registry.example/probe:1
    env: [{name: LEVEL, valueFrom: {fileKeyRef: {volumeName: settings, path: app.env, key: LEVEL, optional: true}}}]
