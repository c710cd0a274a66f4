apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: etl
spec:
  type: Python
  sparkVersion: 4.0.0
  image: spark:4.0.0
  mainApplicationFile: local:///opt/jobs/etl.py
  driver:
    memory: 2g
  executor:
    instances: 4
    memory: 4Gi
