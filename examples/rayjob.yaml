# kubectl apply stores this job. The operator then fails it, since a time to live needs shutdownAfterJobFinishes.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: embed
spec:
  entrypoint: python embed.py
  ttlSecondsAfterFinished: 600
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          containers:
          - name: ray
            image: rayproject/ray:2.54.0
            resources:
              limits: {cpu: 4, memory: 16Gi}
