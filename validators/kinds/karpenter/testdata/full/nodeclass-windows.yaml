apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: windows}
spec:
  role: KarpenterNode
  amiSelectorTerms: [{alias: windows2022@latest}]
  subnetSelectorTerms: [{tags: {team: data}}]
  securityGroupSelectorTerms: [{id: sg-0a1b}]
