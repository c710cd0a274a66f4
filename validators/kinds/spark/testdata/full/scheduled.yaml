# Every field around the template, whose own fields are those of spark.yaml.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: ScheduledSparkApplication
metadata: {name: nightly, namespace: default}
spec:
  schedule: 0 3 * * 1-5
  timeZone: Europe/Paris
  suspend: false
  concurrencyPolicy: Replace
  successfulRunHistoryLimit: 3
  failedRunHistoryLimit: 1
  template:
    type: Scala
    sparkVersion: 3.5.3
    image: registry.example/spark:3
    mainClass: example.Rollup
    mainApplicationFile: local:///opt/rollup.jar
    nodeSelector: {pool: batch}
    driver: {memory: 1g, hostNetwork: true, ports: [{name: extra, protocol: TCP, containerPort: 9000}]}
    executor: {instances: 2, cores: 1, tolerations: [{key: batch, operator: Exists}], template: {spec: {containers: [{name: spark-kubernetes-executor, workingDir: /work}]}}}
