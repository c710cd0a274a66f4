apiVersion: v1
kind: Service
metadata:
  name: {{ include "validatord.name" . }}
  labels: {{- include "validatord.labels" . | nindent 4 }}
spec:
  selector: {{- include "validatord.selector" . | nindent 4 }}
  ports:
    - {name: grpc, port: 9090, targetPort: grpc}
    - {name: http, port: 8080, targetPort: http}
---
# Each replica's own address, for gRPC clients that use round_robin.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "validatord.name" . }}-headless
  labels: {{- include "validatord.labels" . | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "validatord.selector" . | nindent 4 }}
  ports:
    - {name: grpc, port: 9090, targetPort: grpc}
