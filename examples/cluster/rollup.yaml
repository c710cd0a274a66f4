apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: rollup
spec:
  type: Scala
  sparkVersion: 4.0.0
  image: spark:4.0.0
  mainClass: example.Rollup
  mainApplicationFile: local:///opt/jobs/rollup.jar
  driver:
    memory: 2g
  executor:
    instances: 8
    cores: 4
    memory: 8g
    nodeSelector:
      karpenter.sh/capacity-type: spot
