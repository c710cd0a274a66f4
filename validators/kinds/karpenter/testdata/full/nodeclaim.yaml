# Every field of the spec.
apiVersion: karpenter.sh/v1
kind: NodeClaim
metadata: {name: batch-x7k2p, annotations: {note: text}}
spec:
  nodeClassRef: {group: karpenter.kwok.sh, kind: KWOKNodeClass, name: default}
  expireAfter: Never
  terminationGracePeriod: 1h30m
  resources: {requests: {cpu: 3500m, pods: 9}}
  taints: [{key: batch, value: spark, effect: PreferNoSchedule, timeAdded: "2027-01-01T00:00:00Z"}]
  startupTaints: [{key: starting, effect: NoExecute}]
  requirements:
  - {key: karpenter.sh/nodepool, operator: In, values: [batch], minValues: 1}
  - {key: rack, operator: Lt, values: ["9"]}
  - {key: disk, operator: NotIn, values: [slow]}
