apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: general}
spec:
  role: KarpenterNode
  amiFamily: AL2023
  amiSelectorTerms: [{alias: al2023@v20260801}]
  associatePublicIPAddress: false
  context: batch
  detailedMonitoring: true
  instanceStorePolicy: RAID0
  ipPrefixCount: 1
  userData: echo up
  tags: {team: data}
  subnetSelectorTerms: [{id: subnet-0a1b}, {tags: {team: data}}]
  securityGroupSelectorTerms: [{id: sg-0a1b}, {name: nodes}, {tags: {team: data}}]
  capacityReservationSelectorTerms:
    - {id: cr-0a1b}
    - {tags: {team: data}, ownerID: "111122223333", instanceMatchCriteria: targeted}
  placementGroupSelector: {name: close}
  blockDeviceMappings:
    - deviceName: /dev/xvda
      rootVolume: true
      ebs: {volumeSize: 200Gi, volumeType: gp3, encrypted: true, kmsKeyID: disks, iops: 3000, throughput: 125}
    - deviceName: /dev/xvdb
      rootVolume: false
      ebs: {snapshotID: snap-0a1b, volumeInitializationRate: 200, deleteOnTermination: true}
  connectionTracking: {tcpEstablishedTimeout: 600, udpStreamTimeout: 120, udpTimeout: 45}
  cpuOptions: {nestedVirtualization: disabled}
  metadataOptions: {httpEndpoint: enabled, httpProtocolIPv6: disabled, httpPutResponseHopLimit: 2, httpTokens: required}
  networkInterfaces:
    - {networkCardIndex: 0, deviceIndex: 0, interfaceType: interface}
    - {networkCardIndex: 0, deviceIndex: 1, interfaceType: efa-only}
    - {networkCardIndex: 1, deviceIndex: 0, interfaceType: efa-only}
  kubelet:
    clusterDNS: [10.0.0.10]
    cpuCFSQuota: true
    maxPods: 110
    podsPerCore: 10
    kubeReserved: {cpu: 200m, memory: 1Gi}
    systemReserved: {ephemeral-storage: 1Gi, pid: "100"}
    evictionHard: {memory.available: 5%, nodefs.available: 1Gi}
    evictionSoft: {memory.available: 500Mi}
    evictionSoftGracePeriod: {memory.available: 1m}
    evictionMaxPodGracePeriod: 60
    imageGCHighThresholdPercent: 85
    imageGCLowThresholdPercent: 80
