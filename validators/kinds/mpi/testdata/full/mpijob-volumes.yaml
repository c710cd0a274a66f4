# Volume sources, a pod in its own user namespace, and a Windows pod.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {generateName: storage-, namespace: default}
spec:
  mpiReplicaSpecs:
    Launcher:
      template:
        spec:
          os: {name: windows}
          nodeName: node-1
          securityContext: {windowsOptions: {runAsUserName: 'CORP\train', gmsaCredentialSpecName: train, hostProcess: false}}
          containers: [{name: launcher, image: registry.example/train:1, securityContext: {windowsOptions: {gmsaCredentialSpec: "{}"}}}]
    Worker:
      replicas: 1
      template:
        spec:
          hostUsers: false
          containers:
          - name: worker
            image: registry.example/train:1
            securityContext: {procMount: Unmasked}
            volumeMounts: [{name: host, mountPath: /host, mountPropagation: HostToContainer}]
          volumes:
          - {name: host, hostPath: {path: /var/data, type: DirectoryOrCreate}}
          - {name: settings, configMap: {name: settings, defaultMode: 420, optional: true, items: [{key: mode, path: etc/mode, mode: 256}]}}
          - {name: token, secret: {secretName: token, defaultMode: 256, items: [{key: value, path: value}]}}
          - name: facts
            downwardAPI:
              defaultMode: 420
              items:
              - {path: labels, fieldRef: {fieldPath: metadata.labels}}
              - {path: cpu, mode: 420, resourceFieldRef: {containerName: worker, resource: requests.cpu, divisor: 1m}}
          - name: all
            projected:
              defaultMode: 420
              sources:
              - {serviceAccountToken: {audience: store, expirationSeconds: 3600, path: token}}
              - {configMap: {name: settings, items: [{key: mode, path: mode}]}}
              - {secret: {name: token, items: [{key: value, path: value}]}}
              - {downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}
          - name: scratch
            ephemeral:
              volumeClaimTemplate:
                metadata: {labels: {use: scratch}, annotations: {note: text}}
                spec:
                  accessModes: [ReadWriteOnce]
                  storageClassName: fast
                  volumeMode: Filesystem
                  volumeAttributesClassName: gold
                  selector: {matchLabels: {disk: fast}}
                  resources: {requests: {storage: 10Gi}}
                  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: seed}
                  dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: seed}
          - {name: share, nfs: {server: store.example, path: /export, readOnly: true}}
          - {name: driver, csi: {driver: store.example.com, fsType: ext4, volumeAttributes: {bucket: data}, nodePublishSecretRef: {name: token}}}
          - {name: ebs, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
          - {name: pd, gcePersistentDisk: {pdName: data, partition: 1}}
          - {name: files, azureFile: {secretName: token, shareName: data}}
          - {name: managed, azureDisk: {diskName: data, diskURI: /subscriptions/1/disks/data, kind: Managed, cachingMode: None}}
          - {name: ceph, cephfs: {monitors: [ceph.example]}}
          - {name: block, rbd: {monitors: [ceph.example], image: data}}
          - {name: target, iscsi: {targetPortal: store.example, iqn: "iqn.2027-01.com.example:data", lun: 1}}
          - {name: fibre, fc: {targetWWNs: ["500a"], lun: 1}}
          - {name: gluster, glusterfs: {endpoints: store, path: data}}
          - {name: flex, flexVolume: {driver: example/store, options: {size: large}}}
          - {name: repository, gitRepo: {repository: example, directory: source}}
