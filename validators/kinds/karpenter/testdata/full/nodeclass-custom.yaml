apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: custom}
spec:
  instanceProfile: nodes
  amiFamily: Custom
  amiSelectorTerms: [{id: ami-0a1b}, {name: "node-*", owner: self}, {tags: {team: data}}, {ssmParameter: /images/node}]
  subnetSelectorTerms: [{id: subnet-0a1b}]
  securityGroupSelectorTerms: [{name: nodes}]
  capacityReservationSelectorTerms: [{id: cr-0a1b}]
  placementGroupSelector: {id: pg-0a1b}
  connectionTracking: {udpTimeout: 45}
