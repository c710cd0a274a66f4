# A Job with a selector of its own, whose pod is a Windows host process.
apiVersion: batch/v1
kind: Job
metadata: {generateName: repair-}
spec:
  manualSelector: true
  selector: {matchLabels: {app: repair}}
  template:
    metadata: {labels: {app: repair}}
    spec:
      restartPolicy: OnFailure
      os: {name: windows}
      nodeName: node-1
      hostNetwork: true
      securityContext: {windowsOptions: {runAsUserName: 'CORP\repair', gmsaCredentialSpecName: repair, hostProcess: true}}
      containers:
      - name: main
        image: registry.example/repair:1
        securityContext: {windowsOptions: {gmsaCredentialSpec: "{}"}}
