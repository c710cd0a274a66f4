apiVersion: ray.io/v1
kind: RayJob
metadata: {name: embed}
spec:
  submissionMode: SidecarMode
  entrypoint: python embed.py
  deletionStrategy:
    deletionRules:
    - {policy: DeleteWorkers, condition: {jobStatus: FAILED, ttlSeconds: 10}}
    - {policy: DeleteCluster, condition: {jobStatus: FAILED, ttlSeconds: 600}}
    - {policy: DeleteSelf, condition: {jobDeploymentStatus: Failed, ttlSeconds: 60}}
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: head, image: "rayproject/ray:2.54.0"}]
