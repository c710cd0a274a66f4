apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: reserved}
spec:
  replicas: 3
  limits: {nodes: 5}
  template: {spec: {nodeClassRef: {group: karpenter.kwok.sh, kind: KWOKNodeClass, name: default}, requirements: []}}
