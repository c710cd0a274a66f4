apiVersion: ray.io/v1
kind: RayJob
metadata: {generateName: embed-}
spec:
  entrypoint: python embed.py
  clusterSelector: {ray.io/cluster: shared}
