apiVersion: v1
kind: Secret
metadata: {name: token}
stringData: {password: hunter2}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: etl
  labels:
    team: "a\e[31m\n::error::<b>&%0A {0} [x](y)"
spec:
  type: Python
  sparkVersion: 4.0.0
  image: spark:4.0.0
  mainApplicationFile: /opt/etl.py # in the image
  driver: {labels: {名前: a}, memory: 4Gi}
  executor: {}
---
kind: Secret
stringData: {password: hunter2
---
apiVersion: karpenter.sh/v1
kind: NodeClaim
metadata: {name: fine}
spec: {requirements: [], nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}}
