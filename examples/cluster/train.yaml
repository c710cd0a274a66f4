apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: train
spec:
  slotsPerWorker: 1
  mpiReplicaSpecs:
    Launcher:
      template:
        spec:
          containers:
            - name: launcher
              image: train:1.4
              command: [mpirun, python, train.py]
    Worker:
      replicas: 2
      template:
        spec:
          tolerations:
            - {key: nvidia.com/gpu, operator: Exists}
          containers:
            - name: worker
              image: train:1.4
              resources:
                limits:
                  nvidia.com/gpu: 1
                  memory: 30Gi
