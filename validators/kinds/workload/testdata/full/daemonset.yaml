# A DaemonSet on the host's network, with the volumes of storage systems.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  minReadySeconds: 5
  revisionHistoryLimit: 3
  selector: {matchLabels: {app: agent}}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      hostPID: true
      dnsPolicy: ClusterFirstWithHostNet
      containers:
      - {name: main, image: registry.example/agent:1, ports: [{containerPort: 9100}, {containerPort: 9101, hostPort: 9101}]}
      volumes:
      - {name: host, hostPath: {path: /var/data, type: Directory}}
      - {name: share, nfs: {server: store.example, path: /export, readOnly: true}}
      - name: driver
        csi: {driver: store.example.com, readOnly: true, fsType: ext4, volumeAttributes: {a: b}, nodePublishSecretRef: {name: a}}
      - {name: ebs, awsElasticBlockStore: {volumeID: vol-1, partition: 1, fsType: ext4, readOnly: true}}
      - {name: pd, gcePersistentDisk: {pdName: data, partition: 1, fsType: ext4, readOnly: true}}
      - {name: files, azureFile: {secretName: keys, shareName: data, readOnly: true}}
      - name: managed
        azureDisk: {diskName: a, diskURI: /subscriptions/1/a, kind: Managed, cachingMode: None, fsType: xfs, readOnly: true}
      - {name: ceph, cephfs: {monitors: [a], path: /, user: a, secretFile: /key, secretRef: {name: a}, readOnly: true}}
      - name: block
        rbd: {monitors: [a], image: a, fsType: xfs, pool: a, user: a, keyring: /key, secretRef: {name: a}, readOnly: true}
      - name: target
        iscsi:
          targetPortal: store.example
          portals: [spare.example]
          iqn: iqn.2027-01.com.example:data
          initiatorName: iqn.2027-01.com.example:agent
          iscsiInterface: default
          lun: 1
          fsType: xfs
          readOnly: true
          chapAuthDiscovery: true
          chapAuthSession: true
          secretRef: {name: a}
      - {name: fibre, fc: {targetWWNs: [500a], lun: 1, fsType: xfs, readOnly: true}}
      - {name: fibre-by-id, fc: {wwids: [3600a]}}
      - {name: gluster, glusterfs: {endpoints: store, path: data, readOnly: true}}
      - {name: flex, flexVolume: {driver: example/a, fsType: xfs, secretRef: {name: a}, readOnly: true, options: {a: b}}}
      - {name: cinder, cinder: {volumeID: a, fsType: xfs, readOnly: true, secretRef: {name: a}}}
      - {name: flocker, flocker: {datasetName: a}}
      - {name: flocker-by-id, flocker: {datasetUUID: a}}
      - {name: repository, gitRepo: {repository: example, revision: main, directory: source}}
      - {name: vsphere, vsphereVolume: {volumePath: a, fsType: xfs, storagePolicyName: a, storagePolicyID: a}}
      - {name: quobyte, quobyte: {registry: "store.example:7861", volume: a, readOnly: true, user: a, group: a, tenant: a}}
      - {name: photon, photonPersistentDisk: {pdID: a, fsType: xfs}}
      - {name: portworx, portworxVolume: {volumeID: a, fsType: xfs, readOnly: true}}
      - {name: storageos, storageos: {volumeName: a, volumeNamespace: a, fsType: xfs, readOnly: true, secretRef: {name: a}}}
      - name: scaleio
        scaleIO:
          gateway: a
          system: a
          secretRef: {name: a}
          sslEnabled: true
          protectionDomain: a
          storagePool: a
          storageMode: ThickProvisioned
          volumeName: a
          fsType: xfs
          readOnly: true
