# Every field of the spec, but for replicas.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: batch, labels: {team: data}}
spec:
  weight: 10
  limits: {cpu: 1000, memory: 4000Gi}
  disruption:
    consolidationPolicy: WhenEmpty
    consolidateAfter: 5m
    budgets: [{nodes: 20%}, {nodes: "0", schedule: 0 9 * * 1-5, duration: 8h, reasons: [Underutilized, Drifted]}]
  template:
    metadata: {labels: {example.com/team: data}, annotations: {note: text}}
    spec:
      nodeClassRef: {group: karpenter.kwok.sh, kind: KWOKNodeClass, name: default}
      expireAfter: 720h
      terminationGracePeriod: 48h
      taints: [{key: example.com/batch, value: spark, effect: NoSchedule, timeAdded: "2027-01-01T00:00:00Z"}]
      startupTaints: [{key: starting, effect: NoExecute}]
      requirements:
      - {key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand]}
      - {key: topology.kubernetes.io/zone, operator: In, values: [a, b], minValues: 2}
      - {key: rack, operator: Gte, values: ["4"]}
      - {key: disk, operator: Exists}
