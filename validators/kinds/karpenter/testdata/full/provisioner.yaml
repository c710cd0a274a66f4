# Every field of the spec, but for provider.
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata: {name: general}
spec:
  providerRef: {apiVersion: karpenter.k8s.aws/v1alpha1, kind: AWSNodeTemplate, name: default}
  weight: 10
  ttlSecondsAfterEmpty: 30
  ttlSecondsUntilExpired: 86400
  consolidation: {enabled: false}
  labels: {team: data}
  annotations: {note: text}
  limits: {resources: {cpu: 1000}}
  taints: [{key: batch, value: spark, effect: NoSchedule, timeAdded: "2027-01-01T00:00:00Z"}]
  startupTaints: [{key: starting, effect: NoExecute}]
  requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]
  kubeletConfiguration:
    clusterDNS: [10.0.0.10]
    containerRuntime: containerd
    maxPods: 110
    podsPerCore: 10
    systemReserved: {cpu: 100m}
    kubeReserved: {memory: 100Mi}
    evictionHard: {memory.available: 5%}
    evictionSoft: {nodefs.available: 10Gi}
    evictionSoftGracePeriod: {nodefs.available: 1m}
    evictionMaxPodGracePeriod: 60
    imageGCHighThresholdPercent: 85
    imageGCLowThresholdPercent: 80
    cpuCFSQuota: true
